package dev.gq.fix.traversal;

import dev.gq.fix.block.Block;
import dev.gq.fix.block.Outbox;
import dev.gq.fix.block.Words;
import dev.gq.physical.spark.Iterators;
import dev.gq.physical.spark.Stage;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.rdd.RDD;

/**
 * Replaces each task's edges, as they are read, with an edge from each node to the least one that
 * they connect it to. The components stay the same, and there are fewer edges than nodes.
 */
public final class Contraction {
  /** Edges with a greater end pass through, so that a task's time and memory stay bounded. */
  private static final int MOST_NODES = 1 << 24;

  private static final int HEAP_BYTES_PER_NODE_AND_CORE = 64;

  private Contraction() {}

  /** With {@code bothWays}, each edge of the result also comes reversed. */
  public static Stage<Block> of(RDD<Block> edges, boolean bothWays) {
    return Stage.aligned(
        List.of(edges),
        task -> {
          Iterator<Block> links = contract(task.read(edges), limit());
          return bothWays
              ? Iterators.flatMap(links, block -> List.of(block, block.reversed()).iterator())
              : links;
        });
  }

  /** Contracts the blocks whose nodes are all below {@code limit}. */
  public static Iterator<Block> contract(Iterator<Block> edges, int limit) {
    DisjointSets sets = new DisjointSets(0);
    Iterator<Block> passed =
        Iterators.flatMap(
            edges,
            block -> {
              int bound = block.bound();
              if (bound > limit) {
                return Iterators.of(block.unfolded());
              }
              sets.grow(bound);
              sets.uniteEnds(block);
              return Collections.emptyIterator();
            });
    return Iterators.concat(passed, () -> links(sets));
  }

  private static Iterator<Block> links(DisjointSets sets) {
    return Outbox.rows(
        sets.bound(),
        (out, node) -> {
          int root = sets.root(node);
          if (root != node) {
            out.to(0, Words.NONE).node(node).target(root);
          }
        });
  }

  private static int limit() {
    Runtime executor = Runtime.getRuntime();
    long share = executor.maxMemory() / executor.availableProcessors();
    return (int) Math.min(MOST_NODES, share / HEAP_BYTES_PER_NODE_AND_CORE);
  }
}
