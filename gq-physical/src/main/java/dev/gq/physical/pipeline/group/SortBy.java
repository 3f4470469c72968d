package dev.gq.physical.pipeline.group;

import dev.gq.physical.pipeline.Cell;
import dev.gq.physical.pipeline.Cursor;
import dev.gq.physical.pipeline.Frame;
import dev.gq.physical.pipeline.Gathering;
import dev.gq.physical.pipeline.Pipe;
import dev.gq.physical.pipeline.Table;
import dev.gq.physical.pipeline.Value;
import dev.gq.physical.pipeline.ValueType;
import dev.gq.physical.pipeline.Variable;
import dev.gq.physical.pipeline.Vector;
import dev.gq.physical.pipeline.batch.Batch;
import dev.gq.physical.pipeline.batch.Batching;
import dev.gq.physical.pipeline.batch.Column;
import dev.gq.physical.pipeline.batch.Cutoff;
import dev.gq.physical.pipeline.batch.Stage;
import dev.gq.physical.pipeline.batch.Stages;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.ints.IntHeapPriorityQueue;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The input's rows in order, or the first of them. A row that is not among those costs only the
 * keys that show it.
 *
 * @param limit an I64 that is at least 0, and reads only the enclosing row
 * @param columns receives the {@code values} of each row
 */
