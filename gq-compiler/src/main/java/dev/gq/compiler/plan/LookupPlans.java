package dev.gq.compiler.plan;

import dev.gq.compiler.analysis.FreeColumns;
import dev.gq.compiler.analysis.FreshColumns;
import dev.gq.compiler.analysis.SemiNaive;
import dev.gq.compiler.analysis.Terms;
import dev.gq.compiler.ir.Term;
import dev.gq.compiler.plan.cost.Estimate;
import dev.gq.compiler.plan.cost.Estimator;
import dev.gq.compiler.plan.cost.Footprint;
import dev.gq.compiler.plan.node.Feed;
import dev.gq.compiler.plan.node.GraphRecursion;
import dev.gq.compiler.plan.node.Lookups;
import dev.gq.compiler.plan.node.Probe;
import dev.gq.compiler.plan.node.Spine;
import dev.gq.compiler.plan.node.Stepped;
import dev.gq.compiler.plan.order.Target;
import dev.gq.compiler.plan.rule.HopToKeys;
import dev.gq.compiler.plan.rule.LeadWithNews;
import dev.gq.compiler.plan.rule.OrderPattern;
import dev.gq.compiler.plan.rule.PruneColumns;
import dev.gq.compiler.plan.rule.RuleRunner;
import dev.gq.compiler.plan.rule.SplitRows;
import dev.gq.compiler.plan.rule.SpreadFromAll;
import dev.gq.compiler.plan.rule.TestVia;
import dev.gq.compiler.plan.rule.UniteLists;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Plans a term as look-ups, if its tables and its results fit in memory. */
final class LookupPlans {
  /** Less work than this takes longer to hand to tasks than to do. */
  private static final double DRIVER_COST = 1e7;

  /** Where the tables do not fit, each unit of work may have to read storage. */
  private static final double UNCACHED_COST = 2e4;

  /** Beyond this, a product is left to Spark, which may find a key to join on. */
  private static final double PRODUCT_ROWS = 2e6;

  /** So many scans of a cached table take less than one shuffle of it. */
  private static final double FEW_SCANS = 32;

  private static final double HELD_ROW_BYTES = 200;
  private static final double MOST_HELD_ROWS = 5e6;
  private static final double MOST_FACTOR_ROWS = 100;
  private static final double MOST_SEEDS = 20_000;
  private static final double MOST_SEEDS_IF_EXPLOSIVE = 100;
  private static final long MOST_RECURSED_EDGES = 1_000_000;

  private final Engine engine;
  private final Estimator estimator;
  private final FreshColumns fresh;
  private final LookupSupport support;
  private final UnaryOperator<Term> joins;

  /** By the id of a recursion's result. Each is first asked about before it is ordered. */
  private final Map<Integer, Boolean> kernels = new HashMap<>();

  /** {@code joins} plans a term outside look-ups. */
  LookupPlans(
      Engine engine,
      Estimator estimator,
      FreshColumns fresh,
      Lookups.Level level,
      UnaryOperator<Term> joins) {
    this.engine = engine;
    this.estimator = estimator;
    this.fresh = fresh;
    this.support = new LookupSupport(engine, level, this::hasKernel);
    this.joins = joins;
  }

  LookupSupport support() {
    return support;
  }

  Term feed(Term rows) {
    return new Feed(joins.apply(rows));
  }

  double rows(Term term) {
    return estimator.of(term, 1).rows();
  }

  /** {@code candidate} is {@code unplanned}, perhaps with a {@link Feed} at its source. */
  Optional<Term> plan(Term candidate, Term unplanned, boolean isResult) {
    Rivals rivals = new Rivals(form -> asItStands(form, unplanned, isResult), estimator, fresh);
    return asItStands(candidate, unplanned, isResult).map(plan -> rivals.best(candidate, plan));
  }

  private Optional<Lookups> asItStands(Term candidate, Term unplanned, boolean isResult) {
    Term ordered = order(candidate, support.level().includes(Lookups.Level.GROUPS));
    // Subtotals need all rows to be held, which may be too many.
    return placed(candidate, ordered, unplanned, isResult)
        .or(
            () ->
                Terms.all(ordered).stream().anyMatch(LookupSupport::hasSubtotals)
                    ? placed(candidate, order(candidate, false), unplanned, isResult)
                    : Optional.empty());
  }

  private Term order(Term candidate, boolean mayGiveUp) {
    OrderPattern order = new OrderPattern(estimator, new Target.ForLookups(mayGiveUp), fresh);
    return RuleRunner.run(
        candidate,
        new LeadWithNews(),
        new HopToKeys(fresh),
        new TestVia(engine.statistics().schema()),
        new SpreadFromAll(order),
        order);
  }

  private Optional<Lookups> placed(Term candidate, Term ordered, Term unplanned, boolean isResult) {
    boolean isFed = Terms.all(candidate).stream().anyMatch(Feed.class::isInstance);
    Term body =
        RuleRunner.run(
            new PruneColumns().rewrite(ordered),
            new UniteLists(
                engine.statistics().schema(), union -> union.kept().isEmpty() && !isFed));
    Optional<Lookups.Level> needed = support.levelOf(body).filter(support.level()::includes);
    if (needed.isEmpty() || isFed != Spine.source(body) instanceof Feed || !staysSmall(body, 1)) {
      return Optional.empty();
    }
    Estimate estimate = estimator.of(body, 1);
    return place(body, estimate, needed.get(), isResult)
        .map(
            place ->
                new Lookups(
                    place.hasTasks() ? new SplitRows(estimator).apply(body) : body,
                    place,
                    estimate.rows(),
                    estimate.cost(),
                    unplanned,
                    fallback(body, place, needed.get())));
  }

