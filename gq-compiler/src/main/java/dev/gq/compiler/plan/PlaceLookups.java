package dev.gq.compiler.plan;

import dev.gq.compiler.analysis.Failures;
import dev.gq.compiler.analysis.FreeColumns;
import dev.gq.compiler.analysis.Terms;
import dev.gq.compiler.ir.Expr;
import dev.gq.compiler.ir.Rewriter;
import dev.gq.compiler.ir.Term;
import dev.gq.compiler.plan.node.Pattern;
import dev.gq.compiler.plan.node.Seek;
import dev.gq.compiler.plan.node.Spine;
import dev.gq.compiler.plan.node.Step;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Finds the largest parts of a term that look-ups can run and that gain by it. */
final class PlaceLookups extends Rewriter {
  /** A plain scan of more rows than this streams better from storage. */
  private static final double SMALL_TABLE = 100_000;

  private final LookupPlans plans;

  /** Each term above a source may try to feed from it. */
  private final IdentityHashMap<Term, Term> feeds = new IdentityHashMap<>();

  /** Whether the present term may be evaluated for no row at all, and so must not fail unasked. */
  private boolean isNested;

  private PlaceLookups(LookupPlans plans) {
    this.plans = plans;
  }

  static Term in(Term term, boolean isResult, LookupPlans plans) {
    PlaceLookups placer = new PlaceLookups(plans);
    return placer.whole(term, true, isResult).orElseGet(() -> placer.belowOrder(term));
  }

  /** An order that the caller sees has to be the work of the operator at the top. */
  private Term belowOrder(Term term) {
    return Terms.isOrdered(term)
        ? Spine.withInput(
            term,
            Spine.blocks(term)
                ? rewrite(Spine.input(term).orElseThrow())
                : belowOrder(Spine.input(term).orElseThrow()))
        : parts(term);
  }

  @Override
  public Term rewrite(Term term) {
    // A cut and a fusion need their orders as they are.
    return term instanceof Term.Order
        ? parts(term)
        : whole(term, false, false).orElseGet(() -> parts(term));
  }

  @Override
  public Expr rewrite(Expr expr) {
    return nested(
        () ->
            expr instanceof Expr.Scalar block
                ? new Expr.Scalar((Term.Group) parts(block.term()))
                : super.rewrite(expr));
  }

  private Term parts(Term term) {
    if (term instanceof Term.Fix fix) {
      return fix.withInputs(this::rewrite);
    } else if (term instanceof Term.Algorithm && traversals(term) <= 1) {
      // The runner copies such edges straight from the scan's batches.
      return term;
    } else if (term instanceof Pattern pattern) {
      List<Step> steps = new ArrayList<>();
      for (Step step : pattern.steps()) {
        boolean isFirst =
            steps.isEmpty()
                && step instanceof Step.From from
                && from.kind() == Term.Correlate.Kind.INNER;
        steps.add(isFirst ? step.rewrite(this) : nested(() -> step.rewrite(this)));
      }
      return pattern.with(steps);
    }
    return super.rewrite(term);
  }

  private <T> T nested(Supplier<T> rewrite) {
    boolean enclosing = isNested;
    isNested = true;
    T result = rewrite.get();
    isNested = enclosing;
    return result;
  }

  private Optional<Term> whole(Term given, boolean isTop, boolean isResult) {
    if (!FreeColumns.of(given).isEmpty()
        || !Terms.openReferences(given).isEmpty()
        || (isNested && Failures.canFail(given))) {
      return Optional.empty();
    }
    Term term =
        given instanceof Pattern pattern
            ? new Pattern(pattern.steps(), pattern.output(), Pattern.Use.LISTED)
            : given;
    Optional<Term> alone =
        plans.support().runs(term) && gains(term, isTop)
            ? plans.plan(term, term, isResult)
            : Optional.empty();
    return alone.or(() -> fed(term, 0).flatMap(candidate -> plans.plan(candidate, term, isResult)));
  }

