package dev.gq.physical.pipeline;

import it.unimi.dsi.fastutil.HashCommon;
import java.io.Serializable;
import java.util.Arrays;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Numbers rows from 0 in the order in which they first come. Null is equal to null. */
public final class DistinctRows implements Serializable {
  private static final long serialVersionUID = 1;
  private static final int LEAST_SLOTS = 16;

  /**
   * Tables between these sizes are kept sparse: the cache holds them, and a second probe costs
   * more.
   */
  private static final int LEAST_SPARSE = 1 << 10;

  private static final int MOST_SPARSE = 1 << 15;

  private final ValueType[] types;
  private final Table rows;

  /** A row's hash in the high half and its number, plus one, in the low half; 0 if free. */
  private long[] slots = new long[LEAST_SLOTS];

  private transient long @Nullable [] batchHashes;
  private transient @Nullable DenseKeys dense;

  public DistinctRows(ValueType... types) {
    this.types = types;
    this.rows = new Table(types);
  }

  public Table rows() {
    return rows;
  }

  public long bytes() {
    return rows.bytes() + (long) Long.BYTES * slots.length + (dense == null ? 0 : dense.bytes());
  }

  public void clear() {
    if (slots.length > 16L * Math.max(LEAST_SLOTS, rows.size())) {
      slots = new long[LEAST_SLOTS];
    } else {
      Arrays.fill(slots, 0);
    }
    rows.clear();
    if (dense != null) {
      dense.clear();
    }
  }

  /** The number of the row that cells which are up to date hold, or -1. */
  public int find(Cell[] values) {
    return (int) slots[slot(values, hash(values))] - 1;
  }

  /** As {@link #find} for each row of a batch. */
  public void findAll(Vector[] values, int size, int[] numbers) {
    long[] hashes = prepareForBatches();
    findMost(values, size, hashes, numbers);
    Cell[] cells = Cell.blanks(types.length);
    for (int row = 0; row < size; row++) {
      if (numbers[row] < 0) {
        numbers[row] = (int) slots[slot(read(values, row, cells), (int) hashes[row])] - 1;
      }
    }
  }

  /** As {@link #find}, but a new row is added. */
  public int add(Cell[] values) {
    return add(values, hash(values));
  }

  /** Numbers a batch of rows, as {@link #add} would one after the other. */
  public void addAll(Vector[] values, int size, int[] numbers) {
    long[] hashes = prepareForBatches();
    if (dense == null || !dense.find(values, size, numbers)) {
      addByHash(values, size, hashes, numbers);
      return;
    }
    int missing = 0;
    for (int row = 0; row < size; row++) {
      missing += numbers[row] >>> 31;
    }
    boolean areMany = missing > size / 4;
    if (areMany) {
      addByHash(values, size, hashes, numbers);
    }
    Cell[] cells = Cell.blanks(types.length);
    for (int row = 0; missing > 0 && row < size; row++) {
      if (areMany || numbers[row] < 0) {
        numbers[row] = areMany ? numbers[row] : add(read(values, row, cells));
        dense.put(row, numbers[row]);
      }
    }
  }

  private static Cell[] read(Vector[] values, int row, Cell[] into) {
    for (int column = 0; column < into.length; column++) {
      values[column].get(row, into[column]);
    }
    return into;
  }

  /** Gives room for the hashes of a batch. */
  private long[] prepareForBatches() {
    if (batchHashes == null) {
      batchHashes = new long[Vector.SIZE];
      dense = Stream.of(types).anyMatch(ValueType::isObject) ? null : new DenseKeys(types.length);
    }
    return batchHashes;
  }

  private void addByHash(Vector[] values, int size, long[] hashes, int[] numbers) {
    findMost(values, size, hashes, numbers);
    Cell[] cells = Cell.blanks(types.length);
    for (int row = 0; row < size; row++) {
      if (numbers[row] < 0) {
        numbers[row] = add(read(values, row, cells), (int) hashes[row]);
      }
    }
  }

  /**
   * Fills in the hashes, and gives a number below 0 to the rows that are new or whose hash is
   * another's. Each step is taken for all rows before the next.
   */
  private void findMost(Vector[] values, int size, long[] hashes, int[] numbers) {
    Arrays.fill(hashes, 0, size, 0);
    for (int column = 0; column < types.length; column++) {
      mix(hashes, values[column], types[column], size);
    }
    guess(hashes, numbers, size);
    for (int column = 0; column < types.length; column++) {
      rows.dropOthers(numbers, size, column, values[column]);
    }
  }

  private static void mix(long[] hashes, Vector values, ValueType type, int size) {
    for (int row = 0; row < size; row++) {
      long part =
          values.nulls[row]
              ? -1
              : values.isObject() ? type.hash(values.objects[row]) : values.bits[row];
      hashes[row] = HashCommon.mix(hashes[row] + part);
    }
  }

  /** The first row with each hash, or -1. */
  private void guess(long[] hashes, int[] numbers, int size) {
    int mask = slots.length - 1;
    // Without a branch, the waits for memory overlap.
    for (int row = 0; row < size; row++) {
      numbers[row] = (int) slots[(int) hashes[row] & mask];
    }
    for (int row = 0; row < size; row++) {
      int hash = (int) hashes[row];
      int slot = hash & mask;
      while (numbers[row] != 0 && (int) (slots[slot] >> 32) != hash) {
        slot = (slot + 1) & mask;
        numbers[row] = (int) slots[slot];
      }
      numbers[row]--;
    }
  }

  private int add(Cell[] values, int hash) {
    int slot = slot(values, hash);
    if (slots[slot] != 0) {
      return (int) slots[slot] - 1;
    }
    int row = rows.add();
    rows.set(row, values);
    slots[slot] = (long) hash << 32 | (row + 1);
    if ((slots.length >= LEAST_SPARSE && slots.length < MOST_SPARSE ? 8 : 2) * row > slots.length) {
      grow();
    }
    return row;
  }

  private int slot(Cell[] values, int hash) {
    int mask = slots.length - 1;
    int slot = hash & mask;
    while (slots[slot] != 0
        && ((int) (slots[slot] >> 32) != hash || !rows.matches((int) slots[slot] - 1, values))) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }

  private int hash(Cell[] values) {
    long hash = 0;
    for (int column = 0; column < types.length; column++) {
      Cell value = values[column];
      long part =
          value.isNull
              ? -1
              : types[column].isObject() ? types[column].hash(value.object) : value.bits;
      hash = HashCommon.mix(hash + part);
    }
    return (int) hash;
  }

  private void grow() {
    long[] old = slots;
    slots = new long[Math.multiplyExact(old.length, 2)];
    int mask = slots.length - 1;
    for (long entry : old) {
      if (entry != 0) {
        int slot = (int) (entry >> 32) & mask;
        while (slots[slot] != 0) {
          slot = (slot + 1) & mask;
        }
        slots[slot] = entry;
      }
    }
  }
}
