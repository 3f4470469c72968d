package dev.gq.fix.block;

import dev.gq.physical.spark.Iterators;
import dev.gq.physical.spark.ScalaInterop;
import dev.gq.physical.spark.Stage;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.UnionExec;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/**
 * How the columns of an input map to a {@link Block}: the keys, then up to two nodes, then the
 * payload.
 *
 * @param payload nothing; one scalar, for the value; one string, for the extra; or several scalars,
 *     for the extra's words
 */
public record Layout(List<DataType> keys, int nodes, List<DataType> payload)
    implements Input<Block>, Serializable {
  public Layout(List<DataType> keys, int nodes, DataType... payload) {
    this(keys, nodes, List.of(payload));
  }

  /** Packs the rows, without those that have a null node. */
  @Override
  public Stage<Block> packs(SparkPlan child) {
    Stage<Block> blocks = folded(child);
    return nodes == 2 ? unfolded(blocks) : blocks;
  }

  /** The same, but the blocks of edges may be {@linkplain Block folded}. */
  public Stage<Block> folded(SparkPlan child) {
    if (child instanceof UnionExec union) {
      RDD<Block> arms =
          Stage.union(
              child.session().sparkContext(),
              ScalaInterop.list(union.children()).stream().map(this::folded).toList());
      return Stage.aligned(List.of(arms), task -> task.read(arms));
    }
    return ColumnarScan.of(child, this).map(ColumnarScan::blocks).orElseGet(() -> fromRows(child));
  }

  public static Stage<Block> unfolded(RDD<Block> blocks) {
    return Stage.aligned(
        List.of(blocks), task -> Iterators.map(task.read(blocks), Block::unfolded));
  }

  /** A node's key as blocks hold it. */
  static int node(long key) {
    if (key < 0 || key >= Block.NODE_LIMIT) {
      throw new IllegalArgumentException(
          "A traversal takes node keys from 0 to " + (Block.NODE_LIMIT - 1) + ", got " + key);
    }
    return (int) key;
  }

  private Stage<Block> fromRows(SparkPlan child) {
    RDD<InternalRow> rows = child.execute();
    return Stage.aligned(List.of(rows), task -> pack(task.scan(rows)));
  }

  private Iterator<Block> pack(scala.collection.Iterator<InternalRow> rows) {
    Packer packer = new Packer(this);
    return Iterators.generate(rows::hasNext, () -> packer.next(rows));
  }

  private static final class Packer {
    private final BlockBuilder block = new BlockBuilder();
    private final @Nullable UnsafeProjection keys;
    private final int node;
    private final int nodes;
    private final int payload;
    private final boolean labelled;
    private final Scalar[] scalars;

    Packer(Layout layout) {
      keys = layout.keys().isEmpty() ? null : Words.projection(layout.keys());
      node = layout.keys().size();
      nodes = layout.nodes();
      payload = node + nodes;
      labelled = layout.payload().contains(DataTypes.StringType);
      scalars =
          layout.payload().stream()
              .flatMap(type -> Scalar.of(type).stream())
              .toArray(Scalar[]::new);
    }

    Block next(scala.collection.Iterator<InternalRow> rows) {
      while (block.weight() < BlockBuilder.ROWS && rows.hasNext()) {
        InternalRow row = rows.next();
        if (nodes == 0 || !(row.isNullAt(node) || row.isNullAt(payload - 1))) {
          add(row);
        }
      }
      return block.build();
    }

    private void add(InternalRow row) {
      if (keys != null) {
        block.key(Words.of(keys.apply(row)));
      }
      block.node(nodes == 0 ? 0 : node(row.getLong(node)));
      if (nodes == 2) {
        block.target(node(row.getLong(node + 1)));
      }
      if (scalars.length == 1) {
        boolean isNull = row.isNullAt(payload);
        block.markNull(isNull).value(isNull ? 0 : scalars[0].read(row, payload));
      } else if (labelled) {
        boolean isNull = row.isNullAt(payload);
        block.markNull(isNull).extra(isNull ? Words.NONE : Words.label(row.getUTF8String(payload)));
      } else if (scalars.length > 1) {
        long[] words = new long[scalars.length];
        Arrays.setAll(words, i -> scalars[i].read(row, payload + i));
        block.extra(words);
      }
    }
  }
}
