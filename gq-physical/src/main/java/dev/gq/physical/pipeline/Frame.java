package dev.gq.physical.pipeline;

import dev.gq.physical.lookup.ReadAllowance;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** The cells and the limits of one run of a pipeline, on one thread. */
public final class Frame {
  private static final int STEPS_BETWEEN_CHECKS = 1 << 13;

  /**
   * What a run may use.
   *
   * @param interpreted how often an expression is interpreted before it is compiled
   */
  public record Limits(long steps, long bytes, int interpreted) implements Serializable {}

  private final Limits limits;
  private final Runnable stopIfCancelled;
  private final IdentityHashMap<Value, Cell> cells = new IdentityHashMap<>();
  private final IdentityHashMap<Value, Reader.All> readers = new IdentityHashMap<>();
  private final IdentityHashMap<Pipe, Object> owned = new IdentityHashMap<>();
  private final Map<Rounds.Label, Rounds> rounds = new LinkedHashMap<>();
  private Map<Integer, Object> shared = new HashMap<>();
  private Iterator<InternalRow> fed = Collections.emptyIterator();
  private int[] fedFields = {};
  private @Nullable Gathering gathering;
  private List<? extends Serializable> shares = List.of();
  private @Nullable ReadAllowance allowance;
  private int task;
  private int tasks = 1;
  private long untilCheck = STEPS_BETWEEN_CHECKS;
  private long steps;
  private long mostSteps;
  private boolean repeatsFirstTask;
  private long bytes;

  public Frame(Limits limits, Runnable stopIfCancelled) {
    this.limits = limits;
    this.mostSteps = limits.steps();
    this.stopIfCancelled = stopIfCancelled;
  }

  /** Makes this one of several runs, which have {@code concurrent} in common within a JVM. */
  public Frame asTask(int index, int count, Map<Integer, Object> concurrent) {
    task = index;
    tasks = count;
    shared = concurrent;
    return this;
  }

  /** Lets the rounds of all recursions read storage only so often. */
  public void allowReads(int reads) {
    allowance = new ReadAllowance(reads, Outgrown::new);
  }

  public Optional<ReadAllowance> allowance() {
    return Optional.ofNullable(allowance);
  }

  /** {@code fields} tells where each of the columns that are fed in stands in a row. */
  public Frame fedWith(Iterator<InternalRow> rows, int[] fields) {
    fed = rows;
    fedFields = fields;
    return this;
  }

  /** Has the pipe merge these, in place of reading its input. */
  public Frame merging(Gathering pipe, List<? extends Serializable> allShares) {
    gathering = pipe;
    shares = allShares;
    return this;
  }

  @SuppressWarnings("ReferenceEquality") // Two pipes may be alike, and only one gathers.
  public Optional<List<? extends Serializable>> sharesOf(Gathering pipe) {
    return pipe == gathering ? Optional.of(shares) : Optional.empty();
  }

  public Cell cell(Value value) {
    Cell cell = cells.get(value);
    if (cell == null) {
      cell = value.create(this);
      cells.put(value, cell);
    }
    return cell;
  }

  public Cell[] cells(List<? extends Value> values) {
    Cell[] found = new Cell[values.size()];
    Arrays.setAll(found, index -> cell(values.get(index)));
    return found;
  }

  /** Those that read by the nodes which the value takes. More may join until the first row. */
  public Reader.All readersOf(Value value) {
    return readers.computeIfAbsent(value.origin(), unread -> new Reader.All());
  }

  /** What this run keeps for a pipe, however many cursors and stages the pipe has. */
  public <T> T own(Pipe pipe, Class<T> type, Supplier<T> create) {
    return type.cast(owned.computeIfAbsent(pipe, absent -> create.get()));
  }

  /** The value with this number, which the runs in one JVM share. */
  public <T> T shared(int number, Class<T> type, Supplier<T> create) {
    return type.cast(shared.computeIfAbsent(number, absent -> create.get()));
  }

  public Iterator<InternalRow> fed() {
    return fed;
  }

  public int[] fedFields() {
    return fedFields;
  }

  public int task() {
    return task;
  }

  public int tasks() {
    return tasks;
  }

  public int interpreted() {
    return limits.interpreted();
  }

  /** All runs under one label add up. */
  public Rounds rounds(String operator, String name) {
    return repeatsFirstTask
        ? new Rounds()
        : rounds.computeIfAbsent(new Rounds.Label(operator, name), first -> new Rounds());
  }

  /** Creates the cursor of rows that every task lists, and whose rounds only the first reports. */
  public Cursor inEveryTask(Pipe rows) {
    return inEveryTask(() -> rows.create(this));
  }

  /** Likewise for whatever else lists them. */
  public <T> T inEveryTask(Supplier<T> create) {
    boolean enclosing = repeatsFirstTask;
    repeatsFirstTask = task > 0;
    T rows = create.get();
    repeatsFirstTask = enclosing;
    return rows;
  }

  /** For work that tasks would have to repeat. What follows may then take as many steps more. */
  public void withoutLimit(Runnable work) {
    long limit = mostSteps;
    long before = steps();
    mostSteps = Long.MAX_VALUE;
    work.run();
    mostSteps = limit + Math.min(Long.MAX_VALUE - limit, 2 * (steps() - before));
  }

  public Map<Rounds.Label, Rounds> allRounds() {
    return rounds;
  }

  /** Counts work. Every loop that may be long calls this, so it also notices cancellation. */
  public void spend(int work) {
    untilCheck -= work;
    if (untilCheck < 0) {
      check();
    }
  }

  /** Counts work as a share of the limit on steps, if there is one. */
  public void spendShare(double share) {
    if (mostSteps < Long.MAX_VALUE) {
      spend((int) (Math.min(1, share) * (double) limits.steps()));
    }
  }

  public long steps() {
    return steps + STEPS_BETWEEN_CHECKS - untilCheck;
  }

  /** Gives up early on a run that, having done this share of its rows, will pass its limit. */
  public void progress(double share) {
    if (steps > mostSteps / 16 && (double) steps > 2 * share * (double) mostSteps) {
      throw new Outgrown();
    }
  }

  /** Counts memory that was taken or, if negative, given back. */
  public void hold(long moreBytes) {
    bytes += moreBytes;
    if (bytes > limits.bytes()) {
      throw new Outgrown();
    }
  }

  private void check() {
    steps += STEPS_BETWEEN_CHECKS - untilCheck;
    untilCheck = STEPS_BETWEEN_CHECKS;
    if (steps > mostSteps) {
      throw new Outgrown();
    }
    stopIfCancelled.run();
  }
}
