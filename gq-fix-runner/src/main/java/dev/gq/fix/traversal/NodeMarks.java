package dev.gq.fix.traversal;

import it.unimi.dsi.fastutil.ints.IntArrayList;

/** A bit for each node, by which many nodes are put in order, or freed of repeats. */
final class NodeMarks {
  private final long[] words;

  NodeMarks(int bound) {
    words = new long[bound / Long.SIZE + 1];
  }

  /** Whether so many marks are worth a pass over all. */
  boolean paysFor(long marks) {
    return marks > words.length / 4;
  }

  void mark(int[] nodes, int from, int to) {
    for (int at = from; at < to; at++) {
      words[nodes[at] >>> 6] |= 1L << nodes[at];
    }
  }

  /** Makes the list hold the marked nodes, ascending, and clears their marks. */
  void moveTo(IntArrayList list) {
    list.clear();
    for (int word = 0; word < words.length; word++) {
      if (words[word] != 0) {
        move(word, list);
      }
    }
  }

  private void move(int word, IntArrayList list) {
    for (long bits = words[word]; bits != 0; bits &= bits - 1) {
      list.add(word * Long.SIZE + Long.numberOfTrailingZeros(bits));
    }
    words[word] = 0;
  }

  /**
   * If the list is long, sorts it and drops repeats, so that it goes through memory in sequence.
   */
  void order(IntArrayList list) {
    if (paysFor(list.size())) {
      mark(list.elements(), 0, list.size());
      moveTo(list);
    }
  }
}
