package dev.gq.physical.pipeline.hash;

import dev.gq.physical.pipeline.Cell;
import dev.gq.physical.pipeline.Cursor;
import dev.gq.physical.pipeline.Frame;
import dev.gq.physical.pipeline.KeyNumbers;
import dev.gq.physical.pipeline.Table;
import dev.gq.physical.pipeline.ValueType;
import dev.gq.physical.pipeline.Vector;
import dev.gq.physical.pipeline.batch.Column;
import dev.gq.physical.pipeline.batch.Stage;
import dev.gq.physical.pipeline.batch.Stages;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import org.jspecify.annotations.Nullable;

/** The rows of a {@link HashJoin}'s table, found by their keys. */
final class JoinTable {
  private static final int COUNTED_EVERY = 64;

  private final HashJoin join;
  private final Frame frame;
  private final KeyNumbers index;
  private final Table rows;
  private final IntArrayList lastOfKey = new IntArrayList();
  private final IntArrayList previous = new IntArrayList();
  private final Cell version;
  private final Cell edition;
  private @Nullable Runnable source;
  private long builtAt;
  private long builtIn;
  private long held;

  JoinTable(HashJoin join, Frame frame) {
    HashJoin.Changes changes = join.changes();
    this.join = join;
    this.frame = frame;
    this.index = KeyNumbers.of(ValueType.of(join.tableKeys()), join.byNodes());
    this.rows = new Table(ValueType.of(join.values()));
    this.version = changes == null ? new Cell() : frame.cell(changes.version());
    this.edition = changes == null ? version : frame.cell(changes.edition());
  }

  Table rows() {
    return rows;
  }

  /** Reads the table, unless it has as it is now. */
  void update() {
    long now = numberIn(version);
    if (source != null && builtAt == now) {
      return;
    } else if (source == null) {
      source = frame.inEveryTask(this::source);
    }
    builtAt = now;
    if (builtIn != numberIn(edition)) {
      builtIn = numberIn(edition);
      index.clear();
      rows.clear();
      lastOfKey.clear();
      previous.clear();
    }
    source.run();
  }

  /** Computes the keys, and gives a row that has them, or -1. */
  int first(Cell[] keys) {
    int key = areKnown(keys) ? index.find(keys) : -1;
    return key < 0 ? -1 : lastOfKey.getInt(key);
  }

  /** Likewise for a batch of keys. */
  void firsts(Vector[] keys, int size, int[] found) {
    index.findAll(keys, size, found);
    int[] lasts = lastOfKey.elements();
    for (int row = 0; row < size; row++) {
      found[row] = found[row] < 0 ? -1 : lasts[found[row]];
    }
  }

  /** A further row with the same keys, or -1. */
  int next(int row) {
    return previous.getInt(row);
  }

  /** One way for all times, as a recursion's rows come only once to each reader. */
  private Runnable source() {
    Stage batches = new Stages(frame, null).of(join.table()).orElse(null);
    if (batches == null) {
      Cursor each = join.table().create(frame);
      Cell[] keys = frame.cells(join.tableKeys());
      Cell[] values = frame.cells(join.values());
      return () -> addEach(each, keys, values);
    }
    Column[] keys = join.tableKeys().stream().map(batches.out::column).toArray(Column[]::new);
    Column[] values = join.values().stream().map(batches.out::column).toArray(Column[]::new);
    int[] numbers = new int[Vector.SIZE];
    int[] chosen = new int[Vector.SIZE];
    return () -> {
      for (batches.open(); batches.next(); ) {
        int count = linkAll(Column.computeAll(keys), batches.out.size(), numbers, chosen);
        rows.addAll(Column.computeAll(values), chosen, count);
        countMemory();
      }
    };
  }

  /** Chooses the rows that have no null key, and gives their number. */
  private int linkAll(Vector[] keys, int size, int[] numbers, int[] chosen) {
    index.addAll(keys, size, numbers);
    int count = 0;
    for (int row = 0; row < size; row++) {
      boolean isKnown = true;
      for (Vector key : keys) {
        isKnown &= !key.nulls[row];
      }
      if (numbers[row] == lastOfKey.size()) {
        lastOfKey.add(-1);
      }
      if (isKnown) {
        link(numbers[row]);
        chosen[count++] = row;
      }
    }
    return count;
  }

  private void addEach(Cursor each, Cell[] keys, Cell[] values) {
    for (each.open(); each.next(); ) {
      if (areKnown(keys)) {
        int key = index.add(keys);
        if (key == lastOfKey.size()) {
          lastOfKey.add(-1);
        }
        link(key);
        Cell.computeAll(values);
        rows.set(rows.add(), values);
        if (rows.size() % COUNTED_EVERY == 1) {
          countMemory();
        }
      }
    }
  }

  /** Makes the next row the first of its key. */
  private void link(int key) {
    previous.add(lastOfKey.set(key, previous.size()));
  }

  private void countMemory() {
    long bytes = rows.bytes() + index.bytes() + 16L * rows.size();
    frame.hold(bytes - held);
    held = bytes;
  }

  private static long numberIn(Cell cell) {
    cell.compute();
    return cell.isNull ? -1 : cell.bits;
  }

  private static boolean areKnown(Cell[] cells) {
    for (Cell cell : cells) {
      cell.compute();
      if (cell.isNull) {
        return false;
      }
    }
    return true;
  }
}
