package dev.gq.fix.traversal;

import dev.gq.physical.adjacency.Adjacency;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;

/**
 * The nodes that wait to be spread, in piles by their codes. Only the best pile is ever split, and
 * only until it is small enough to be taken, so large batches cost next to no ordering.
 */
final class Piles {
  private static final int SAMPLES = 15;

  /** Piles that this many splits have not made small are taken as they are. */
  private static final int MOST_PILES = Byte.MAX_VALUE;

  private final Adjacency graph;
  private final long[] codes;

  /** A node's pile, or 0. It may still be listed in others. The best pile is the last. */
  private final byte[] places;

  private final IntArrayList[] piles = new IntArrayList[MOST_PILES + 1];

  /** No code in a pile is above its ceiling. */
  private final long[] ceilings = new long[MOST_PILES + 1];

  private final long[] samples = new long[SAMPLES];
  private int last = 1;

  Piles(Adjacency graph, long[] codes) {
    this.graph = graph;
    this.codes = codes;
    places = new byte[codes.length];
    Arrays.setAll(piles, place -> new IntArrayList());
    ceilings[last] = Long.MAX_VALUE;
  }

  /** Call it whenever the node's code has become better. */
  void add(int node) {
    int place = last;
    while (codes[node] > ceilings[place]) {
      place--;
    }
    if (places[node] != place) {
      places[node] = (byte) place;
      piles[place].add(node);
    }
  }

  /**
   * Moves the best nodes into the batch: as many as have that many edges, or else all with the
   * least code. False if no node waits.
   */
  boolean take(long edges, IntArrayList batch) {
    batch.clear();
    while (batch.isEmpty()) {
      if (!piles[last].isEmpty()) {
        narrow(edges);
        moveLast(batch);
      } else if (last > 1) {
        last--;
      } else {
        return false;
      }
    }
    return true;
  }

  private void narrow(long edges) {
    for (int fitting = fitting(edges);
        fitting < piles[last].size() && last < MOST_PILES;
        fitting = fitting(edges)) {
      long pivot = pivot((double) fitting / piles[last].size());
      boolean hasBetter = pivot > Long.MIN_VALUE && split(pivot - 1);
      // Otherwise the pivot is the least code, unless its node had left the pile.
      if (!hasBetter && split(pivot)) {
        return;
      }
    }
  }

  /** How many of the best pile's first nodes have that many edges. */
  private int fitting(long edges) {
    int[] nodes = piles[last].elements();
    int size = piles[last].size();
    int count = 0;
    for (long left = edges; count < size && (left -= graph.degree(nodes[count])) >= 0; ) {
      count++;
    }
    return count;
  }

  /** A code that about this share of the best pile is below, but at least an eighth. */
  private long pivot(double share) {
    IntArrayList pile = piles[last];
    for (int sample = 0; sample < SAMPLES; sample++) {
      samples[sample] = codes[pile.getInt((int) ((long) sample * pile.size() / SAMPLES))];
    }
    Arrays.sort(samples);
    return samples[Math.max(1, (int) (share * SAMPLES * 3 / 4))];
  }

  /** Makes a new pile of the best one's nodes up to a code, unless there are none. */
  private boolean split(long ceiling) {
    int[] nodes = piles[last].elements();
    IntArrayList better = piles[last + 1];
    int kept = 0;
    for (int at = 0, size = piles[last].size(); at < size; at++) {
      int node = nodes[at];
      if (places[node] != last) {
        continue;
      }
      if (codes[node] <= ceiling) {
        places[node]++;
        better.add(node);
      } else {
        nodes[kept++] = node;
      }
    }
    piles[last].size(kept);
    if (better.isEmpty()) {
      return false;
    }
    ceilings[++last] = ceiling;
    return true;
  }

  private void moveLast(IntArrayList batch) {
    IntArrayList pile = piles[last];
    for (int at = 0; at < pile.size(); at++) {
      int node = pile.getInt(at);
      if (places[node] == last) {
        places[node] = 0;
        batch.add(node);
      }
    }
    pile.clear();
  }
}
