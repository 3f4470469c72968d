package dev.gq.physical.adjacency;

import dev.gq.physical.spark.SparkInternals;
import dev.gq.physical.spark.Stage;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;

/** Compressed sparse rows on the heap. Only its builder may change it, before sharing it. */
public final class ArrayAdjacency implements Adjacency, Serializable, SparkInternals.Sized {
  private static final long serialVersionUID = 1;
  private static final int BATCH_EDGES = 1 << 15;

  /** Some edges, column by column. Values and nulls are empty where there are none. */
  @SuppressWarnings("ArrayRecordComponent") // It only carries them, and is never compared.
  public record Batch(int[] sources, int[] targets, long[] values, boolean[] nulls) {}

  /** Node {@code n} starts at {@code offsets[n]}. One more place is needed while building. */
  private final int[] offsets;

  private final int[] targets;
  private final long[] values;
  private final boolean[] nulls;

  /** Takes each degree two places on, so that filling leaves each node's start in its own place. */
  private ArrayAdjacency(int[] degrees, boolean withValues, boolean withNulls) {
    offsets = degrees;
    for (int place = 1; place < offsets.length; place++) {
      offsets[place] = Math.addExact(offsets[place], offsets[place - 1]);
    }
    targets = new int[offsets[offsets.length - 1]];
    values = new long[withValues ? targets.length : 0];
    nulls = new boolean[withNulls ? targets.length : 0];
  }

  private ArrayAdjacency(int[] offsets, int[] targets) {
    this.offsets = offsets;
    this.targets = targets;
    values = LongArrays.EMPTY_ARRAY;
    nulls = new boolean[0];
  }

  /** Lists each edge, in the order given, under {@code source >>> shift}, which is below nodes. */
  public static ArrayAdjacency of(List<Batch> edges, int shift, int nodes) {
    int[] degrees = new int[nodes + 2];
    boolean areInOrder = countInOrder(edges, shift, degrees);
    if (!areInOrder) {
      Arrays.fill(degrees, 0);
      edges.forEach(batch -> count(batch.sources(), shift, degrees));
    }
    ArrayAdjacency lists =
        new ArrayAdjacency(
            degrees,
            edges.stream().anyMatch(batch -> batch.values().length > 0),
            edges.stream().anyMatch(batch -> batch.nulls().length > 0));
    if (areInOrder) {
      lists.copy(edges);
    } else {
      edges.forEach(batch -> lists.fill(batch, shift));
    }
    return lists;
  }

  /** Lists each target, in the order given, under its source, which is below nodes. */
  public static ArrayAdjacency ofPairs(int[] sources, int[] targets, int nodes) {
    Batch edges = new Batch(sources, targets, LongArrays.EMPTY_ARRAY, new boolean[0]);
    return of(List.of(edges), 0, nodes);
  }

  @Override
  public int start(int node) {
    return offsets[node];
  }

  @Override
  public int end(int node) {
    return offsets[node + 1];
  }

  @Override
  public int[] targets(int node) {
    return targets;
  }

  @Override
  public long[] values(int node) {
    return values;
  }

  @Override
  public boolean hasNulls() {
    return nulls.length > 0;
  }

  @Override
  public boolean isNull(int node, int position) {
    return nulls.length > 0 && nulls[position];
  }

  public int edges() {
    return offsets[nodes()];
  }

  /** The same edges the other way, in sorted lists. Targets are below nodes, and no value null. */
  public ArrayAdjacency transposed(int nodes) {
    int[] degrees = new int[nodes + 2];
    for (int edge = 0, edges = edges(); edge < edges; edge++) {
      degrees[targets[edge] + 2]++;
    }
    ArrayAdjacency lists = new ArrayAdjacency(degrees, values.length > 0, false);
    for (int first = 0, end; first < nodes(); first = end) {
      end = first + 1;
      while (end < nodes() && end(end) - start(first) <= BATCH_EDGES) {
        end++;
      }
      lists.fill(reversed(first, end), 0);
    }
    return lists;
  }

  private Batch reversed(int firstNode, int endNode) {
    int from = start(firstNode);
    int to = start(endNode);
    int[] sources = new int[to - from];
    for (int node = firstNode; node < endNode; node++) {
      Arrays.fill(sources, start(node) - from, end(node) - from, node);
    }
    return new Batch(
        Arrays.copyOfRange(targets, from, to),
        sources,
        values.length > 0 ? Arrays.copyOfRange(values, from, to) : values,
        new boolean[0]);
  }

