package dev.gq.spark.translate.lookup;

import dev.gq.compiler.diagnostic.GqException;
import dev.gq.physical.adjacency.Capacity;
import dev.gq.physical.adjacency.Reservation;
import dev.gq.physical.lookup.KeyedColumn;
import dev.gq.physical.pipeline.Frame;
import dev.gq.physical.pipeline.Outgrown;
import dev.gq.physical.pipeline.Pipeline;
import dev.gq.physical.pipeline.Shares;
import dev.gq.physical.pipeline.value.Stored;
import dev.gq.physical.spark.Catalyst;
import dev.gq.physical.spark.Iterators;
import dev.gq.physical.spark.Jobs;
import dev.gq.physical.spark.Lazy;
import dev.gq.physical.spark.ScalaInterop;
import dev.gq.physical.spark.SparkInternals;
import dev.gq.physical.spark.Stage;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.lang3.SerializationUtils;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.QueryExecution;

/**
 * Runs a pipeline: on the driver if that is quicker than a job, else in tasks, and by its fallback
 * if it outgrows its memory. No row leaves before it is certain that none of these has to change.
 */
public final class LookupJob {
  /** Threads give up on rows that could be streamed once they hold more than this. */
  private static final long MOST_UNSTREAMED_BYTES = 32 << 20;

  /**
   * Where and within what a pipeline runs.
   *
   * @param driverSteps how long the driver tries alone, if at all
   * @param driverReads how often the rounds of that try may read storage, if that is limited
   * @param tasks 0 if it cannot be shared out. Rows that are fed in keep their partitions.
   * @param threads how many of the driver stand in for those; often 0
   * @param readsAhead whether the rows are fed in by an iteration, which leaves a core idle
   * @param rows an estimate of the result's size
   * @param mostRows what that cannot exceed; often infinite
   * @param hasOneSource whether they are those of a recursion without a copied key
   */
  record Schedule(
      long driverSteps,
      OptionalInt driverReads,
      int tasks,
      int threads,
      boolean readsAhead,
      long memory,
      int interpreted,
      double rows,
      double mostRows,
      boolean hasOneSource) {
    /** Tasks have many rows before them, and share what one of them has compiled. */
    int interpretedInTasks() {
      return interpreted == Integer.MAX_VALUE ? interpreted : interpreted / 10;
    }
  }

  /** The rows of a child plan, and where the pipeline's inputs stand in them. */
  record Input(RDD<InternalRow> rows, List<Integer> fields) {}

  private final SparkSession spark;
  private final Pipeline pipeline;
  private final Schedule schedule;
  private final Optional<Supplier<LogicalPlan>> fallback;
  private final Lazy<LogicalPlan> fallbackPlan = new Lazy<>();

  /** Spark reuses an exchange only over the same job. */
  private final Map<List<Integer>, LookupJob> narrowed = new ConcurrentHashMap<>();

  /** These spare a later action the attempts that have failed. */
  private volatile boolean outgrewDriver;

  private volatile boolean outgrewThreads;
  private volatile boolean outgrewTasks;

  LookupJob(
      SparkSession spark,
      Pipeline pipeline,
      Schedule schedule,
      Optional<Supplier<LogicalPlan>> fallback) {
    this.spark = spark;
    this.pipeline = pipeline;
    this.schedule = schedule;
    this.fallback = fallback;
    this.outgrewDriver = schedule.driverSteps() == 0;
    this.outgrewThreads = schedule.threads() == 0;
    this.outgrewTasks = schedule.tasks() == 0;
  }

  /** The job that computes only the results at these ascending places. */
  LookupJob keeping(List<Integer> places) {
    return places.size() == pipeline.results().size()
        ? this
        : narrowed.computeIfAbsent(places, this::narrow);
  }

