package dev.gq.compiler.plan.order;

import dev.gq.compiler.analysis.Failures;
import dev.gq.compiler.analysis.FreeColumns;
import dev.gq.compiler.analysis.FreshColumns;
import dev.gq.compiler.analysis.Predicates;
import dev.gq.compiler.analysis.Terms;
import dev.gq.compiler.ir.Column;
import dev.gq.compiler.ir.Expr;
import dev.gq.compiler.ir.Rewriter;
import dev.gq.compiler.ir.Term;
import dev.gq.compiler.plan.node.Feed;
import dev.gq.compiler.plan.node.Pattern;
import dev.gq.compiler.plan.node.Probe;
import dev.gq.compiler.plan.node.Spine;
import dev.gq.compiler.plan.node.Step;
import dev.gq.compiler.type.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * A block that ties several nodes of its row is searched for each combination of them. In its other
 * forms it binds those nodes itself, all or all but one, and each row looks its own up in the
 * result.
 */
public final class KeptBlocks {
  private static final int MOST_FORMS = 6;

  private final FreshColumns fresh;

  private KeptBlocks(FreshColumns fresh) {
    this.fresh = fresh;
  }

  /** The term, whose patterns are not ordered yet, with one block at a time in another form. */
  public static List<Term> in(Term term, FreshColumns fresh) {
    List<Expr> blocks = new ArrayList<>();
    Terms.walk(
        term,
        KeptBlocks::isEntered,
        part -> {},
        value -> patternOf(value).ifPresent(rows -> blocks.add(value)));
    KeptBlocks forms = new KeptBlocks(fresh);
    return blocks.stream()
        .flatMap(block -> forms.of(block).map(other -> replace(term, block, other)))
        .limit(MOST_FORMS)
        .toList();
  }

  private static boolean isEntered(Term term) {
    return !(term instanceof Feed || term instanceof Term.Fix);
  }

  private static Optional<Pattern> patternOf(Expr value) {
    Term rows = value instanceof Expr.Exists exists ? exists.term() : null;
    rows = value instanceof Expr.Scalar block ? block.term().input() : rows;
    return rows instanceof Pattern pattern ? Optional.of(pattern) : Optional.empty();
  }

  private Stream<Expr> of(Expr block) {
    Pattern rows = patternOf(block).orElseThrow();
    List<Column> tied = List.copyOf(FreeColumns.of(rows));
    if (tied.size() < 2
        || rows.steps().stream().filter(Step.Triple.class::isInstance).count() < 2
        || !tied.stream().allMatch(column -> column.type() instanceof Type.Node)
        || Failures.canFail(rows)) {
      return Stream.empty();
    }
    return Stream.concat(
            tied.stream().map(kept -> tied.stream().filter(node -> !node.equals(kept)).toList()),
            Stream.of(tied))
        .filter(nodes -> nodes.stream().allMatch(node -> canBind(node, rows)))
        .map(nodes -> probe(rows, nodes))
        .map(
            probe ->
                block instanceof Expr.Scalar value
                    ? new Expr.Scalar((Term.Group) Spine.withInput(value.term(), probe))
                    : new Expr.Exists(probe));
  }

  /** A triple has to reach the node, so that the block has no row for a null one either way. */
  private static boolean canBind(Column node, Pattern rows) {
    List<Step> readers =
        rows.steps().stream()
            .filter(step -> FreeColumns.of(step.over(new Term.Unit())).contains(node))
            .toList();
    return readers.stream().anyMatch(Step.Triple.class::isInstance)
        && readers.stream().allMatch(KeptBlocks::isPlain);
  }

  private static boolean isPlain(Step step) {
    if (step instanceof Step.Triple triple) {
      return triple.expand().via().isEmpty();
    } else if (step instanceof Step.Let let) {
      return let.items().stream().noneMatch(item -> Terms.hasBlock(item.value()));
    }
    return step instanceof Step.Test test && !Terms.hasBlock(test.predicate());
  }

  private Probe probe(Pattern rows, List<Column> nodes) {
    Map<Column, Column> own = new LinkedHashMap<>();
    nodes.forEach(node -> own.put(node, fresh.next(node.name(), node.type())));
    List<Step> steps = new ArrayList<>();
    own.values().forEach(node -> steps.add(new Step.Bind(node)));
    rows.steps().forEach(step -> steps.add(renamed(step, node -> own.getOrDefault(node, node))));
    List<Column> output = Stream.concat(own.values().stream(), rows.output().stream()).toList();
    List<Expr.Call> keys = new ArrayList<>();
    own.forEach((outer, inner) -> keys.add(Predicates.equal(outer, inner)));
    return new Probe(new Term.Unit(), new Pattern(steps, output, Pattern.Use.LISTED), keys);
  }

  private static Step renamed(Step step, UnaryOperator<Column> name) {
    if (step instanceof Step.Triple triple) {
      Term.Expand hop = triple.expand();
      return new Step.Triple(
          new Term.Expand(
              hop.input(),
              name.apply(hop.from()),
              hop.selector(),
              hop.hops(),
              name.apply(hop.to()),
              hop.bindsTo(),
              hop.edge(),
              hop.via()));
    }
    return step.rewrite(
        new Rewriter() {
          @Override
          public Expr rewrite(Expr value) {
            if (value instanceof Expr.Ref ref) {
              return new Expr.Ref(name.apply(ref.column()));
            } else if (value instanceof Expr.Property field) {
              return new Expr.Property(name.apply(field.owner()), field.name(), field.type());
            }
            return value instanceof Expr.Meta meta
                ? new Expr.Meta(name.apply(meta.owner()), meta.field())
                : super.rewrite(value);
          }
        });
  }

  private static Term replace(Term term, Expr block, Expr other) {
    return new Rewriter() {
      @Override
      public Term rewrite(Term part) {
        return isEntered(part) ? super.rewrite(part) : part;
      }

      @Override
      public Expr rewrite(Expr value) {
        return value.equals(block) ? other : super.rewrite(value);
      }
    }.rewrite(term);
  }
}
