package dev.gq.compiler.plan.order;

import dev.gq.compiler.analysis.Failures;
import dev.gq.compiler.analysis.FreeColumns;
import dev.gq.compiler.analysis.Identities;
import dev.gq.compiler.analysis.Terms;
import dev.gq.compiler.ir.Column;
import dev.gq.compiler.ir.Expr;
import dev.gq.compiler.ir.Term;
import dev.gq.compiler.plan.cost.Estimator;
import dev.gq.compiler.plan.node.EdgeScan;
import dev.gq.compiler.plan.node.Pattern;
import dev.gq.compiler.plan.node.Spine;
import dev.gq.compiler.plan.node.Step;
import dev.gq.compiler.type.Type;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A pattern under a cut, made to start from the node or the edge that decides the first key of the
 * order. Look-ups then drop a start that cannot get among the first rows before they follow an
 * edge.
 *
 * @param source what the chain of {@code term} has to begin with
 */
public record SortKeyStart(Term term, Term source) {
  /** With fewer rows for each that is kept, too few starts are dropped. */
  private static final int LEAST_ROWS_PER_KEPT = 100;

  /** For a term whose patterns are not ordered yet. */
  public static Optional<SortKeyStart> in(Term term, Estimator estimator) {
    List<Term> spine = Spine.of(term);
    int last = spine.size() - 1;
    int at = last - 1;
    List<Term.Project.Item> items = new ArrayList<>();
    for (; at >= 0 && spine.get(at) instanceof Term.Project project; at--) {
      items.addAll(Terms.newItems(project));
    }
    if (at < 0
        || !(spine.get(at) instanceof Term.Cut cut)
        || !(spine.get(last) instanceof Pattern pattern)
        || cut.input().keys().isEmpty()
        || Moves.hasLeader(pattern.steps())
        || Failures.canFail(pattern)
        || estimator.of(pattern, 1).rows()
            < (double) LEAST_ROWS_PER_KEPT * Estimator.limit(cut).orElse(Long.MAX_VALUE)) {
      return Optional.empty();
    }
    items.addAll(Results.of(pattern).items());
    Expr key = Identities.resolve(cut.input().keys().get(0).value(), items);
    Set<Column> read = FreeColumns.of(key);
    if (read.size() != 1 || !Terms.isMovable(key)) {
      return Optional.empty();
    }
    JoinGraph graph = new JoinGraph(pattern.steps(), estimator.statistics());
    return sourceOf(read.iterator().next(), graph)
        .map(
            source ->
                new SortKeyStart(
                    Spine.replace(spine, last, pattern.with(after(source, graph))), source));
  }

  private static Optional<Term> sourceOf(Column owner, JoinGraph graph) {
    if (graph.isVariable(owner)) {
      return ((Type.Node) owner.type()).isSet()
          ? Optional.empty()
          : Optional.of(new Term.Scan(owner));
    }
    return graph.owner(owner) >= 0
            && graph.item(graph.owner(owner)).step() instanceof Step.Triple triple
        ? EdgeScan.of(triple.expand())
            .filter(scan -> graph.isVariable(scan.source()) && graph.isVariable(scan.target()))
            .map(Term.class::cast)
        : Optional.empty();
  }

  /** The source, and the steps that it does not stand for. */
  private static List<Step> after(Term source, JoinGraph graph) {
    BitSet others = graph.all();
    others.andNot(graph.ownersOf(source.output()));
    List<Step> steps = new ArrayList<>(graph.steps(others));
    steps.add(0, new Step.From(source, Term.Correlate.Kind.INNER));
    return steps;
  }
}
