package dev.gq.it.bench;

import dev.gq.fix.FixKryoRegistrator;
import dev.gq.physical.spark.ScalaInterop;
import dev.gq.spark.cli.command.SparkSettings;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;
import scala.Function1;
import scala.collection.Iterator;

/** The Spark that the benchmarks run on: all cores, and otherwise Spark's defaults. */
public final class BenchSpark {
  private BenchSpark() {}

  public static SparkSession.Builder builder() {
    return SparkSession.builder()
        .master("local[*]")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.driver.bindAddress", "127.0.0.1")
        .config("spark.ui.enabled", false)
        .config("spark.log.level", "ERROR");
  }

  /** What the {@code gq} command sets. */
  public static SparkConf commandSettings() {
    SparkConf conf = new SparkConf();
    SparkSettings.shuffles().forEach(conf::set);
    return conf.set("spark.log.level", "OFF")
        .set("spark.sql.ui.explainMode", "simple")
        .set("spark.sql.ui.retainedExecutions", "10")
        .set("spark.driver.maxResultSize", "0")
        .set("spark.executor.killOnFatalError.depth", "0")
        .set("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
        .set("spark.kryo.registrator", FixKryoRegistrator.class.getName())
        .set("spark.kryoserializer.buffer.max", "1g");
  }

  /** The settings with which hand-written Spark does best on one machine. */
  public static void tunePeer(SparkSession spark, int partitions) {
    spark.conf().set("spark.sql.shuffle.partitions", partitions);
    spark.conf().set("spark.sql.autoBroadcastJoinThreshold", "64m");
    spark.conf().set("spark.sql.join.preferSortMergeJoin", false);
    spark.conf().set("spark.sql.constraintPropagation.enabled", false);
    spark.conf().set("spark.sql.inMemoryColumnarStorage.compressed", false);
  }

  /** Waits for cancelled tasks to end, and drops whatever is cached. */
  public static void clear(SparkSession spark) {
    // A barrier stage starts only once all slots are free, so it outwaits cancelled tasks.
    int slots = spark.sparkContext().defaultParallelism();
    spark
        .range(0, slots, 1, slots)
        .rdd()
        .barrier()
        .mapPartitions(
            (Function1<Iterator<Long>, Iterator<Long>> & Serializable) rows -> rows,
            false,
            ScalaInterop.<Long>anyTag())
        .count();
    spark.catalog().clearCache();
    // Waiting would fail where the owner of the blocks is removing them too.
    List.copyOf(
            JavaSparkContext.fromSparkContext(spark.sparkContext()).getPersistentRDDs().values())
        .forEach(rdd -> rdd.unpersist(false));
  }
}