  private LookupJob narrow(List<Integer> places) {
    return new LookupJob(
        spark,
        new Pipeline(
            pipeline.definitions(),
            pipeline.rows(),
            pipeline.gathering(),
            pick(pipeline.results(), places)),
        schedule,
        fallback.map(
            whole ->
                () -> {
                  LogicalPlan plan = fallbackPlan.get(whole);
                  return Catalyst.select(plan, pick(Catalyst.output(plan), places));
                }));
  }

  private static <T> List<T> pick(List<T> all, List<Integer> places) {
    return places.stream().map(all::get).toList();
  }

  double estimatedRows() {
    return schedule.rows();
  }

  double mostRows() {
    return schedule.mostRows();
  }

  boolean hasOneSource() {
    return schedule.hasOneSource();
  }

  /** Whether tasks may hand on their rows as they find them. */
  boolean streams() {
    return fallback.isEmpty();
  }

  /** All rows, if the driver can compute them without a job. */
  Optional<List<InternalRow>> tryOnDriver() {
    return tryAlone().or(this::tryInThreads);
  }

  /** All rows, unless they have to be streamed or need the fallback. */
  Optional<List<InternalRow>> collect(Supplier<Optional<Input>> input) {
    return tryOnDriver().or(() -> tryInTasks(input));
  }

  private Optional<List<InternalRow>> tryAlone() {
    if (!outgrewDriver) {
      try {
        return Optional.of(
            onDriver(schedule.driverSteps(), schedule.memory() / 2, this::collectWithinReads));
      } catch (Outgrown outgrown) {
        outgrewDriver = true;
      }
    }
    return Optional.empty();
  }

  private List<InternalRow> collectWithinReads(Frame frame) {
    schedule.driverReads().ifPresent(frame::allowReads);
    return pipeline.collect(frame);
  }

  private Optional<List<InternalRow>> tryInThreads() {
    if (!outgrewThreads) {
      try {
        return Optional.of(finish(sharesOfThreads()));
      } catch (Outgrown outgrown) {
        outgrewThreads = true;
        // Tasks would have no more memory.
        outgrewTasks = true;
      }
    }
    return Optional.empty();
  }

  private Optional<List<InternalRow>> tryInTasks(Supplier<Optional<Input>> input) {
    if (!outgrewTasks && !streams()) {
      try {
        return Optional.of(finish(sharesOfTasks(input.get())));
      } catch (Outgrown outgrown) {
        outgrewTasks = true;
      }
    }
    return Optional.empty();
  }

  private List<InternalRow> finish(List<Serializable> shares) {
    return onDriver(Long.MAX_VALUE, schedule.memory(), frame -> pipeline.finish(shares, frame));
  }

  RDD<InternalRow> stream(Optional<Input> input) {
    Pipeline shipped = pipeline;
    TaskRounds rounds = roundsOfTasks();
    rounds.publish(spark);
    return tasks(input, Long.MAX_VALUE, frame -> shipped.stream(frame, () -> rounds.add(frame)));
  }

  /** Planned anew for each action, since a recursion frees its rows when the action ends. */
  QueryExecution fallback() {
    return SparkInternals.dataset(spark, fallbackPlan.get(fallback.orElseThrow())).queryExecution();
  }

  private List<InternalRow> onDriver(
      long steps, long bytes, Function<Frame, List<InternalRow>> run) {
    try (DriverWatch watch = new DriverWatch(spark.sparkContext())) {
      Frame frame = new Frame(new Frame.Limits(steps, bytes, schedule.interpreted()), watch::check);
      try {
        List<InternalRow> rows = run.apply(frame);
        report(frame);
        return rows;
      } catch (GqException failure) {
        report(frame);
        throw failure;
      }
    }
  }

  private void report(Frame frame) {
    TaskRounds rounds = new TaskRounds();
    rounds.add(frame);
    rounds.publish(spark);
  }

  private TaskRounds roundsOfTasks() {
    TaskRounds rounds = new TaskRounds();
    spark.sparkContext().register(rounds);
    return rounds;
  }

