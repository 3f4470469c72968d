package dev.gq.compiler.plan.cost;

import dev.gq.compiler.analysis.Counts;
import dev.gq.compiler.analysis.FreeColumns;
import dev.gq.compiler.analysis.Terms;
import dev.gq.compiler.ir.Aggregate;
import dev.gq.compiler.ir.Column;
import dev.gq.compiler.ir.Expr;
import dev.gq.compiler.ir.Hops;
import dev.gq.compiler.ir.Selector;
import dev.gq.compiler.ir.Term;
import dev.gq.compiler.plan.node.EdgeScan;
import dev.gq.compiler.plan.node.FilteredHop;
import dev.gq.compiler.plan.node.GraphRecursion;
import dev.gq.compiler.plan.node.Intersect;
import dev.gq.compiler.plan.node.ListUnion;
import dev.gq.compiler.plan.node.Lookups;
import dev.gq.compiler.plan.node.Probe;
import dev.gq.compiler.plan.node.Seek;
import dev.gq.compiler.plan.node.Spine;
import dev.gq.compiler.plan.node.Spread;
import dev.gq.compiler.plan.node.Subtraction;
import dev.gq.compiler.type.Type;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Estimates terms as nested look-ups would evaluate them. Joins do best in much the same order,
 * since they too pay by the rows in between.
 */
public final class Estimator {
  private static final double LOOKUP = 3;
  private static final double SEARCH = 6;
  private static final double COMPUTE = 3;
  private static final double HASH = 10;
  private static final double SORT = 60;

  /** Of one of many groups, which its task sends to the driver. */
  private static final double MERGE = 50;

  /** Of an element of a list that an intersection passes over. */
  private static final double INTERSECTED = 0.4;

  /**
   * Of a read by a node of a large table, where the nodes do not come in the order of their keys.
   */
  private static final double SCATTERED = 12;

  /** Of an edge that is read from its table, which copies no list. */
  private static final double SCANNED_EDGE = 0.5;

  private static final double LARGE_TABLE = 1 << 16;

  private static final double LIST_ITEMS = 4;
  private static final double UNKNOWN_ROWS = 1000;

  private final Statistics statistics;
  private final Degrees degrees;
  private final Selectivity selectivity;
  private final IdentityHashMap<Expr, Double> chances = new IdentityHashMap<>();
  private final IdentityHashMap<Expr, Set<Column>> readsByBlock = new IdentityHashMap<>();

  private final IdentityHashMap<Term, Set<Column>> readsByTable = new IdentityHashMap<>();

  /** How often each node takes a value, in the chain that was last estimated. */
  private final Map<Column, Double> bindings = new HashMap<>();

  /** The node that the outermost loop scans. */
  private Optional<Column> inOrder = Optional.empty();

  public Estimator(Statistics statistics) {
    this.statistics = statistics;
    this.degrees = new Degrees(statistics);
    this.selectivity = new Selectivity(statistics);
  }

  public Statistics statistics() {
    return statistics;
  }

  /** For a term that is evaluated for so many enclosing rows. */
  public Estimate of(Term term, double calls) {
    return startingWith(term, () -> chain(term, calls));
  }

  /** Makes estimates for what follows these first steps, unless other steps have come first. */
  public <T> T startingWith(Term first, Supplier<T> estimates) {
    if (inOrder.isPresent()) {
      return estimates.get();
    }
    Term source = Spine.source(first);
    inOrder =
        source instanceof Term.Scan || source instanceof Seek
            ? source.output().stream().findAny()
            : source instanceof EdgeScan edges ? Optional.of(edges.source()) : inOrder;
    try {
      return estimates.get();
    } finally {
      inOrder = Optional.empty();
    }
  }

  /** The node that {@link #startingWith} has found to be scanned. */
  public Optional<Column> scanned() {
    return inOrder;
  }

  /** By how much hubs may multiply the rows of a chain, which {@link #of} takes to have none. */
  public double skew(Term chain) {
    double skew = 1;
    for (Term term : Spine.of(chain)) {
      if (term instanceof Term.Expand hop && hop.bindsTo() && !(hop.input() instanceof Term.Scan)) {
        double mean = degrees.mean(hop.from(), hop.selector());
        skew *= mean > 0 ? Math.max(1, degrees.ofReached(hop.from(), hop.selector()) / mean) : 1;
      } else if (term instanceof Term.Correlate join) {
        skew *= skew(join.inner());
      }
    }
    return skew;
  }

