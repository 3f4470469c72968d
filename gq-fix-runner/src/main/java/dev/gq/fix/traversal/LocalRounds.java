package dev.gq.fix.traversal;

import dev.gq.fix.checkpoint.Journal;
import dev.gq.fix.loop.Frontiers;
import dev.gq.fix.loop.Loop;
import dev.gq.fix.plan.RoundBudget;
import dev.gq.physical.adjacency.Adjacency;
import dev.gq.physical.spark.Stage;
import it.unimi.dsi.fastutil.booleans.BooleanArrays;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.LongArrays;
import org.jspecify.annotations.Nullable;

/** Spreads the changed values along the edges, round by round, until none changes. */
final class LocalRounds {
  /** Marking pays only where it spares many offers. */
  private static final int EDGES_PER_MARK = 8;

  private final Adjacency graph;
  private final NodeValues values;
  private final @Nullable ValueRule rule;
  private final @Nullable RoundBudget budget;
  private final Frontiers frontiers;
  private final Journal journal;

  /** The nodes that the present round spreads, and what they had when it began. */
  private final IntArrayList frontier = new IntArrayList();

  private long[] codes = {};
  private boolean[] nulls = {};

  LocalRounds(
      Adjacency graph,
      NodeValues values,
      @Nullable ValueRule rule,
      @Nullable RoundBudget budget,
      Frontiers frontiers,
      Journal journal) {
    this.graph = graph;
    this.values = values;
    this.rule = rule;
    this.budget = budget;
    this.frontiers = frontiers;
    this.journal = journal;
  }

  /** A round reads only the values that the round before left, as the budget's verdict needs. */
  void iterate(int source) {
    long first = journal.lastRound(source).map(values::restore).orElse(0L);
    for (long round = first; !Loop.isFixed(round, values.queue.size(), budget); round++) {
      Stage.stopIfKilled();
      if (round > first && journal.isRoundDue()) {
        journal.save(source, new Journal.Round(round, values.state()));
      }
      frontiers.add(round, values.queue.size());
      takeFrontier();
      if (offersOneValueOften()) {
        spreadAlike();
      } else {
        spreadEach();
      }
    }
  }

  private void takeFrontier() {
    values.marks.order(values.queue);
    frontier.clear();
    frontier.addAll(values.queue);
    values.queue.clear();
    codes = LongArrays.grow(codes, frontier.size(), 0);
    nulls = BooleanArrays.grow(nulls, frontier.size(), 0);
    for (int at = 0; at < frontier.size(); at++) {
      int node = frontier.getInt(at);
      values.dequeue(node);
      nulls[at] = values.isNull(node);
      codes[at] = nulls[at] ? 0 : values.best[node];
    }
  }

  /** As the wide rounds of a breadth-first search do. */
  private boolean offersOneValueOften() {
    if (rule != null && rule.readsWeights()) {
      return false;
    }
    long edges = 0;
    for (int at = 0; at < frontier.size(); at++) {
      if (codes[at] != codes[0] || nulls[at] != nulls[0]) {
        return false;
      }
      edges += graph.degree(frontier.getInt(at));
    }
    return values.marks.paysFor(edges / EDGES_PER_MARK);
  }

  /** Marks the targets without a test, and then makes one offer to each. */
  private void spreadAlike() {
    for (int at = 0; at < frontier.size(); at++) {
      markTargets(frontier.getInt(at));
    }
    values.marks.moveTo(frontier);
    offerAlike(frontier.elements(), 0, frontier.size(), codes[0], nulls[0]);
  }

  private void markTargets(int node) {
    values.marks.mark(graph.targets(node), graph.start(node), graph.end(node));
  }

  private void spreadEach() {
    for (int at = 0; at < frontier.size(); at++) {
      spread(frontier.getInt(at), codes[at], nulls[at]);
    }
  }

  private void spread(int node, long code, boolean isNull) {
    int from = graph.start(node);
    int to = graph.end(node);
    if (from == to) {
      return;
    }
    if (rule != null && !isNull && rule.readsWeights()) {
      spreadWeighted(rule, node, rule.scaled(code));
    } else {
      offerAlike(graph.targets(node), from, to, code, isNull);
    }
  }

  /** There must be an edge, since a value may overflow only if one is followed. */
  private void offerAlike(int[] targets, int from, int to, long code, boolean isNull) {
    if (rule == null || isNull) {
      values.offerAllNull(targets, from, to);
    } else {
      values.offerAll(targets, from, to, rule.advance(code));
    }
  }

  private void spreadWeighted(ValueRule rule, int node, long scaled) {
    int[] targets = graph.targets(node);
    long[] weights = graph.values(node);
    for (int edge = graph.start(node), end = graph.end(node); edge < end; edge++) {
      if (graph.isNull(node, edge)) {
        values.offerNull(targets[edge]);
      } else {
        values.offer(targets[edge], rule.plus(scaled, weights[edge]));
      }
    }
  }
}