  private List<Serializable> sharesOfThreads() {
    int count = schedule.threads();
    long bytes = streams() ? Math.min(MOST_UNSTREAMED_BYTES, schedule.memory()) : schedule.memory();
    Frame.Limits limits =
        new Frame.Limits(Long.MAX_VALUE, bytes / count, schedule.interpretedInTasks());
    Map<Integer, Object> shared = new ConcurrentHashMap<>();
    TaskRounds rounds = new TaskRounds();
    // Catalyst's expressions keep state, so no two threads may have the same.
    byte[] copy = SerializationUtils.serialize(pipeline);
    List<Serializable> all =
        DriverThreads.run(
            spark,
            count,
            (task, stopIfEnded) -> {
              Frame frame = new Frame(limits, stopIfEnded).asTask(task, count, shared);
              Serializable share =
                  (task == 0 ? pipeline : (Pipeline) Shares.read(copy)).share(frame);
              rounds.add(task, frame);
              return share;
            });
    rounds.publish(spark);
    return all;
  }

  private List<Serializable> sharesOfTasks(Optional<Input> input) {
    int count =
        Math.max(1, input.map(fed -> fed.rows().getNumPartitions()).orElse(schedule.tasks()));
    int slots = Math.min(count, Capacity.of(spark.sparkContext()).slots());
    long mostSent = Math.min(mostSharedBytes(), schedule.memory()) / count;
    Pipeline shipped = pipeline;
    TaskRounds rounds = roundsOfTasks();
    RDD<byte[]> shares =
        tasks(
            input,
            schedule.memory() / slots,
            frame -> {
              byte[] share = Shares.write(shipped, frame, mostSent);
              rounds.add(frame);
              return Iterators.of(share);
            });
    List<Serializable> all = Jobs.collect(shares).stream().map(Shares::read).toList();
    rounds.publish(spark);
    return all;
  }

  /** What all tasks may send the driver: well within the limit at which Spark fails the job. */
  private long mostSharedBytes() {
    long limit = spark.sparkContext().getConf().getSizeAsBytes("spark.driver.maxResultSize", "1g");
    return limit > 0 ? limit / 2 : Long.MAX_VALUE;
  }

  private interface Work<T> extends Serializable {
    Iterator<T> run(Frame frame);
  }

  private <T> RDD<T> tasks(Optional<Input> input, long bytes, Work<T> work) {
    Frame.Limits limits = new Frame.Limits(Long.MAX_VALUE, bytes, schedule.interpretedInTasks());
    Reservation common = Capacity.of(spark.sparkContext()).reservation(0, 0);
    int count = schedule.tasks();
    if (input.isEmpty()) {
      return Stage.gathering(
          spark.sparkContext(),
          count,
          List.of(),
          task -> work.run(frame(limits, common, task.partition(), count)));
    }
    RDD<InternalRow> rows = input.get().rows();
    int[] fields = input.get().fields().stream().mapToInt(Integer::intValue).toArray();
    List<KeyedColumn.Source> shown = schedule.readsAhead() ? shownColumns() : List.of();
    return Stage.aligned(
        List.of(rows),
        task -> {
          shown.forEach(column -> KeyedColumn.of(column).readAhead());
          return work.run(
              frame(limits, common, 0, 1).fedWith(ScalaInterop.toJava(task.scan(rows)), fields));
        });
  }

  private List<KeyedColumn.Source> shownColumns() {
    return pipeline.results().stream()
        .flatMap(
            value -> value instanceof Stored stored ? stored.tables().stream() : Stream.empty())
        .toList();
  }

  private static Frame frame(Frame.Limits limits, Reservation common, int task, int tasks) {
    Map<Integer, Object> shared = common.share(ConcurrentHashMap::new);
    return new Frame(limits, Stage::stopIfKilled).asTask(task, tasks, shared);
  }

  @Override
  public String toString() {
    return schedule.tasks() == 0
        ? "on the driver"
        : schedule.driverSteps() > 0 || schedule.threads() > 0
            ? "on the driver, or in tasks"
            : "in tasks";
  }
}