  private Estimate chain(Term term, double calls) {
    Optional<Term> input = Spine.input(term);
    Estimate estimate =
        input.isPresent() ? after(term, chain(input.get(), calls), calls) : source(term, calls);
    if (term instanceof Term.Expand hop && hop.bindsTo()) {
      bindings.put(hop.to(), estimate.rows());
    } else if (term instanceof Term.Scan || term instanceof Seek) {
      bindings.put(term.output().get(0), estimate.rows());
    }
    return estimate;
  }

  /** The cost of finding what is stored by a node or an edge. */
  private double lookup(Column key) {
    boolean isNear = inOrder.filter(key::equals).isPresent() || degrees.nodes(key) <= LARGE_TABLE;
    return isNear ? LOOKUP : LOOKUP + SCATTERED;
  }

  /** How many of so many evaluations are left if the value is remembered by these columns. */
  public double distinctCalls(Set<Column> reads, double calls) {
    if (reads.size() > 1 || reads.stream().anyMatch(each -> !(each.type() instanceof Type.Node))) {
      return calls;
    }
    return Math.min(calls, reads.stream().mapToDouble(degrees::nodes).sum() + 1);
  }

  private Estimate source(Term term, double calls) {
    if (term instanceof Term.Unit) {
      return new Estimate(calls, 0);
    } else if (term instanceof Term.Scan scan) {
      double rows = calls * statistics.rows(scan.entity().type());
      return new Estimate(rows, rows);
    } else if (term instanceof EdgeScan scan) {
      double rows = calls * statistics.edges(scan.hop().selector());
      return new Estimate(rows, rows * SCANNED_EDGE);
    } else if (term instanceof Seek seek) {
      double rows = calls * degrees.nodes(seek.node()) * share(seek.predicate());
      return new Estimate(rows, calls * HASH + rows * LOOKUP);
    } else if (term instanceof Term.Union union) {
      Estimate all = new Estimate(0, 0);
      for (Term arm : union.arms()) {
        Estimate each = of(arm, calls);
        all = all.then(all.rows() + each.rows(), each.cost());
      }
      return all;
    } else if (term instanceof Term.Values values) {
      double rows = calls * statistics.givenRows(values.parameter()).orElse((long) UNKNOWN_ROWS);
      return new Estimate(rows, rows * HASH);
    } else if (term instanceof Term.Unnest unnest) {
      double rows =
          calls * (unnest.list().constant() instanceof List<?> items ? items.size() : LIST_ITEMS);
      return new Estimate(rows, rows + cost(unnest.list(), calls));
    } else if (term instanceof Term.Score score) {
      return of(score.input(), calls);
    } else if (term instanceof Term.Algorithm algorithm) {
      return of(algorithm.population(), calls);
    } else if (term instanceof Lookups lookups) {
      return new Estimate(calls * lookups.rows(), lookups.cost());
    } else if (term instanceof Term.Planned planned && !(term instanceof GraphRecursion)) {
      return of(planned.meaning(), calls);
    }
    return new Estimate(calls * UNKNOWN_ROWS, calls * UNKNOWN_ROWS * HASH);
  }

  private Estimate after(Term term, Estimate input, double calls) {
    double rows = input.rows();
    if (term instanceof Term.Filter filter) {
      return filtered(input, Terms.conjuncts(filter.predicate()));
    } else if (term instanceof Term.Project project) {
      List<Term.Project.Item> items = Terms.newItems(project);
      items.forEach(selectivity::define);
      return input.then(rows, items.stream().mapToDouble(item -> cost(item.value(), rows)).sum());
    } else if (term instanceof Term.Repeat repeat) {
      return input.then(rows * chance(repeat.times()), rows + cost(repeat.times(), rows));
    } else if (term instanceof Term.Expand expand) {
      return expand(expand, input);
    } else if (term instanceof Term.Paths paths) {
      return paths(paths, input);
    } else if (term instanceof Term.Correlate join) {
      Estimate inner = of(join.inner(), rows);
      boolean keeps = join.kind() == Term.Correlate.Kind.OPTIONAL;
      return input.then(keeps ? Math.max(rows, inner.rows()) : inner.rows(), rows + inner.cost());
    } else if (term instanceof Term.Group group) {
      return group(group, input, calls);
    } else if (term instanceof Term.Order) {
      return input.then(rows, rows * SORT);
    } else if (term instanceof Term.Cut cut) {
      double kept = Math.min(rows, calls * limit(cut).orElse(Long.MAX_VALUE));
      return input.then(kept, rows * SEARCH + kept * SORT);
    } else if (term instanceof Intersect intersect) {
      return intersect(intersect, input);
    } else if (term instanceof ListUnion union) {
      double walks = rows * degrees.mean(union.hop().from(), union.hop().selector());
      double most = union.kept().isEmpty() ? calls * degrees.nodes(union.hop().to()) : walks;
      return input.then(Math.min(walks, most), rows * 2 * lookup(union.hop().from()) + walks);
    } else if (term instanceof Spread spread) {
      return spread(spread.range(), input, calls);
    } else if (term instanceof Probe probe) {
      return probe(probe, input);
    }
    return input;
  }