public record SortBy(
    Pipe input, List<Key> keys, @Nullable Value limit, List<Value> values, List<Variable> columns)
    implements Gathering {
  /** A key in a form that Spark's order sorts rightly. */
  public record Key(Value value, boolean descending, boolean nullsFirst) implements Serializable {
    private int ofNulls(boolean leftIsNull, boolean rightIsNull) {
      return leftIsNull == rightIsNull ? 0 : leftIsNull == nullsFirst ? -1 : 1;
    }

    private int directed(int order) {
      return descending ? -Integer.signum(order) : order;
    }
  }

  @Override
  public Serializable share(Frame frame) {
    Sorted sorted = new Sorted(this, frame);
    sorted.open();
    return new Share(sorted.rows, sorted.order);
  }

  @Override
  public Cursor create(Frame frame) {
    return new Sorted(this, frame);
  }

  /** A task's rows. The driver takes them in their order, and so has only to merge. */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  private record Share(Table rows, int[] order) implements Serializable {}

  private static final class Sorted extends Cursor implements Cutoff {
    private static final int[] EVERY_ROW = IntStream.range(0, Vector.SIZE).toArray();

    private final Frame frame;
    private final Key[] keys;
    private final List<Value> all;
    private final Cell[] fields;
    private final Cell[] columns;
    private final @Nullable Cell limit;
    private final @Nullable Cursor input;
    private final List<? extends Serializable> shares;
    private final Table rows;
    private final Batching<Stage> batching;

    /** Once there are as many rows as may stay, all of them, the worst first. */
    private final IntHeapPriorityQueue worst =
        new IntHeapPriorityQueue((left, right) -> compareKept(/* one= */ right, /* other= */ left));

    private int[] order = {};
    private long most;
    private long held;
    private int given;

    Sorted(SortBy pipe, Frame frame) {
      this.all = Stream.concat(pipe.keys.stream().map(Key::value), pipe.values.stream()).toList();
      this.frame = frame;
      this.keys = pipe.keys.toArray(Key[]::new);
      this.input = frame.sharesOf(pipe).isPresent() ? null : pipe.input.create(frame);
      this.shares = frame.sharesOf(pipe).orElse(List.of());
      this.fields = input == null ? Cell.blanks(all.size()) : frame.cells(all);
      this.columns = frame.cells(pipe.columns);
      this.limit = pipe.limit == null ? null : frame.cell(pipe.limit);
      this.batching =
          new Batching<>(frame, () -> pipe.keys.isEmpty() ? Optional.empty() : batches(pipe));
      this.rows = new Table(ValueType.of(all));
    }

    @Override
    public void open() {
      collect();
      order = IntArrays.ensureCapacity(order, rows.size());
      for (int row = 0; row < rows.size(); row++) {
        order[row] = row;
      }
      frame.spend(rows.size());
      IntArrays.mergeSort(order, 0, rows.size(), this::compareKept);
      given = 0;
    }

    @Override
    public boolean next() {
      if (given == rows.size()) {
        return false;
      }
      rows.get(order[given++], keys.length, columns);
      return true;
    }

    @Override
    public Value key() {
      return keys[0].value;
    }

    @Override
    public boolean isDescending() {
      return keys[0].descending;
    }

    @Override
    public boolean admits(Cell key) {
      return worst.isEmpty() || compare(key, worst.firstInt(), 0) <= 0;
    }

    private Optional<Stage> batches(SortBy pipe) {
      return limit == null
          ? new Stages(frame, null).of(pipe.input)
          : Stages.within(this, pipe.input, frame);
    }

    private void collect() {
      rows.clear();
      worst.clear();
      most = Long.MAX_VALUE;
      if (limit != null) {
        limit.compute();
        most = limit.bits;
      }
      if (input != null && most > 0) {
        Cursor each = input;
        batching.run(limit == null ? this::keepBatches : this::offerBatches, () -> offerEach(each));
      }
      for (Serializable each : shares) {
        Share share = (Share) each;
        if (limit == null) {
          rows.addAll(share.rows, share.order);
          count();
        }
        for (int row = 0; limit != null && row < share.rows.size(); row++) {
          share.rows.get(share.order[row], 0, fields);
          offer();
        }
      }
    }

    private void keepBatches(Stage batches) {
      Column[] values = all.stream().map(batches.out::column).toArray(Column[]::new);
      for (batches.open(); batches.next(); ) {
        rows.addAll(Column.computeAll(values), EVERY_ROW, batches.out.size());
        count();
      }
    }

    private void offerEach(Cursor each) {
      for (each.open(); each.next(); ) {
        offer();
      }
    }

    /** Most rows lose by their first key, and are never put into the cells. */
    private void offerBatches(Stage batches) {
      Batch batch = batches.out;
      Column firstKeys = batch.column(keys[0].value);
      Cell value = new Cell();
      for (batches.open(); batches.next(); ) {
        firstKeys.compute();
        for (int row = 0; row < batch.size(); row++) {
          firstKeys.get(row, value);
          if (admits(value)) {
            batch.load(row);
            offer();
          }
        }
      }
    }

    private void offer() {
      if (rows.size() < most) {
        keep(rows.add());
        return;
      }
      for (int row = worst.size(); row < rows.size(); row++) {
        worst.enqueue(row);
      }
      if (precedes(worst.firstInt())) {
        keep(worst.firstInt());
        worst.changed();
      }
    }

    private void keep(int row) {
      Cell.computeAll(fields);
      rows.set(row, fields);
      count();
    }

    private void count() {
      frame.hold(rows.bytes() - held);
      held = rows.bytes();
    }

    private boolean precedes(int row) {
      for (int key = 0; key < keys.length; key++) {
        fields[key].compute();
        int sign = compare(fields[key], row, key);
        if (sign != 0) {
          return sign < 0;
        }
      }
      return false;
    }

    private int compare(Cell value, int row, int key) {
      return value.isNull || rows.isNull(row, key)
          ? keys[key].ofNulls(value.isNull, rows.isNull(row, key))
          : keys[key].directed(rows.compare(value, row, key));
    }

    private int compareKept(int one, int other) {
      for (int key = 0; key < keys.length; key++) {
        int sign =
            rows.isNull(one, key) || rows.isNull(other, key)
                ? keys[key].ofNulls(rows.isNull(one, key), rows.isNull(other, key))
                : keys[key].directed(rows.compare(one, other, key));
        if (sign != 0) {
          return sign;
        }
      }
      return 0;
    }
  }
}
