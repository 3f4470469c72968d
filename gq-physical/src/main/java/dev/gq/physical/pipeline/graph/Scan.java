package dev.gq.physical.pipeline.graph;

import dev.gq.physical.lookup.LiveKeys;
import dev.gq.physical.lookup.Pages;
import dev.gq.physical.pipeline.Cell;
import dev.gq.physical.pipeline.Cursor;
import dev.gq.physical.pipeline.Frame;
import dev.gq.physical.pipeline.Pipe;
import dev.gq.physical.pipeline.Reader;
import dev.gq.physical.pipeline.Variable;
import dev.gq.physical.table.StoredTable;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;

/**
 * A reference to each row of a table, in the order of their keys.
 *
 * @param tag what a reference adds to the key
 * @param isDealt whether the tasks take runs of keys in turn
 */
public record Scan(StoredTable table, long tag, Variable reference, boolean isDealt)
    implements Pipe {
  /** With this many runs each, the tasks' shares are even although a few nodes cost most. */
  private static final int RUNS_PER_TASK = 256;

  private static final int BATCH = 64;

  @Override
  public Keys create(Frame frame) {
    return new Keys(this, frame);
  }

  /** The references of one task. */
  public static final class Keys extends Cursor {
    private final Scan scan;
    private final Frame frame;
    private final LiveKeys live;
    private final Cell cell;
    private final Reader.All readers;
    private final int tasks;

    private final long bound;
    private final long run;
    private final long[] references = new long[BATCH];

    /**
     * As readers expect them: with the tag of a node, but not that of an edge, which lies above.
     */
    private final int[] batch = new int[BATCH];

    /** The present run is the one at this place in the order of visits. */
    private long visited;

    private long next;
    private long endOfRun;
    private IntUnaryOperator pageOrder = IntUnaryOperator.identity();
    private IntPredicate isWanted = page -> true;
    private int size;
    private int given;

    private Keys(Scan scan, Frame frame) {
      this.scan = scan;
      this.frame = frame;
      this.live = LiveKeys.of(scan.table);
      this.cell = frame.cell(scan.reference);
      this.readers = frame.readersOf(scan.reference);
      this.tasks = scan.isDealt ? frame.tasks() : 1;

      this.bound = scan.table.keyBound();
      this.run = Math.min(Pages.MASK + 1, Long.highestOneBit(1 + bound / tasks / RUNS_PER_TASK));
    }

    /** From the place of a visit to the page. It has to be the same in all tasks. */
    public void visitIn(IntUnaryOperator order) {
      pageOrder = order;
    }

    /** Leaves out the pages that fail this test when their turn comes. */
    public void visitOnly(IntPredicate pages) {
      isWanted = isWanted.and(pages);
    }

    @Override
    public void open() {
      visited = ((scan.isDealt ? frame.task() : 0) - tasks) * run;
      next = 0;
      endOfRun = 0;
      size = 0;
      given = 0;
    }

    @Override
    public boolean next() {
      if (given == size && !refill()) {
        return false;
      }
      cell.bits = references[given++];
      return true;
    }

    private boolean refill() {
      size = take(references);
      given = 0;
      for (int index = 0; index < size; index++) {
        batch[index] = (int) references[index];
      }
      readers.expect(batch, 0, size, true);
      return size > 0;
    }

    /**
     * In place of {@link #next}: fills the array as far as there are references, and counts them.
     */
    public int take(long[] into) {
      long began = Math.max(0, visited + run - (endOfRun - next));
      int count = 0;
      while (count < into.length && (next < endOfRun || startRun())) {
        int key = live.next((int) next);
        if (key >= 0 && key < endOfRun) {
          int end =
              live.endOfStretch(key, (int) Math.min(endOfRun, (long) key + into.length - count));
          long first = scan.tag + key - count;
          int stop = count + end - key;
          for (int index = count; index < stop; index++) {
            into[index] = first + index;
          }
          count = stop;
          next = end;
        } else {
          next = endOfRun;
        }
      }
      frame.spend(count);
      if (scan.isDealt && count > 0) {
        frame.progress((double) began / (double) bound);
      }
      return count;
    }

    private boolean startRun() {
      long end = Pages.firstKey(Pages.count(bound));
      while (visited + tasks * run < end) {
        visited += tasks * run;
        int page = pageOrder.applyAsInt((int) (visited >>> Pages.BITS));
        long first = Pages.firstKey(page) | (visited & Pages.MASK);
        if (first < bound && isWanted.test(page)) {
          next = first;
          endOfRun = Math.min(bound, first + run);
          return true;
        }
        // The rest of the page is past the last key, or not wanted either.
        long rest = Pages.MASK - (visited & Pages.MASK);
        visited += rest - rest % (tasks * run);
      }
      return false;
    }
  }
}