  private boolean gains(Term term, boolean isTop) {
    List<Term> all = Terms.all(term);
    return traversals(term) > 0
        || all.stream().anyMatch(PlaceLookups::condenses)
        || (isTop && plans.rows(term) <= SMALL_TABLE && isFound(all));
  }

  /** Whether the rows come from small tables, or are found by a value. */
  private boolean isFound(List<Term> all) {
    return all.stream()
        .allMatch(
            part ->
                !(part instanceof Term.Scan scan)
                    || plans.rows(scan) <= SMALL_TABLE
                    || all.stream()
                        .anyMatch(
                            each ->
                                each instanceof Term.Filter filter
                                    && Seek.of(scan.entity(), filter.predicate()).isPresent()));
  }

  private static boolean condenses(Term term) {
    return term instanceof Term.Group || term instanceof Term.Cut;
  }

  /**
   * The term with its source, which look-ups cannot run, fed in from Spark's operators.
   *
   * @param gain 2 if the terms above traverse, 1 if they read stored values or condense, or else 0
   */
  private Optional<Term> fed(Term term, int gain) {
    if (term instanceof Pattern pattern) {
      return fedPattern(pattern, gain);
    }
    Optional<Term> input = Spine.input(term);
    if (input.isPresent() && runsFed(Spine.alone(term))) {
      int more = Math.max(gain, gainOf(Spine.alone(term)));
      return fed(input.get(), more).map(rows -> Spine.withInput(term, rows));
    }
    // A ranked scan brings its nodes' properties, and takes a cut from above it.
    boolean ranks = Terms.all(term).stream().anyMatch(PlaceLookups::ranks);
    boolean isSource =
        input.isPresent() || Terms.all(term).size() > 1 || term instanceof Term.Values;
    return gain >= (ranks ? 2 : 1) && isSource && !Terms.isOrdered(term)
        ? Optional.of(feed(term))
        : Optional.empty();
  }

  private Optional<Term> fedPattern(Pattern pattern, int gain) {
    List<Step> others = new ArrayList<>(pattern.steps());
    List<Step> foreign =
        others.stream().filter(step -> !runsFed(step.over(new Term.Unit()))).toList();
    if (foreign.size() != 1
        || !(foreign.get(0) instanceof Step.From from)
        || from.kind() != Term.Correlate.Kind.INNER
        || !FreeColumns.of(from.relation()).isEmpty()
        || (others.indexOf(from) > 0 && Failures.canFail(from.relation()))) {
      return Optional.empty();
    }
    others.remove(from);
    int more = others.stream().mapToInt(step -> gainOf(step.over(new Term.Unit()))).max().orElse(0);
    boolean ranks = Terms.all(from.relation()).stream().anyMatch(PlaceLookups::ranks);
    if (Math.max(gain, more) < (ranks ? 2 : 1)) {
      return Optional.empty();
    }
    others.add(0, new Step.From(feed(from.relation()), from.kind()));
    return Optional.of(pattern.with(others));
  }

  private Term feed(Term source) {
    Term feed = feeds.get(source);
    if (feed == null) {
      feed = plans.feed(rewrite(source));
      feeds.put(source, feed);
    }
    return feed;
  }

  private boolean runsFed(Term term) {
    return plans.support().runs(term)
        && Terms.all(term).stream().noneMatch(Term.Fix.class::isInstance);
  }

  private static int gainOf(Term step) {
    if (step instanceof Term.Expand || step instanceof Term.Paths) {
      return 2;
    }
    boolean[] readsStored = {false};
    Terms.walk(
        step,
        part -> true,
        part -> readsStored[0] |= Spine.blocks(part) || part instanceof Term.Expand,
        value -> readsStored[0] |= value instanceof Expr.Property || value instanceof Expr.Meta);
    return readsStored[0] ? 1 : 0;
  }

  private static boolean ranks(Term term) {
    return term instanceof Term.Score
        || term instanceof Term.ApproxTopK
        || term instanceof Term.Fuse;
  }

  private static long traversals(Term term) {
    return Terms.all(term).stream()
        .filter(part -> part instanceof Term.Expand || part instanceof Term.Paths)
        .count();
  }
}
