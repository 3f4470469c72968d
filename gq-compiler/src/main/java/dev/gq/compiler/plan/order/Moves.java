package dev.gq.compiler.plan.order;

import dev.gq.compiler.analysis.FreeColumns;
import dev.gq.compiler.analysis.Predicates;
import dev.gq.compiler.analysis.Terms;
import dev.gq.compiler.function.Operator;
import dev.gq.compiler.ir.Column;
import dev.gq.compiler.ir.Expr;
import dev.gq.compiler.ir.Hops;
import dev.gq.compiler.ir.Term;
import dev.gq.compiler.plan.cost.Estimator;
import dev.gq.compiler.plan.node.EdgeScan;
import dev.gq.compiler.plan.node.Feed;
import dev.gq.compiler.plan.node.FilteredHop;
import dev.gq.compiler.plan.node.Probe;
import dev.gq.compiler.plan.node.Seek;
import dev.gq.compiler.plan.node.Spine;
import dev.gq.compiler.plan.node.Step;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Lists the ways to go on with a pattern, some of whose items have been placed. */
final class Moves {
  private final JoinGraph graph;
  private final Estimator estimator;
  private final boolean looksUp;
  private final Cycles cycles;

  Moves(JoinGraph graph, Estimator estimator, Target target) {
    this.graph = graph;
    this.estimator = estimator;
    this.looksUp = target instanceof Target.ForLookups;
    this.cycles = new Cycles(graph, estimator, target);
  }

  boolean looksUp() {
    return looksUp;
  }

  /** Places all that is ready and cheap, and adds no row: filters, values and tests of one hop. */
  Move settle(BitSet before) {
    BitSet left = (BitSet) before.clone();
    List<UnaryOperator<Term>> steps = new ArrayList<>();
    int count;
    do {
      count = steps.size();
      List<Expr> conjuncts = new ArrayList<>();
      for (int index : left.stream().toArray()) {
        if (isMovableTest(index) && graph.isReady(index, left)) {
          conjuncts.add(predicate(index));
          left.clear(index);
        }
      }
      if (!conjuncts.isEmpty()) {
        steps.add(term -> new Term.Filter(term, Predicates.and(conjuncts)));
      }
      for (int index : left.stream().toArray()) {
        if (isCheap(index, left) && graph.isReady(index, left)) {
          steps.add(asWritten(index));
          left.clear(index);
        }
      }
    } while (steps.size() > count);
    BitSet placed = (BitSet) before.clone();
    placed.andNot(left);
    return new Move(placed, term -> OrderSearch.chain(term, steps));
  }

  /**
   * In place of {@link #settle}, before a chain's first source. A filter there would make a join of
   * that source, so only the values that it may be sought by are placed.
   */
  Move open(BitSet before) {
    Move values = Move.of(term -> term);
    if (!hasLeader(before.stream().mapToObj(index -> graph.item(index).step()).toList())) {
      for (int index : before.stream().toArray()) {
        if (graph.item(index).step() instanceof Step.Let
            && graph.isReady(index, values.leaves(before))) {
          values = values.then(Move.of(asWritten(index), index));
        }
      }
    }
    return values;
  }

  /**
   * The moves that continue from what is bound or, if there are none, those that start anew.
   *
   * @param once whether the next step runs only once, so that nothing need be kept for a second run
   */
  List<Move> choices(BitSet left, double rows, boolean once) {
    List<Move> continuing = new ArrayList<>();
    List<Move> starting = new ArrayList<>();
    for (int index = left.nextSetBit(0); index >= 0; index = left.nextSetBit(index + 1)) {
      Step step = graph.item(index).step();
      if (step instanceof Step.Bind bind) {
        reaching(bind.node(), left, rows).ifPresent(continuing::add);
        Move start = start(bind.node(), left);
        starting.add(start);
        if (isWorthBindingFirst(bind.node(), start, left)) {
          continuing.add(start);
        }
      } else if (graph.isReady(index, left)
          && !graph.item(index).links().intersects(left)
          && !isMovableTest(index)) {
        if (step instanceof Step.From from && graph.item(index).reads().isEmpty()) {
          if (once && leads(from)) {
            return List.of(Move.of(from::over, index));
          }
          Move product = product(index, from, left, once);
          (product.placed().cardinality() > 1 ? continuing : starting).add(product);
        } else {
          continuing.add(Move.of(asWritten(index), index));
        }
      } else if (once && looksUp && step instanceof Step.Triple triple) {
        fromEdges(index, triple.expand(), left).ifPresent(starting::add);
      }
    }
    if (continuing.isEmpty() && starting.isEmpty()) {
      return List.of(settle(left));
    }
    return continuing.isEmpty() || once ? union(continuing, starting) : continuing;
  }

