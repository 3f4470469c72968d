package dev.gq.fix.block;

import dev.gq.physical.spark.Iterators;
import dev.gq.physical.spark.RowPacks;
import dev.gq.physical.spark.Stage;
import java.io.Serializable;
import java.util.List;

/** The sizes of one partition of an input, and of the executor that read it. */
public final class Census implements Serializable {
  private static final long serialVersionUID = 1;

  public long rows;
  public long runs;
  public long bytes;
  public long digest;
  public int bound;
  public long heap = Long.MAX_VALUE;
  public int processors = 1;

  /** Counts one pack of rows. */
  public interface Counter<T> extends Serializable {
    void count(T pack, boolean withDigest, Census census);
  }

  public static void countBlock(Block block, boolean withDigest, Census census) {
    census.rows += block.size();
    census.runs += block.keys.length;
    census.bytes += block.unfoldedSize();
    census.digest += withDigest ? block.digest() : 0;
    census.bound = Math.max(census.bound, block.bound());
  }

  public static void countRows(long[] pack, boolean withDigest, Census census) {
    census.bytes += 8L * pack.length;
    census.rows += RowPacks.count(pack);
    if (withDigest) {
      RowPacks.words(pack).forEachRemaining(words -> census.digest += Words.hash(words));
    }
  }

  /** One summary for each partition. */
  public static <T> Stage<Census> of(Stage<T> packs, Counter<T> counter, boolean withDigest) {
    return Stage.aligned(
        List.of(packs),
        task -> {
          Census census = new Census();
          task.read(packs).forEachRemaining(pack -> counter.count(pack, withDigest, census));
          census.heap = Runtime.getRuntime().maxMemory();
          census.processors = Runtime.getRuntime().availableProcessors();
          return Iterators.of(census);
        });
  }

  public static Census total(List<Census> summaries) {
    Census total = new Census();
    for (Census summary : summaries) {
      total.rows += summary.rows;
      total.runs += summary.runs;
      total.bytes += summary.bytes;
      total.digest += summary.digest;
      total.bound = Math.max(total.bound, summary.bound);
      total.heap = Math.min(total.heap, summary.heap);
      total.processors = Math.max(total.processors, summary.processors);
    }
    return total;
  }
}
