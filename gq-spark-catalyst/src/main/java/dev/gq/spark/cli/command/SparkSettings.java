package dev.gq.spark.cli.command;

import dev.gq.fix.FixKryoRegistrator;
import java.nio.file.Path;
import java.util.Map;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** The configuration of the command's Spark. What the user or spark-submit has set comes first. */
public final class SparkSettings {
  /** For graphs of a few rows, on which all the time goes into planning and scheduling. */
  public static final Map<String, String> TINY_GRAPHS = Map.of("spark.sql.shuffle.partitions", "2");

  /** With less heap than this for each core, a shuffle gets more and smaller partitions. */
  private static final long AMPLE_BYTES_PER_CORE = 1L << 30;

  private static final long USUAL_PARTITION_BYTES = 64 << 20;

  private SparkSettings() {}

  /**
   * The sizes of shuffles in one process. A task runs out of memory if it spills too often, since
   * Spark holds buffers for each spill.
   */
  public static Map<String, String> shuffles() {
    int cores = Runtime.getRuntime().availableProcessors();
    double scarcity =
        Math.max(
            1, (double) AMPLE_BYTES_PER_CORE * cores / (double) Runtime.getRuntime().maxMemory());
    return Map.of(
        "spark.sql.shuffle.partitions",
        Long.toString(Math.round(Math.max(8, 4 * cores) * scarcity)),
        "spark.sql.adaptive.advisoryPartitionSizeInBytes",
        Long.toString(Math.round((double) USUAL_PARTITION_BYTES / scarcity)));
  }

  static SparkConf of(
      @Nullable String master, Map<String, String> given, Map<String, String> preferred) {
    SparkConf conf = new SparkConf();
    boolean submitted = conf.contains("spark.submit.deployMode");
    given.forEach(conf::set);
    if (master != null) {
      conf.setMaster(master);
    }
    preferred.forEach(conf::setIfMissing);
    conf.setIfMissing("spark.master", "local[*]")
        .setIfMissing("spark.app.name", "gq")
        .setIfMissing("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
        .setIfMissing("spark.kryo.registrator", FixKryoRegistrator.class.getName())
        .setIfMissing("spark.kryoserializer.buffer.max", "1g")
        .setIfMissing("spark.sql.ui.explainMode", "simple")
        .setIfMissing("spark.ui.showConsoleProgress", "false");
    if (conf.get("spark.master").matches("local(\\[.*])?")) {
      forOneProcess(conf);
    } else if (!submitted) {
      Option<String> jar = SparkContext.jarOfClass(SparkSettings.class);
      if (jar.isDefined()) {
        conf.setIfMissing("spark.jars", jar.get());
      }
    }
    return conf;
  }

  private static void forOneProcess(SparkConf conf) {
    shuffles().forEach(conf::setIfMissing);
    Path warehouse = Path.of(System.getProperty("java.io.tmpdir"), "gq-warehouse");
    conf.setIfMissing("spark.driver.host", "127.0.0.1")
        .setIfMissing("spark.driver.bindAddress", "127.0.0.1")
        .setIfMissing("spark.ui.enabled", "false")
        .setIfMissing("spark.driver.maxResultSize", "0")
        .setIfMissing("spark.sql.warehouse.dir", warehouse.toUri().toString())
        // Otherwise a task that runs out of memory ends the process without a word.
        .setIfMissing("spark.executor.killOnFatalError.depth", "0");
  }
}