  private Optional<Lookups.Place> place(
      Term body, Estimate estimate, Lookups.Level needed, boolean isResult) {
    Footprint footprint = Footprint.of(body, isResult, engine.statistics());
    boolean isFed = Spine.source(body) instanceof Feed;
    boolean isQuick = !isFed && estimate.cost() <= DRIVER_COST;
    if (!footprint.hasSmallKeys()) {
      return Optional.empty();
    } else if (needed == Lookups.Level.RECURSIONS
        && Terms.all(body).stream().anyMatch(this::mayExplode)) {
      return !isFed && footprint.isPaged(engine.lookupBytes() / 8.0)
          ? Optional.of(Lookups.Place.DRIVER_WARILY)
          : Optional.empty();
    } else if (footprint.bytes() > engine.lookupBytes()) {
      return isQuick
              && estimate.cost() <= UNCACHED_COST
              && footprint.isPaged(engine.lookupBytes() / 8.0)
          ? Optional.of(Lookups.Place.DRIVER_BRIEFLY)
          : Optional.empty();
    } else if (needed == Lookups.Level.RECURSIONS) {
      return isQuick ? Optional.of(Lookups.Place.DRIVER) : Optional.empty();
    }
    // Rows that may have to be taken back are kept until the last has come.
    return (needed == Lookups.Level.GROUPS || gathers(body)) && !canHold(estimate.rows())
        ? Optional.empty()
        : Optional.of(isQuick ? Lookups.Place.DRIVER_FIRST : Lookups.Place.TASKS);
  }

  private boolean hasKernel(Term.Fix fix) {
    return kernels.computeIfAbsent(fix.result(), id -> joins.apply(fix) instanceof GraphRecursion);
  }

  /** Whether the tasks' shares, and all rows that follow from them, come together on the driver. */
  private static boolean gathers(Term body) {
    return Spine.of(body).stream().anyMatch(Spine::blocks);
  }

  private static Optional<Lookups.Level> fallback(
      Term body, Lookups.Place place, Lookups.Level needed) {
    if (place == Lookups.Place.DRIVER_BRIEFLY) {
      return Optional.of(Lookups.Level.NONE);
    }
    return switch (needed) {
      case RECURSIONS -> Optional.of(Lookups.Level.GROUPS);
      case GROUPS -> Optional.of(Lookups.Level.STREAMS);
      case STREAMS, NONE -> gathers(body) ? Optional.of(Lookups.Level.NONE) : Optional.empty();
    };
  }

  /** Whether no part is expected to hold too many rows, or to scan a table again and again. */
  private boolean staysSmall(Term term, double calls) {
    if (term instanceof Feed) {
      return true;
    } else if (term instanceof Term.Scan) {
      return calls <= FEW_SCANS || estimator.of(term, calls).rows() <= PRODUCT_ROWS;
    } else if (term instanceof Stepped stepped) {
      return staysSmall(stepped.meaning(), calls);
    } else if (term instanceof Term.Fix fix) {
      return fix.heads().stream()
          .allMatch(
              head ->
                  hasKernel(fix)
                      ? hasFewSeeds(fix, head)
                      : staysSmall(head.body().input(), calls) && !hasProduct(head.body()));
    } else if (term instanceof Term.Union union) {
      return union.arms().stream().allMatch(arm -> staysSmall(arm, calls));
    }
    Optional<Term> input = Spine.input(term);
    if (input.isEmpty()) {
      return true;
    }
    double rows = estimator.of(input.get(), calls).rows();
    return staysSmall(input.get(), calls)
        && (!LookupSupport.grows(term) || canHold(held(term, input.get())))
        && Terms.parts(Spine.alone(term)).stream()
            .filter(part -> !(term instanceof Term.Cut))
            .allMatch(part -> staysSmall(part, callsOf(part, rows)));
  }

  /** No estimate tells how many rows a recursion would bring to it. */
  private boolean hasProduct(Term head) {
    return Terms.all(head).stream()
        .anyMatch(
            part ->
                part instanceof Probe probe
                    && probe.keys().isEmpty()
                    && rows(probe.table()) > MOST_FACTOR_ROWS);
  }

  private boolean hasFewSeeds(Term.Fix fix, Term.Fix.Head head) {
    double most = mayExplode(fix) ? MOST_SEEDS_IF_EXPLOSIVE : MOST_SEEDS;
    return SemiNaive.of(fix, head).base().stream().allMatch(seeds -> rows(seeds) <= most);
  }

  /** Whether it is a graph step with many edges to follow, whose frontier multiplies on average. */
  private boolean mayExplode(Term term) {
    return term instanceof Term.Fix fix
        && hasKernel(fix)
        && SemiNaive.of(fix, fix.heads().get(0)).steps().stream()
            .anyMatch(
                step ->
                    rows(step.term()) >= 2 * rows(step.delta())
                        && engine.statistics().edgesFollowed(step.term()) > MOST_RECURSED_EDGES);
  }

  private double callsOf(Term part, double rows) {
    return estimator.distinctCalls(FreeColumns.of(part), rows);
  }

  private double held(Term term, Term input) {
    if (term instanceof Probe probe) {
      return rows(probe.table());
    }
    boolean keepsValues =
        term instanceof Term.Group group
            && group.aggregates().stream()
                .anyMatch(each -> LookupSupport.grows(each) && !each.distinct());
    return rows(keepsValues ? input : term);
  }

  private boolean canHold(double rows) {
    return rows <= Math.min(MOST_HELD_ROWS, engine.lookupBytes() / HELD_ROW_BYTES);
  }
}
