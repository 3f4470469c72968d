package dev.gq.fix.algorithm;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.Arrays;

/**
 * A priority queue of nodes in which no code is added that is below the last one taken. An entry's
 * bucket is the highest bit in which it differs from that one.
 */
final class RadixHeap {
  private static final int KEPT_CAPACITY = 1 << 14;

  private final LongArrayList[] codes = new LongArrayList[Long.SIZE + 1];
  private final IntArrayList[] nodes = new IntArrayList[Long.SIZE + 1];
  private long last = Long.MIN_VALUE;
  private int size;

  RadixHeap() {
    Arrays.setAll(codes, bucket -> new LongArrayList());
    Arrays.setAll(nodes, bucket -> new IntArrayList());
  }

  int size() {
    return size;
  }

  /** The code of the node that was taken last. */
  long last() {
    return last;
  }

  void add(long code, int node) {
    size++;
    place(code, node);
  }

  /** Removes a node with the least code. */
  int take() {
    if (nodes[0].isEmpty()) {
      refill();
    }
    size--;
    codes[0].popLong();
    return nodes[0].popInt();
  }

  private void refill() {
    int bucket = 1;
    while (nodes[bucket].isEmpty()) {
      bucket++;
    }
    long[] held = codes[bucket].elements();
    int count = codes[bucket].size();
    last = Long.MAX_VALUE;
    for (int i = 0; i < count; i++) {
      last = Math.min(last, held[i]);
    }
    for (int i = 0; i < count; i++) {
      place(held[i], nodes[bucket].getInt(i));
    }
    codes[bucket].clear();
    nodes[bucket].clear();
    // Otherwise each bucket would keep room for the most that ever passed through it.
    codes[bucket].trim(KEPT_CAPACITY);
    nodes[bucket].trim(KEPT_CAPACITY);
  }

  private void place(long code, int node) {
    int bucket = Long.SIZE - Long.numberOfLeadingZeros(code ^ last);
    codes[bucket].add(code);
    nodes[bucket].add(node);
  }
}