  /** Finds a node by the value that a conjunct gives it, or else scans its type. */
  Move start(Column node, BitSet left) {
    int bind = graph.owner(node);
    Move best = Move.of(graph.item(bind).step()::over, bind);
    double fewest = estimator.statistics().rows(node.type()) / 8.0 + 1;
    for (int index : testsOf(node, left)) {
      Optional<Seek> seek = looksUp ? Seek.of(node, predicate(index)) : Optional.empty();
      if (seek.isPresent() && estimator.of(seek.get(), 1).rows() <= fewest) {
        fewest = estimator.of(seek.get(), 1).rows();
        best =
            Move.of(term -> Terms.join(term, seek.get(), Term.Correlate.Kind.INNER), bind, index);
      }
    }
    return best;
  }

  /** Starts from the table of the edges, where a conjunct reads nothing else. */
  private Optional<Move> fromEdges(int index, Term.Expand triple, BitSet left) {
    return EdgeScan.of(triple)
        .filter(
            scan ->
                Stream.of(scan.source(), scan.target())
                        .allMatch(end -> graph.isVariable(end) && !graph.isBound(end, left))
                    && testsOf(scan.edge(), left).length > 0)
        .map(
            scan ->
                Move.of(
                    term -> Terms.join(term, scan),
                    index,
                    graph.owner(scan.source()),
                    graph.owner(scan.target())));
  }

  /** A look-up can test a hop to a few known nodes, and a search can stop on arrival at one. */
  private boolean isWorthBindingFirst(Column node, Move start, BitSet left) {
    if (looksUp) {
      return start.placed().cardinality() > 1;
    }
    List<Expr> tests = Arrays.stream(testsOf(node, left)).mapToObj(this::predicate).toList();
    return !tests.isEmpty()
        && estimator.of(Terms.filter(new Term.Scan(node), tests), 1).rows() < 1.5
        && Arrays.stream(graph.readers(node, left))
            .anyMatch(index -> searchesFor(node, graph.item(index).step()));
  }

  private static boolean searchesFor(Column goal, Step step) {
    return step instanceof Step.Route route
        ? route.paths().to().equals(goal)
        : step instanceof Step.Triple triple
            && !triple.expand().hops().equals(Hops.ONE)
            && (triple.expand().to().equals(goal) || triple.expand().from().equals(goal));
  }

  /** The cheapest way to get to a node from what is bound. */
  private Optional<Move> reaching(Column node, BitSet left, double rows) {
    int bind = graph.owner(node);
    for (int index : testsOf(node, left)) {
      Optional<Column> same = looksUp ? equalVariable(node, predicate(index)) : Optional.empty();
      if (same.isPresent()) {
        List<Term.Project.Item> copy =
            List.of(new Term.Project.Item(node, new Expr.Ref(same.get())));
        return Optional.of(Move.of(term -> Terms.extend(term, copy), bind, index));
      }
    }
    List<Move> ways = new ArrayList<>();
    Map<Integer, Term.Expand> hops = new TreeMap<>();
    for (int index : graph.readers(node, left)) {
      JoinGraph.Item item = graph.item(index);
      if (!graph.isReady(index, left)) {
        continue;
      }
      if (item.step() instanceof Step.Route route) {
        ways.add(Move.of(route.paths().binding(true)::withInput, bind, index));
      } else if (item.step() instanceof Step.Triple triple) {
        Term.Expand hop = towards(node, triple.expand());
        if (graph.isBound(hop.from(), left)) {
          ways.add(Move.of(hop::withInput, bind, index));
          hops.put(index, hop);
        }
      }
    }
    return cycles
        .close(node, hops, left, rows)
        .or(
            () ->
                ways.stream()
                    .min(
                        Comparator.comparingDouble(
                            way -> estimator.of(way.over().apply(new Term.Unit()), 1).cost())));
  }

