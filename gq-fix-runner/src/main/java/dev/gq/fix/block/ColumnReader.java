package dev.gq.fix.block;

import dev.gq.physical.adjacency.KeyShift;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** Turns the batches of a {@link ColumnarScan} into blocks, which are folded where that pays. */
final class ColumnReader {
  private static final int LEAST_MEAN_STRETCH = 3;

  private final ColumnarScan.Columns columns;

  /** The greatest node of the batch so far. */
  private int greatest;

  private int[] stretchNodes = {};
  private int[] stretchEnds = {};

  ColumnReader(ColumnarScan.Columns columns) {
    this.columns = columns;
  }

  Block read(ColumnarBatch batch) {
    List<ColumnarScan.Column> wanted = columns.wanted();
    greatest = 0;
    Block block = columns.nodes() == 2 ? edges(batch) : Block.ofOneRun(Words.NONE, nodes(batch, 0));
    block.knownBound = block.size() == 0 ? 0 : greatest + 1;
    if (wanted.size() > columns.nodes()) {
      ColumnarScan.Column value = wanted.get(columns.nodes());
      readValues(batch.column(value.ordinal()), value, block);
    }
    return columns.dropsLoops() ? withoutLoops(block) : block;
  }

  private Block edges(ColumnarBatch batch) {
    int[] targets = nodes(batch, 1);
    int stretches =
        columns.dropsLoops()
            ? 0
            : findStretches(batch.column(columns.wanted().get(0).ordinal()), targets.length);
    if (stretches > 0) {
      return Block.ofStretches(
          Arrays.copyOf(stretchNodes, stretches), Arrays.copyOf(stretchEnds, stretches), targets);
    }
    Block block = Block.ofOneRun(Words.NONE, nodes(batch, 0));
    block.targets = targets;
    return block;
  }

  /** Returns how many there are, or 0 if they are too short. */
  private int findStretches(ColumnVector keys, int rows) {
    int most = rows / LEAST_MEAN_STRETCH;
    stretchNodes = IntArrays.grow(stretchNodes, most);
    stretchEnds = IntArrays.grow(stretchEnds, most);
    int count = 0;
    for (int row = 0; row < rows; row = stretchEnds[count++]) {
      if (count == most) {
        return 0;
      }
      stretchNodes[count] = node(shifted(keys.getLong(row)));
      stretchEnds[count] = endOfStretch(keys, row, rows);
    }
    return count;
  }

  private static int endOfStretch(ColumnVector keys, int start, int rows) {
    long key = keys.getLong(start);
    int end = start + 1;
    while (end < rows && keys.getLong(end) == key) {
      end++;
    }
    return end;
  }

  private long shifted(long source) {
    long key = source;
    for (KeyShift shift : columns.shifts().get(0)) {
      key = shift.apply(key);
    }
    return key;
  }

  private int[] nodes(ColumnarBatch batch, int end) {
    ColumnVector vector = batch.column(columns.wanted().get(end).ordinal());
    int[] nodes = new int[batch.numRows()];
    if (columns.shifts().get(end).isEmpty()) {
      for (int row = 0; row < nodes.length; row++) {
        nodes[row] = node(vector.getLong(row));
      }
      return nodes;
    }
    long[] keys = vector.getLongs(0, nodes.length);
    for (KeyShift shift : columns.shifts().get(end)) {
      shift.moveAll(keys);
    }
    Arrays.setAll(nodes, row -> node(keys[row]));
    return nodes;
  }

  private int node(long key) {
    if (key > greatest || key < 0) {
      greatest = Layout.node(key);
    }
    return (int) key;
  }

  private static void readValues(ColumnVector vector, ColumnarScan.Column column, Block block) {
    int rows = block.size();
    if (column.stored() == Scalar.LONG && !vector.hasNull()) {
      block.values = vector.getLongs(0, rows);
    } else if (column.stored() == Scalar.INT && !vector.hasNull()) {
      block.values = widened(vector, rows);
    } else {
      block.values = new long[rows];
      block.nulls = new boolean[vector.hasNull() ? rows : 0];
      readEach(vector, column.stored(), block.values, block.nulls);
    }
    if (column.becomesDouble()) {
      long[] values = block.values;
      for (int row = 0; row < rows; row++) {
        values[row] = Double.doubleToRawLongBits((double) values[row]);
      }
    }
  }

  private static long[] widened(ColumnVector ints, int rows) {
    long[] values = new long[rows];
    for (int row = 0; row < rows; row++) {
      values[row] = ints.getInt(row);
    }
    return values;
  }

  private static void readEach(ColumnVector vector, Scalar type, long[] values, boolean[] nulls) {
    for (int row = 0; row < values.length; row++) {
      if (nulls.length > 0 && vector.isNullAt(row)) {
        nulls[row] = true;
      } else {
        values[row] = type.read(vector, row);
      }
    }
  }

  private static Block withoutLoops(Block edges) {
    int[] kept = new int[edges.size()];
    int count = 0;
    for (int row = 0; row < kept.length; row++) {
      kept[count] = row;
      count += edges.nodes[row] == edges.targets[row] ? 0 : 1;
    }
    return edges.select(kept, 0, count);
  }
}
