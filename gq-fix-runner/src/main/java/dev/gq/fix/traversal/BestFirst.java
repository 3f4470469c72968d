package dev.gq.fix.traversal;

import dev.gq.fix.loop.Frontiers;
import dev.gq.physical.adjacency.Adjacency;
import dev.gq.physical.spark.Stage;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.ints.IntList;

/**
 * Dijkstra's algorithm in batches, which follows most edges once where rounds may follow them many
 * times. A node that its own batch improves is spread again, so a batch is only as large as the
 * work that was not wasted allows. It gives up unless it can tell that the rounds would end with
 * the same values, within their budget and without an overflow. After that it must not be used
 * again.
 */
final class BestFirst {
  private static final int LEAST_BATCH_EDGES = 64;

  /** So many edges that are followed for the first time allow one to be followed again. */
  private static final int EDGES_PER_REPEAT = 3;

  private final Adjacency graph;
  private final ValueRule rule;
  private final long rounds;
  private final long[] best;
  private final NodeMarks marks;
  private final Piles waiting;

  /** The length of a walk that gives the node its value. */
  private final int[] lengths;

  private final boolean[] wasSpread;
  private final IntArrayList reached = new IntArrayList();
  private final IntArrayList batch = new IntArrayList();

  /** The nodes whose codes have changed since they were last queued, with repeats. */
  private int[] improved;

  private int improvements;

  /** How many more edges may be followed again, times {@link #EDGES_PER_REPEAT}. */
  private long credit;

  /** The worst code that was offered, taken or not. */
  private long worst;

  /** {@code best} holds the seeds' codes, and the largest long elsewhere; a run updates it. */
  BestFirst(Adjacency graph, ValueRule rule, long rounds, long[] best, NodeMarks marks) {
    this.graph = graph;
    this.rule = rule;
    this.rounds = rounds;
    this.best = best;
    this.marks = marks;
    waiting = new Piles(graph, best);
    lengths = new int[best.length];
    improved = new int[best.length];
    wasSpread = new boolean[best.length];
  }

  /** The nodes that the last run gave a code. */
  IntList reached() {
    return reached;
  }

  /** Returns false if it gives up. */
  boolean run(IntList seeds, Frontiers frontiers) {
    reached.forEach(node -> wasSpread[node] = false);
    reached.clear();
    credit = 0;
    long least = Long.MAX_VALUE;
    worst = Long.MIN_VALUE;
    for (int i = 0; i < seeds.size(); i++) {
      int seed = seeds.getInt(i);
      least = Math.min(least, best[seed]);
      worst = Math.max(worst, best[seed]);
      lengths[seed] = 0;
      waiting.add(seed);
    }
    while (waiting.take(Math.max(LEAST_BATCH_EDGES, credit / EDGES_PER_REPEAT), batch)) {
      Stage.stopIfKilled();
      if (!spreadBatch()) {
        return false;
      }
    }
    return accept(least, frontiers);
  }

  private boolean spreadBatch() {
    marks.order(batch);
    for (int at = 0; at < batch.size(); at++) {
      if (!spread(batch.getInt(at))) {
        return false;
      }
    }
    queueImproved();
    return true;
  }

  /** False if an edge makes a value better, or is out of range. */
  private boolean spread(int node) {
    count(node);
    int degree = graph.degree(node);
    if (degree > improved.length - improvements) {
      queueImproved();
      improved = IntArrays.grow(improved, degree, 0);
    }
    int start = graph.start(node);
    return offer(
        graph.targets(node),
        graph.values(node),
        start,
        start + degree,
        best[node],
        lengths[node] + 1);
  }

  /** Nearly all the time goes here. A call in the loop, as for a list that may grow, doubles it. */
  private boolean offer(int[] targets, long[] weights, int from, int to, long code, int length) {
    long held = rule.decode(code);
    long greatest = worst;
    int count = improvements;
    for (int edge = from; edge < to; edge++) {
      // A sum that wraps around, or is infinite, fails one of the two tests of the range.
      long next = rule.uncheckedPlus(held, weights[edge]);
      if (next < code) {
        return false;
      }
      if (next > greatest) {
        greatest = next;
      }
      int target = targets[edge];
      if (next < best[target]) {
        best[target] = next;
        lengths[target] = length;
        improved[count++] = target;
      }
    }
    worst = greatest;
    improvements = count;
    return true;
  }

  private void queueImproved() {
    IntArrayList nodes = IntArrayList.wrap(improved, improvements);
    marks.order(nodes);
    for (int at = 0; at < nodes.size(); at++) {
      waiting.add(nodes.getInt(at));
    }
    improvements = 0;
  }

  private void count(int node) {
    if (wasSpread[node]) {
      credit -= (long) EDGES_PER_REPEAT * graph.degree(node);
    } else {
      wasSpread[node] = true;
      reached.add(node);
      credit += graph.degree(node);
    }
  }

  /** Round {@code n} has seen every walk of {@code n} edges, so none after the longest changes. */
  private boolean accept(long least, Frontiers frontiers) {
    int[] sizes = new int[reached.size() + 1];
    int longest = 0;
    for (int i = 0; i < reached.size(); i++) {
      int length = lengths[reached.getInt(i)];
      longest = Math.max(longest, length);
      sizes[length]++;
    }
    if (longest > rounds || !rule.staysInRange(least, worst, longest + 1L)) {
      return false;
    }
    for (int length = 0; length <= longest; length++) {
      frontiers.add(length, sizes[length]);
    }
    return true;
  }
}