  /** Orders each list by target and then value. No value may be null. */
  public void sort() {
    for (int node = 0; node < nodes(); node++) {
      it.unimi.dsi.fastutil.Arrays.quickSort(start(node), end(node), this::compare, this::swap);
    }
  }

  /** Sorts each list, and keeps one of its edges to each target. They must have no values. */
  public ArrayAdjacency removeRepeats() {
    int kept = 0;
    for (int node = 0; node < nodes(); node++) {
      int from = start(node);
      int to = end(node);
      if (!ascends(from, to)) {
        Arrays.sort(targets, from, to);
      }
      offsets[node] = kept;
      for (int edge = from, last = -1; edge < to; edge++) {
        int target = targets[edge];
        targets[kept] = target;
        kept += target == last ? 0 : 1;
        last = target;
      }
    }
    offsets[nodes()] = kept;
    return this;
  }

  /** For sorted lists, those with each target once: this one, if it has no parallel edges. */
  public ArrayAdjacency distinct() {
    ArrayAdjacency copy = new ArrayAdjacency(offsets.clone(), targets.clone()).removeRepeats();
    return copy.edges() == edges() ? this : copy;
  }

  @Override
  public long estimatedSize() {
    return 4L * offsets.length + 4L * targets.length + 8L * values.length + nulls.length;
  }

  private int nodes() {
    return offsets.length - 2;
  }

  /**
   * Counts without looking for runs, but only if the sources ascend, as those of a loaded table do.
   */
  private static boolean countInOrder(List<Batch> edges, int shift, int[] degrees) {
    int total = 0;
    int last = 0;
    for (Batch batch : edges) {
      int[] sources = batch.sources();
      for (int row = 0; row < sources.length; row++) {
        if (sources[row] < last) {
          return false;
        }
        last = sources[row];
        degrees[(last >>> shift) + 2] = total + row + 1;
      }
      total = Math.addExact(total, sources.length);
    }
    // So far a node that has edges holds where they end.
    for (int place = 2, start = 0; place < degrees.length; place++) {
      int end = Math.max(start, degrees[place]);
      degrees[place] = end - start;
      start = end;
    }
    return true;
  }

  /** Takes edges that are in the order of the lists already. */
  private void copy(List<Batch> edges) {
    System.arraycopy(offsets, 2, offsets, 1, nodes());
    int edge = 0;
    for (Batch batch : edges) {
      Stage.stopIfKilled();
      System.arraycopy(batch.targets(), 0, targets, edge, batch.sources().length);
      if (batch.values().length > 0) {
        System.arraycopy(batch.values(), 0, values, edge, batch.sources().length);
      }
      if (batch.nulls().length > 0) {
        System.arraycopy(batch.nulls(), 0, nulls, edge, batch.sources().length);
      }
      edge += batch.sources().length;
    }
  }

  private static void count(int[] sources, int shift, int[] degrees) {
    for (int source : sources) {
      degrees[(source >>> shift) + 2]++;
    }
  }

  /** One loop for all would take twice as long: each load would wait for the stores before it. */
  private void fill(Batch batch, int shift) {
    Stage.stopIfKilled();
    int[] sources = batch.sources();
    int[] positions = new int[sources.length];
    for (int row = 0; row < sources.length; row++) {
      positions[row] = offsets[(sources[row] >>> shift) + 1]++;
    }
    for (int row = 0; row < sources.length; row++) {
      targets[positions[row]] = batch.targets()[row];
    }
    for (int row = 0; row < Math.min(sources.length, batch.values().length); row++) {
      values[positions[row]] = batch.values()[row];
    }
    for (int row = 0; row < Math.min(sources.length, batch.nulls().length); row++) {
      nulls[positions[row]] = batch.nulls()[row];
    }
  }

  private boolean ascends(int from, int to) {
    int edge = from + 1;
    while (edge < to && targets[edge - 1] <= targets[edge]) {
      edge++;
    }
    return edge >= to;
  }

  private int compare(int left, int right) {
    int order = Integer.compare(targets[left], targets[right]);
    return order != 0 ? order : Long.compare(values[left], values[right]);
  }

  private void swap(int left, int right) {
    IntArrays.swap(targets, left, right);
    LongArrays.swap(values, left, right);
  }
}