  private static Term.Expand towards(Column node, Term.Expand hop) {
    return hop.to().equals(node) ? hop.binding(true) : hop.reversed();
  }

  private Optional<Column> equalVariable(Column node, Expr conjunct) {
    return FreeColumns.of(conjunct).stream()
        .filter(other -> !other.equals(node) && other.type().equals(node.type()))
        .filter(graph::isVariable)
        .filter(
            other ->
                conjunct instanceof Expr.Call call
                    && call.operator() == Operator.EQUAL
                    && call.arguments().stream().allMatch(Expr.Ref.class::isInstance))
        .findAny();
  }

  /** A relation that reads no row is computed once, and found again by the equalities on it. */
  private Move product(int index, Step.From from, BitSet left, boolean once) {
    Move move = Move.of(from::over, index);
    if (!looksUp || once) {
      return move;
    }
    if (from.kind() == Term.Correlate.Kind.OPTIONAL) {
      Term kept = new Probe(new Term.Unit(), from.relation(), List.of());
      return Move.of(term -> new Term.Correlate(term, kept, from.kind()), index);
    }
    List<Column> own = from.relation().output();
    List<Expr.Call> keys = new ArrayList<>();
    BitSet after = move.leaves(left);
    for (int test = after.nextSetBit(0); test >= 0; test = after.nextSetBit(test + 1)) {
      if (isMovableTest(test) && graph.isReady(test, after)) {
        int placed = test;
        key(predicate(test), own)
            .ifPresent(
                key -> {
                  keys.add(key);
                  move.placed().set(placed);
                });
      }
    }
    return new Move(move.placed(), term -> new Probe(term, from.relation(), keys));
  }

  private static Optional<Expr.Call> key(Expr conjunct, List<Column> table) {
    if (conjunct instanceof Expr.Call call && call.operator() == Operator.EQUAL) {
      for (int side = 0; side < 2; side++) {
        Expr outer = call.arguments().get(side);
        Expr inner = call.arguments().get(1 - side);
        if (Seek.comparesExactly(outer.type(), inner.type())
            && table.containsAll(FreeColumns.of(inner))
            && Collections.disjoint(table, FreeColumns.of(outer))) {
          return Optional.of(
              new Expr.Call(call.operator(), List.of(outer, inner), call.type(), call.span()));
        }
      }
    }
    return Optional.empty();
  }

  /** Rows that stream in, and those of a recursion's last round, come first. */
  static boolean leads(Step.From from) {
    Term source = Spine.source(from.relation());
    return from.kind() == Term.Correlate.Kind.INNER
        && (source instanceof Feed || source instanceof Term.RecRef);
  }

  static boolean hasLeader(List<Step> steps) {
    return steps.stream().anyMatch(step -> step instanceof Step.From from && leads(from));
  }

  /** The conjuncts that may run anywhere, and that wait for this node alone. */
  private int[] testsOf(Column node, BitSet left) {
    int bind = graph.owner(node);
    BitSet others = (BitSet) left.clone();
    others.clear(bind);
    return Arrays.stream(graph.readers(node, left))
        .filter(index -> isMovableTest(index) && graph.isReady(index, others))
        .toArray();
  }

  private boolean isCheap(int index, BitSet left) {
    JoinGraph.Item item = graph.item(index);
    if (item.step() instanceof Step.Triple triple) {
      return FilteredHop.isSingle(triple.expand()) && !item.links().intersects(left);
    }
    return item.step() instanceof Step.Let
        || (item.step() instanceof Step.Test && item.fails() && !item.hasBlock());
  }

  private boolean isMovableTest(int index) {
    return graph.item(index).isMovableTest();
  }

  private Expr predicate(int index) {
    return ((Step.Test) graph.item(index).step()).predicate();
  }

  /** By now a traversal's ends are both bound. */
  private UnaryOperator<Term> asWritten(int index) {
    Step step = graph.item(index).step();
    if (step instanceof Step.Triple triple) {
      return triple.expand().binding(false)::withInput;
    }
    return step instanceof Step.Route route ? route.paths().binding(false)::withInput : step::over;
  }

  private static List<Move> union(List<Move> first, List<Move> second) {
    return Stream.concat(first.stream(), second.stream()).distinct().toList();
  }
}
