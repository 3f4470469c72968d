package dev.gq.spark.translate.lookup;

import dev.gq.physical.adjacency.Capacity;
import dev.gq.physical.spark.CancelWatch;
import dev.gq.physical.spark.SparkInternals;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.sql.SparkSession;

/**
 * Runs the tasks of look-ups on threads of the driver. With a local master those are the cores and
 * the memory that a job would use, so the job would add only its planning, scheduling and copying.
 */
final class DriverThreads {
  private static final long IDLE_SECONDS = 60;
  private static final long WATCHED_EVERY_MILLIS = 20;

  /** By size. All reads share one, which bounds their memory as the slots of an executor do. */
  private static final Map<Integer, ExecutorService> POOLS = new ConcurrentHashMap<>();

  /** One task, which has to call {@code stopIfEnded} now and then. */
  interface Work<T> {
    T run(int task, Runnable stopIfEnded);
  }

  private DriverThreads() {}

  /** The results, in the order of the tasks. The first failure is thrown, and stops the others. */
  static <T> List<T> run(SparkSession spark, int tasks, Work<T> work) {
    int slots = Capacity.of(spark.sparkContext()).slots();
    CompletionService<T> pool =
        new ExecutorCompletionService<>(POOLS.computeIfAbsent(slots, DriverThreads::pool));
    AtomicBoolean hasEnded = new AtomicBoolean();
    Runnable stopIfEnded =
        () -> {
          if (hasEnded.get()) {
            throw new CancellationException("The read has ended");
          }
        };
    ClassLoader loader = Thread.currentThread().getContextClassLoader();
    List<Future<T>> started = new ArrayList<>();
    try (CancelWatch watch = new CancelWatch(spark.sparkContext())) {
      for (int task = 0; task < tasks; task++) {
        int index = task;
        started.add(
            pool.submit(
                () -> {
                  stopIfEnded.run();
                  Thread.currentThread().setContextClassLoader(loader);
                  return SparkInternals.withActive(spark, () -> work.run(index, stopIfEnded));
                }));
      }
      return await(pool, started, watch);
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      throw new CancellationException("The query was interrupted");
    } catch (ExecutionException failure) {
      return ExceptionUtils.rethrow(failure.getCause());
    } finally {
      hasEnded.set(true);
    }
  }

  private static <T> List<T> await(
      CompletionService<T> pool, List<Future<T>> started, CancelWatch watch)
      throws InterruptedException, ExecutionException {
    for (int left = started.size(); left > 0; ) {
      watch.check();
      Future<T> ended = pool.poll(WATCHED_EVERY_MILLIS, TimeUnit.MILLISECONDS);
      if (ended != null) {
        ended.get();
        left--;
      }
    }
    List<T> results = new ArrayList<>();
    for (Future<T> task : started) {
      results.add(task.get());
    }
    return results;
  }

  private static ExecutorService pool(int size) {
    ThreadPoolExecutor pool =
        new ThreadPoolExecutor(
            size,
            size,
            IDLE_SECONDS,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            work -> {
              // It would else inherit the session and the job group of its first caller.
              Thread thread = new Thread(null, work, "gq-lookups", 0, false);
              thread.setDaemon(true);
              return thread;
            });
    pool.allowCoreThreadTimeOut(true);
    return pool;
  }
}
