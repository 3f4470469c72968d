package dev.gq.physical.pipeline.batch;

import dev.gq.physical.pipeline.Cell;
import dev.gq.physical.pipeline.Counting;
import dev.gq.physical.pipeline.Vector;
import dev.gq.physical.pipeline.flow.Keep;
import dev.gq.physical.pipeline.flow.Weigh;

/** The stages that keep some of their input's rows. */
final class Filters {
  private Filters() {}

  private abstract static class Filter extends Stage {
    private final Stage input;

    Filter(Stage input) {
      super(new Batch(input.out.frame, input.out));
      this.input = input;
    }

    /** Puts the rows to keep into the array, and gives their number. */
    abstract int select(int size, int[] kept);

    @Override
    public void open() {
      input.open();
    }

    @Override
    public boolean next() {
      while (input.next()) {
        if (out.fill(select(input.out.size(), out.rows))) {
          return true;
        }
      }
      return false;
    }
  }

  static Stage keep(Stage input, Keep pipe) {
    Column test = input.out.column(pipe.test());
    return new Filter(input) {
      @Override
      int select(int size, int[] kept) {
        return where(test.compute(), !pipe.negated(), size, kept);
      }
    };
  }

  static Stage admit(Stage input, Column keys, Cutoff cutoff) {
    Cell key = new Cell();
    return new Filter(input) {
      @Override
      int select(int size, int[] kept) {
        keys.compute();
        int count = 0;
        for (int row = 0; row < size; row++) {
          keys.get(row, key);
          kept[count] = row;
          count += cutoff.admits(key) ? 1 : 0;
        }
        return count;
      }
    };
  }

  static Stage weigh(Stage input, Weigh pipe) {
    Column times = input.out.column(pipe.times());
    Column before = pipe.before() == null ? null : input.out.column(pipe.before());
    return new Filter(input) {
      private final Vector product = out.define(pipe.weight());

      @Override
      int select(int size, int[] kept) {
        int count = where(times.compute(), true, size, kept);
        product.gather(times, kept, count);
        if (before != null) {
          long[] earlier = before.compute().bits;
          for (int row = 0; row < count; row++) {
            product.bits[row] = Counting.multiply(earlier[kept[row]], product.bits[row]);
          }
        }
        return count;
      }
    };
  }

  /** The rows that {@link #where} leaves out. */
  static int whereNot(Vector values, boolean isSet, int size, int[] kept) {
    return select(values, isSet, 1, size, kept);
  }

  /** The rows whose value is not null, and is or is not 0. No branch depends on the values. */
  static int where(Vector values, boolean isSet, int size, int[] kept) {
    return select(values, isSet, 0, size, kept);
  }

  private static int select(Vector values, boolean isSet, int invert, int size, int[] kept) {
    int flip = isSet ? 0 : 1;
    int count = 0;
    for (int row = 0; row < size; row++) {
      long bits = values.bits[row];
      kept[count] = row;
      count += (((int) ((bits | -bits) >>> 63) ^ flip) & (values.nulls[row] ? 0 : 1)) ^ invert;
    }
    return count;
  }
}
