package dev.gq.fix.block;

import dev.gq.physical.adjacency.Adjacency;
import dev.gq.physical.spark.Iterators;
import dev.gq.physical.spark.Stage;
import java.util.Iterator;
import java.util.List;

/**
 * Lists that stay in the folded blocks which brought them. Only those of nodes with several
 * stretches are copied, into one more block.
 */
public final class BlockAdjacency implements Adjacency {
  private final int[][] targets;
  private final long[][] values;
  private final boolean[][] nulls;
  private final boolean hasNulls;

  /** The place of the block with the copies. */
  private final int copies;

  private final int[] blocks;

  /** For each node, its start above its end. */
  private final long[] spans;

  /** The edges of all nodes below {@code bound}, in the form that is quickest to make of them. */
  public static Adjacency of(Iterator<Block> edges, int bound) {
    List<Block> all = Iterators.toList(edges);
    long surplus = all.stream().mapToLong(it -> it.isFolded() ? it.size() : -it.size()).sum();
    return surplus > 0
        ? new BlockAdjacency(all, bound)
        : Placement.WHOLE.adjacency(Iterators.map(all.iterator(), Block::unfolded), bound);
  }

  private BlockAdjacency(List<Block> edges, int bound) {
    copies = edges.size();
    blocks = new int[bound];
    spans = new long[bound];
    targets = new int[copies + 1][];
    values = new long[copies + 1][];
    nulls = new boolean[copies + 1][];
    for (int place = 0; place < copies; place++) {
      point(edges.get(place), place);
    }
    hasNulls = edges.stream().anyMatch(block -> block.nulls.length > 0);
    int copied = makeRoom();
    targets[copies] = new int[copied];
    values[copies] = new long[edges.stream().anyMatch(it -> it.values.length > 0) ? copied : 0];
    nulls[copies] = new boolean[hasNulls ? copied : 0];
    edges.forEach(this::copy);
  }

  /** A node that turns out to need a copy keeps only its degree. */
  private void point(Block block, int place) {
    Stage.stopIfKilled();
    targets[place] = block.targets;
    values[place] = block.values;
    nulls[place] = block.nulls;
    block.forEachStretch(
        (node, from, to) -> {
          boolean isFirst = spans[node] == 0;
          blocks[node] = isFirst ? place : copies;
          spans[node] = isFirst ? span(from, to) : span(0, degree(node) + to - from);
        });
  }

  /** Gives each copy an empty span where it begins, and returns the edges of all. */
  private int makeRoom() {
    int size = 0;
    for (int node = 0; node < blocks.length; node++) {
      if (blocks[node] == copies) {
        int start = size;
        size += degree(node);
        spans[node] = span(start, start);
      }
    }
    return size;
  }

  private void copy(Block block) {
    block.forEachStretch(
        (node, from, to) -> {
          if (blocks[node] == copies) {
            System.arraycopy(block.targets, from, targets[copies], end(node), to - from);
            if (block.values.length > 0) {
              System.arraycopy(block.values, from, values[copies], end(node), to - from);
            }
            if (block.nulls.length > 0) {
              System.arraycopy(block.nulls, from, nulls[copies], end(node), to - from);
            }
            spans[node] += to - from;
          }
        });
  }

  private static long span(int start, int end) {
    return (long) start << Integer.SIZE | end;
  }

  @Override
  public int start(int node) {
    return (int) (spans[node] >>> Integer.SIZE);
  }

  @Override
  public int end(int node) {
    return (int) spans[node];
  }

  @Override
  public int[] targets(int node) {
    return targets[blocks[node]];
  }

  @Override
  public long[] values(int node) {
    return values[blocks[node]];
  }

  @Override
  public boolean hasNulls() {
    return hasNulls;
  }

  @Override
  public boolean isNull(int node, int position) {
    return hasNulls && nulls[blocks[node]].length > 0 && nulls[blocks[node]][position];
  }
}
