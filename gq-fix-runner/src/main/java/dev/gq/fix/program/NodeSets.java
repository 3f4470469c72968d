package dev.gq.fix.program;

import dev.gq.fix.block.Block;
import dev.gq.physical.spark.Iterators;
import dev.gq.physical.spark.Jobs;
import dev.gq.physical.spark.Stage;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.rdd.RDD;

/** Sets of nodes as bits, which are small enough to give to every executor. */
public final class NodeSets {
  private NodeSets() {}

  public static BitSet of(Iterator<Block> rows) {
    BitSet nodes = new BitSet();
    while (rows.hasNext()) {
      for (int node : rows.next().nodes) {
        nodes.set(node);
      }
    }
    return nodes;
  }

  /** The nodes of all partitions. */
  public static BitSet gather(Stage<Block> rows) {
    long[] words = Jobs.gather(rows, task -> of(task.read(rows)).toLongArray());
    return BitSet.valueOf(words);
  }

  public static BitSet all(int bound) {
    BitSet nodes = new BitSet(bound);
    nodes.set(0, bound);
    return nodes;
  }

  /** The edges, which have no keys, from one of the sources to one of the targets. */
  public static RDD<Block> between(
      RDD<Block> edges, Broadcast<long[]> sources, Broadcast<long[]> targets, int bound) {
    return Stage.aligned(
        List.of(edges),
        task ->
            between(
                task.read(edges),
                BitSet.valueOf(sources.value()),
                BitSet.valueOf(targets.value()),
                bound));
  }

  /** Likewise inside a task. */
  public static Iterator<Block> between(
      Iterator<Block> edges, BitSet sources, BitSet targets, int bound) {
    if (sources.nextClearBit(0) >= bound && targets.nextClearBit(0) >= bound) {
      return edges;
    }
    long[] from = Arrays.copyOf(sources.toLongArray(), bound / Long.SIZE + 1);
    long[] to = Arrays.copyOf(targets.toLongArray(), from.length);
    return Iterators.map(edges, block -> between(block.unfolded(), from, to));
  }

  private static Block between(Block edges, long[] sources, long[] targets) {
    int[] kept = new int[edges.size()];
    int count = 0;
    for (int row = 0; row < kept.length; row++) {
      kept[count] = row;
      count += bit(sources, edges.nodes[row]) & bit(targets, edges.targets[row]);
    }
    return edges.select(kept, 0, count);
  }

  private static int bit(long[] words, int node) {
    return (int) (words[node >>> 6] >>> node) & 1;
  }
}
