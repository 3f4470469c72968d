package dev.gq.fix.traversal;

import dev.gq.fix.loop.Frontiers;
import dev.gq.physical.adjacency.Adjacency;
import dev.gq.physical.spark.Stage;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;

/**
 * Dijkstra's algorithm, which follows each edge once where rounds may follow it many times. It
 * gives up unless it can tell that the rounds would end with the same values, within their budget
 * and without an overflow. After that it must not be used again.
 */
final class BestFirst {
  private static final int BATCHES_BETWEEN_CHECKS = 1 << 8;

  /** How many nodes with one code are taken together, so that the waits for their lists overlap. */
  private static final int BATCH = 16;

  private static final int EDGES_AHEAD = 64;
  private static final int WEIGHTS_PER_LINE = 8;
  private static final int MOST_OFFERS = 1024;

  private final Adjacency graph;
  private final ValueRule rule;
  private final long rounds;
  private final long[] best;

  /** One more than the length of a walk that gives the node its value. */
  private final int[] levels;

  private final RadixHeap heap = new RadixHeap();
  private final IntArrayList reached = new IntArrayList();

  /** The offers that are no worse than what their nodes had, and are yet to be taken. */
  private final int[] offeredNodes = new int[MOST_OFFERS];

  private final long[] offeredCodes = new long[MOST_OFFERS];
  private final int[] offeredLevels = new int[MOST_OFFERS];
  private int offers;

  /** The codes that the targets of some edges have so far. */
  private final long[] rivals = new long[MOST_OFFERS];

  /** The worst code that was offered, taken or not. */
  private long worst;

  /** Keeps the compiler from dropping the loads that read ahead. */
  long touched;

  /** {@code best} holds the seeds' codes, and the largest long elsewhere; a run updates it. */
  BestFirst(Adjacency graph, ValueRule rule, long rounds, long[] best) {
    this.graph = graph;
    this.rule = rule;
    this.rounds = rounds;
    this.best = best;
    levels = new int[best.length];
  }

  /** The nodes that the last run gave a code. */
  IntList reached() {
    return reached;
  }

  /** Returns false if it gives up. */
  boolean run(IntList seeds, Frontiers frontiers) {

    reached.clear();
    heap.rewind();
    long least = Long.MAX_VALUE;
    worst = Long.MIN_VALUE;
    for (int i = 0; i < seeds.size(); i++) {
      int seed = seeds.getInt(i);
      least = Math.min(least, best[seed]);
      worst = Math.max(worst, best[seed]);
      improve(seed, best[seed], 1);
    }
    for (int taken = 0; heap.size() > 0; taken++) {
      if (taken % BATCHES_BETWEEN_CHECKS == 0) {
        Stage.stopIfKilled();
      }
      for (int next = settle(); next < reached.size(); next++) {
        if (heap.size() > 2L * best.length || !spread(reached.getInt(next))) {
          return false;
        }
      }
      takeOffers();
    }
    return accept(least, frontiers);
  }

  /** Adds some nodes whose codes are final to those reached, and tells where they begin. */
  private int settle() {
    int first = reached.size();
    do {
      int node = heap.take();
      if (heap.last() == best[node]) {
        reached.add(node);
      }
    } while (heap.isTied() && reached.size() - first < BATCH);
    readAhead(first);
    return first;
  }

  /** The lists lie anywhere in memory, and most are too short for the processor to read ahead. */
  private void readAhead(int first) {
    long sum = 0;
    for (int at = first; at < reached.size(); at++) {
      sum += (long) graph.start(reached.getInt(at)) + levels[reached.getInt(at)];
    }
    for (int at = first; at < reached.size(); at++) {
      int node = reached.getInt(at);
      int[] targets = graph.targets(node);
      long[] weights = graph.values(node);
      int start = graph.start(node);
      int count = Math.min(graph.degree(node), EDGES_AHEAD);
      for (int edge = 0; edge < count; edge += WEIGHTS_PER_LINE) {
        sum += targets[start + edge] + weights[start + edge];
      }
    }
    touched += sum;
  }

  /** False if an edge makes a value better, or is out of range. */
  private boolean spread(int node) {
    for (int edge = graph.start(node), end = graph.end(node); edge < end; ) {
      if (offers == MOST_OFFERS) {
        takeOffers();
      }
      int count = Math.min(end - edge, MOST_OFFERS - offers);
      if (!offer(node, edge, edge + count)) {
        return false;
      }
      edge += count;
    }
    return true;
  }

  /** No branch depends on a target's code, so the waits for those overlap. */
  private boolean offer(int node, int from, int to) {
    int[] targets = graph.targets(node);
    long[] weights = graph.values(node);
    long code = best[node];
    long held = rule.decode(code);
    int level = levels[node] + 1;
    // Stores at places that depend on these loads would keep them from overlapping.
    for (int edge = from; edge < to; edge++) {
      rivals[edge - from] = best[targets[edge]];
    }
    int count = offers;
    for (int edge = from; edge < to; edge++) {
      // A sum that wraps around, or is infinite, fails one of the two tests of the range.
      long next = rule.uncheckedPlus(held, weights[edge]);
      if (next < code) {
        return false;
      }
      if (next > worst) {
        worst = next;
      }
      offeredNodes[count] = targets[edge];
      offeredCodes[count] = next;
      offeredLevels[count] = level;
      // Halves cannot overflow, and let through at most one code too many.
      count += (int) (~((rivals[edge - from] >> 1) - (next >> 1)) >>> 63);
    }
    offers = count;
    return true;
  }

  private void takeOffers() {
    for (int offer = 0; offer < offers; offer++) {
      int node = offeredNodes[offer];
      if (offeredCodes[offer] < best[node]) {
        improve(node, offeredCodes[offer], offeredLevels[offer]);
      } else if (offeredCodes[offer] == best[node]) {
        levels[node] = Math.min(levels[node], offeredLevels[offer]);
      }
    }
    offers = 0;
  }

  private void improve(int node, long code, int level) {

    levels[node] = level;
    best[node] = code;
    heap.add(code, node);
  }

  /** Round {@code n} has seen every walk of {@code n} edges, so none after the longest changes. */
  private boolean accept(long least, Frontiers frontiers) {
    int[] sizes = new int[reached.size() + 1];
    int longest = 0;
    for (int i = 0; i < reached.size(); i++) {
      int length = levels[reached.getInt(i)] - 1;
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
