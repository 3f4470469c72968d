package dev.gq.physical.lookup;

import java.util.Arrays;

/** Makes one page of neighbour lists from edges in any order. */
final class ListsBuilder {
  private static final long[] NO_EDGES = {};
  private static final NeighborLists.Page EMPTY =
      new NeighborLists.Page(new int[Pages.SIZE + 1], new int[0], NO_EDGES);

  private final boolean withEdges;
  private short[] slots = {};
  private int[] targets = {};
  private long[] edges = NO_EDGES;
  private int size;

  ListsBuilder(boolean withEdges) {
    this.withEdges = withEdges;
  }

  void add(int slot, int target, long edge) {
    if (size == slots.length) {
      resize(size + size / 2 + 64);
    }
    slots[size] = (short) slot;
    targets[size] = target;
    if (withEdges) {
      edges[size] = edge;
    }
    size++;
  }

  private void resize(int capacity) {
    slots = Arrays.copyOf(slots, capacity);
    targets = Arrays.copyOf(targets, capacity);
    edges = withEdges ? Arrays.copyOf(edges, capacity) : NO_EDGES;
  }

  /** Also lets go of what was added. */
  NeighborLists.Page build() {
    if (size == 0) {
      return EMPTY;
    }
    int[] offsets = new int[Pages.SIZE + 1];
    for (int i = 0; i < size; i++) {
      offsets[slots[i] + 1]++;
    }
    for (int slot = 0; slot < Pages.SIZE; slot++) {
      offsets[slot + 1] += offsets[slot];
    }
    NeighborLists.Page page = isInOrder() ? asAdded(offsets) : sorted(offsets);
    size = 0;
    resize(0);
    return page;
  }

  /** As the entries of one stored run are, unless a repeat has to go. */
  private boolean isInOrder() {
    long least = withEdges ? 0 : 1;
    for (int i = 1; i < size; i++) {
      if (((long) (slots[i] - slots[i - 1]) << Integer.SIZE) + targets[i] - targets[i - 1]
          < least) {
        return false;
      }
    }
    return true;
  }

  private NeighborLists.Page asAdded(int[] offsets) {
    return new NeighborLists.Page(
        offsets, Arrays.copyOf(targets, size), withEdges ? Arrays.copyOf(edges, size) : NO_EDGES);
  }

  private NeighborLists.Page sorted(int[] offsets) {
    // Each entry is a target above the place where its edge was added.
    long[] entries = new long[size];
    int[] ends = offsets.clone();
    for (int i = 0; i < size; i++) {
      entries[ends[slots[i]]++] = (long) targets[i] << Integer.SIZE | i;
    }
    int[] sorted = new int[size];
    long[] sortedEdges = withEdges ? new long[size] : NO_EDGES;
    int kept = 0;
    for (int slot = 0; slot < Pages.SIZE; slot++) {
      int start = offsets[slot];
      offsets[slot] = kept;
      sort(entries, start, ends[slot]);
      for (int i = start; i < ends[slot]; i++) {
        int target = (int) (entries[i] >>> Integer.SIZE);
        if (withEdges) {
          sortedEdges[kept] = edges[(int) entries[i]];
        } else if (i > start && target == sorted[kept - 1]) {
          continue;
        }
        sorted[kept++] = target;
      }
    }
    offsets[Pages.SIZE] = kept;
    return new NeighborLists.Page(
        offsets, kept == sorted.length ? sorted : Arrays.copyOf(sorted, kept), sortedEdges);
  }

  /** Stored lists come sorted, so a list is mostly one run, or one for each direction. */
  private static void sort(long[] entries, int start, int end) {
    int middle = endOfRun(entries, start, end);
    if (middle == end) {
      return;
    } else if (endOfRun(entries, middle, end) < end) {
      Arrays.sort(entries, start, end);
      return;
    }
    long[] first = Arrays.copyOfRange(entries, start, middle);
    int second = middle;
    for (int taken = 0, into = start; taken < first.length; into++) {
      entries[into] =
          (second < end && entries[second] < first[taken]) ? entries[second++] : first[taken++];
    }
  }

  private static int endOfRun(long[] entries, int start, int end) {
    int next = Math.min(start + 1, end);
    while (next < end && entries[next - 1] < entries[next]) {
      next++;
    }
    return next;
  }
}
