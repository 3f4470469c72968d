package dev.gq.physical.spark;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.spark.Dependency;
import org.apache.spark.NarrowDependency;
import org.apache.spark.Partition;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext;
import org.apache.spark.TaskContext$;
import org.apache.spark.TaskContextImpl;
import org.apache.spark.executor.TaskMetrics;
import org.apache.spark.memory.TaskMemoryManager;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.storage.StorageLevel;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** Computes RDDs in the calling thread, for work that takes less time than scheduling a job. */
public final class OnDriver {
  /**
   * Spark's own variable stays unset, since its block manager refuses a task that it has not seen.
   */
  private static final ThreadLocal<TaskContext> STAND_IN = new ThreadLocal<>();

  /** Below the numbers of Spark's tasks, with which these share a memory manager. */
  private static final AtomicLong TASK_NUMBERS = new AtomicLong(Long.MIN_VALUE);

  private OnDriver() {}

  /** The task of this thread or, within {@link #collect}, what stands in for one. */
  public static @Nullable TaskContext currentTask() {
    TaskContext task = TaskContext.get();
    return task != null ? task : STAND_IN.get();
  }

  /** Whether the RDD stems only from allowed ones, with no shuffle and no cache on the way. */
  public static boolean canCompute(RDD<?> rdd, Predicate<RDD<?>> isAllowed) {
    if (isAllowed.test(rdd)) {
      return true;
    }
    List<Dependency<?>> parents = ScalaInterop.list(rdd.dependencies());
    return rdd.getStorageLevel().equals(StorageLevel.NONE())
        && !parents.isEmpty()
        && parents.stream()
            .allMatch(
                parent ->
                    parent instanceof NarrowDependency && canCompute(parent.rdd(), isAllowed));
  }

  /** Each partition is computed as if by a task, whose end closes what it has opened. */
  public static <T> List<T> collect(RDD<T> rdd) {
    List<T> items = new ArrayList<>();
    for (Partition partition : rdd.partitions()) {
      TaskContext task = TaskContext$.MODULE$.empty();
      STAND_IN.set(task);
      try {
        ScalaInterop.toJava(rdd.iterator(partition, task)).forEachRemaining(items::add);
      } finally {
        STAND_IN.remove();
        task.markTaskCompleted(Option.empty());
      }
    }
    return items;
  }

  /**
   * The rows of a plan that has one partition, and reads no cache and no shuffle; none if they are
   * too large. Spark's operators find a task's memory and settings, so they can aggregate and sort.
   */
  public static Optional<InternalRow[]> rows(SparkPlan plan, long mostBytes) {
    RDD<InternalRow> rdd = plan.execute();
    return asTask(
        rdd.context(),
        task -> {
          List<InternalRow> rows = new ArrayList<>();
          long bytes = 0;
          for (var left = rdd.iterator(rdd.partitions()[0], task); left.hasNext(); ) {
            UnsafeRow row = (UnsafeRow) left.next();
            bytes += row.getSizeInBytes();
            if (bytes > mostBytes) {
              return Optional.empty();
            }
            rows.add(row.copy());
          }
          return Optional.of(rows.toArray(InternalRow[]::new));
        });
  }

  private static <T> T asTask(SparkContext spark, Function<TaskContext, T> work) {
    long number = TASK_NUMBERS.incrementAndGet();
    TaskMemoryManager memory = new TaskMemoryManager(spark.env().memoryManager(), number);
    TaskContext task =
        Constructors.create(
            TaskContextImpl.class,
            0,
            0,
            0,
            number,
            0,
            1,
            memory,
            spark.getLocalProperties(),
            spark.env().metricsSystem(),
            TaskMetrics.empty(),
            1);
    // To get memory it may evict a cached block, which only a known task can lock.
    spark.env().blockManager().registerTask(number);
    TaskContext$.MODULE$.setTaskContext(task);
    try {
      return work.apply(task);
    } finally {
      try {
        task.markTaskCompleted(Option.empty());
      } finally {
        TaskContext$.MODULE$.unset();
        spark.env().blockManager().releaseAllLocksForTask(number);
        memory.cleanUpAllAllocatedMemory();
      }
    }
  }
}