  private Estimate probe(Probe probe, Estimate input) {
    double rows = input.rows();
    double builds = 1;
    for (Column node : readsByTable.computeIfAbsent(probe.table(), FreeColumns::of)) {
      double most = inOrder.filter(node::equals).map(degrees::nodes).orElse(rows);
      builds = Math.max(1, Math.min(Math.min(rows, most), bindings.getOrDefault(node, rows)));
    }
    Estimate tables = of(probe.table(), builds);
    double matches = rows * tables.rows() / builds * shareOfAll(probe.keys());
    return input.then(matches, tables.cost() + (tables.rows() + rows) * HASH + matches);
  }

  /** The number of rows that a cut keeps, if it is a constant. */
  public static OptionalLong limit(Term.Cut cut) {
    return cut.count() instanceof Expr.Literal literal && literal.value() instanceof Long count
        ? OptionalLong.of(Math.max(0, count))
        : OptionalLong.empty();
  }

  private Estimate filtered(Estimate input, List<Expr> conjuncts) {
    Estimate left = input;
    for (Expr conjunct : conjuncts) {
      left = left.then(left.rows() * share(conjunct), left.rows() + cost(conjunct, left.rows()));
    }
    return left;
  }

  private Estimate expand(Term.Expand expand, Estimate input) {
    double rows = input.rows();
    if (!expand.hops().equals(Hops.ONE)) {
      return search(expand.from(), expand.selector(), expand.hops(), expand.bindsTo(), input);
    } else if (!expand.bindsTo()) {
      return input.then(
          rows * degrees.chance(expand.from(), expand.selector(), expand.to()),
          rows * (SEARCH + lookup(expand.from())));
    }
    double reached = rows * degrees.mean(expand.from(), expand.selector());
    return input.then(reached, rows * 2 * lookup(expand.from()) + reached);
  }

  private Estimate search(Column from, Selector selector, Hops hops, boolean open, Estimate input) {
    int most = hops.max().orElse(Integer.MAX_VALUE);
    double edges = (double) statistics.edges(selector);
    if (!open) {
      // The search runs from both ends, and they meet long before either has seen every edge.
      double half = Math.min(degrees.walks(from, selector, most / 2 + 1), Math.sqrt(edges) * HASH);
      return input.then(input.rows() / 2, input.rows() * (HASH + 2 * half));
    }
    double walks = degrees.walks(from, selector, most);
    double reached = input.rows() * Math.min(walks, degrees.nodes(from));
    return input.then(reached, input.rows() * (HASH + Math.min(walks, edges)) + reached * LOOKUP);
  }

  /** It follows each edge at most twice, however many rows it starts from. */
  private Estimate spread(Term.Expand range, Estimate input, double calls) {
    int most = range.hops().max().orElse(Integer.MAX_VALUE);
    double walks = input.rows() * degrees.walks(range.from(), range.selector(), most);
    double reached = Math.min(walks, calls * degrees.nodes(range.to()));
    double followed = Math.min(walks, 2 * calls * statistics.edges(range.selector()));
    return input.then(reached, input.rows() * HASH + followed + reached * SEARCH);
  }

  private Estimate paths(Term.Paths paths, Estimate input) {
    if (paths.mode().isSearch()) {
      return search(paths.from(), paths.selector(), paths.hops(), paths.bindsTo(), input);
    }
    double walks =
        input.rows() * degrees.walks(paths.from(), paths.selector(), paths.hops().max().orElse(1));
    return input.then(paths.bindsTo() ? walks : walks / degrees.nodes(paths.to()), walks * LOOKUP);
  }

