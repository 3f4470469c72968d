package dev.gq.fix.block;

import dev.gq.physical.adjacency.ArrayAdjacency;
import dev.gq.physical.spark.Iterators;
import java.io.Serializable;
import java.util.Iterator;

/**
 * Spreads nodes over {@code 2^shift} partitions, and numbers them densely in each. The low bits are
 * scrambled by the high ones, so that no pattern in the keys can crowd one partition.
 */
public record Placement(int shift) implements Serializable {
  public static final Placement WHOLE = new Placement(0);

  public static Placement over(int partitions) {
    return new Placement(32 - Integer.numberOfLeadingZeros(partitions - 1));
  }

  public int partitions() {
    return 1 << shift;
  }

  public int partition(int node) {
    return (node + scramble(node >>> shift)) & (partitions() - 1);
  }

  public int local(int node) {
    return node >>> shift;
  }

  public int node(int partition, int local) {
    return local << shift | ((partition - scramble(local)) & (partitions() - 1));
  }

  /** The positions of the nodes, by partition. Fills in where those of each partition end. */
  int[] sort(int[] nodes, int[] ends) {
    // Edges come in runs of one source, so the work is done once for each run.
    int[] runEnds = new int[nodes.length];
    int runs = 0;
    for (int row = 1; row < nodes.length; row++) {
      runEnds[runs] = row;
      runs += nodes[row] == nodes[row - 1] ? 0 : 1;
    }
    runEnds[runs++] = nodes.length;
    for (int run = 0, start = 0; run < runs; start = runEnds[run++]) {
      ends[partition(nodes[start])] += runEnds[run] - start;
    }
    for (int partition = 0, start = 0; partition < ends.length; partition++) {
      int size = ends[partition];
      ends[partition] = start;
      start += size;
    }
    int[] rows = new int[nodes.length];
    for (int run = 0, row = 0; run < runs; run++) {
      int partition = partition(nodes[row]);
      int next = ends[partition];
      while (row < runEnds[run]) {
        rows[next++] = row++;
      }
      ends[partition] = next;
    }
    return rows;
  }

  /** Local numbers are below this, if nodes are below {@code bound}. */
  public int localBound(int bound) {
    return bound == 0 ? 0 : local(bound - 1) + 1;
  }

  /** The edges of one partition, from local numbers to nodes. */
  public ArrayAdjacency adjacency(Iterator<Block> edges, int bound) {
    Iterator<ArrayAdjacency.Batch> batches =
        Iterators.map(
            edges, it -> new ArrayAdjacency.Batch(it.nodes, it.targets, it.values, it.nulls));
    return ArrayAdjacency.of(Iterators.toList(batches), shift, localBound(bound));
  }

  private static int scramble(int local) {
    return (local * 0x9E3779B9) >>> 12;
  }
}