  private Estimate intersect(Intersect intersect, Estimate input) {
    double shortest = Double.MAX_VALUE;
    double all = 0;
    double found = degrees.nodes(intersect.node());
    double filtering = 0;
    for (FilteredHop leg : intersect.legs()) {
      double share = shareOfAll(leg.conjuncts());
      double length = degrees.ofReached(leg.from(), leg.selector());
      filtering +=
          Math.min(input.rows(), degrees.nodes(leg.from()))
              * length
              * COMPUTE
              * leg.conjuncts().size();
      shortest = Math.min(shortest, length * share);
      all += length * share;
      found *= share * degrees.chance(leg.from(), leg.selector(), leg.to());
    }
    double rows = input.rows() * Math.min(found, shortest * 0.1);
    double each =
        intersect.legs().stream().mapToDouble(leg -> 2 * lookup(leg.from())).sum()
            + HASH
            + Math.min(all * INTERSECTED, shortest * SEARCH);
    return input.then(rows, filtering + input.rows() * each + rows);
  }

  private Estimate group(Term.Group group, Estimate input, double calls) {
    double groups = calls;
    for (Column key : group.keys()) {
      groups *= selectivity.distinct(new Expr.Ref(key));
    }
    boolean isLarge = Math.min(groups, input.rows()) > LARGE_TABLE * calls;
    double each = group.keys().isEmpty() ? 0 : isLarge ? 3 * HASH : HASH;
    for (Aggregate aggregate : group.aggregates()) {
      if (aggregate.distinct()) {
        each += group.keys().isEmpty() ? COMPUTE : 3 * HASH;
      } else if (!Counts.countsRows(aggregate)) {
        each += COMPUTE;
      }
    }
    double rows = group.keys().isEmpty() ? calls : Math.min(groups, input.rows());
    return input.then(rows, input.rows() * each + (isLarge ? rows * MERGE : 0));
  }

  private double shareOfAll(List<? extends Expr> conjuncts) {
    return conjuncts.stream().mapToDouble(this::share).reduce(1, (a, b) -> a * b);
  }

  private double share(Expr predicate) {
    return selectivity.of(predicate, this::chance);
  }

  /** The chance that a block has a row. */
  private double chance(Expr block) {
    Double chance = chances.get(block);
    if (chance == null) {
      chance = rowsOf(block).map(rows -> Math.min(1, of(rows, 1).rows())).orElse(1.0);
      chances.put(block, chance);
    }
    return chance;
  }

  private static Optional<Term> rowsOf(Expr block) {
    if (block instanceof Expr.Scalar value) {
      return Optional.of(value.term().input());
    }
    return block instanceof Expr.Exists exists ? Optional.of(exists.term()) : Optional.empty();
  }

  private double cost(Expr value, double rows) {
    Optional<Subtraction> counts = Subtraction.of(value);
    if (counts.isPresent()) {
      return rows * COMPUTE + cost(counts.get().all(), rows) + cost(counts.get().removed(), rows);
    } else if (value instanceof Expr.Call call) {
      double cost = rows * COMPUTE;
      for (Expr argument : call.arguments()) {
        cost += cost(argument, rows);
      }
      return cost;
    } else if (value instanceof Expr.Exists || value instanceof Expr.Scalar) {
      return Lookups.isDegree(value)
          ? rows * lookup(reads(value).iterator().next())
          : rows * LOOKUP + blockCost(value, rows);
    } else if (value instanceof Expr.Ref || value instanceof Expr.Literal) {
      return 0;
    }
    return rows * FreeColumns.readBy(value).map(this::lookup).orElse(HASH);
  }

  private double blockCost(Expr block, double rows) {
    double calls = valuesOf(block).map(values -> Math.min(rows, values)).orElse(rows);
    if (block instanceof Expr.Scalar value) {
      return of(value.term(), calls).cost();
    }
    // It ends at its first row.
    Estimate all = of(((Expr.Exists) block).term(), calls);
    return all.cost() / Math.sqrt(Math.max(1, all.rows() / Math.max(calls, Double.MIN_NORMAL)));
  }

  /** For how many different rows a block is evaluated at most, if its values are remembered. */
  private Optional<Double> valuesOf(Expr block) {
    Set<Column> reads = reads(block);
    return reads.isEmpty()
        ? Optional.of(1.0)
        : Lookups.rememberedBy(block, reads).map(degrees::nodes);
  }

  private Set<Column> reads(Expr block) {
    return readsByBlock.computeIfAbsent(block, FreeColumns::of);
  }
}
