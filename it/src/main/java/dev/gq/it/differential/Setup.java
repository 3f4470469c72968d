package dev.gq.it.differential;

import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.TimeZone;
import java.util.function.Supplier;
import org.apache.spark.sql.SparkSession;

/** The settings under which the engine runs one read. None of them may change its rows. */
record Setup(
    boolean pushdown,
    boolean adaptive,
    int partitions,
    String strategy,
    boolean broadcast,
    Evaluation evaluation,
    boolean abroad,
    String lookups,
    long lookupBytes) {
  /** How Spark evaluates expressions. Compiling costs more than a tiny read, so it is rarer. */
  enum Evaluation {
    INTERPRETED,
    GENERATED,
    WHOLE_STAGE
  }

  /** Look-ups search and recur only under {@code auto}. */
  private static final List<String> STRATEGIES =
      List.of(
          System.getProperty(
                  "gq.differential.strategies", "auto,auto,auto,local,partitioned,general")
              .split(",", -1));

  static final List<String> LOOKUPS =
      List.of(System.getProperty("gq.differential.lookups", "auto,tasks,off").split(",", -1));

  /** So little that tables do not fit, or that groups outgrow it and need their fallback. */
  private static final int SCANT_BYTES = 3000;

  static Setup of(long seed) {
    SplittableRandom random = new SplittableRandom(~seed);
    int evaluation = Math.max(0, random.nextInt(8) - 5);
    return new Setup(
        random.nextInt(3) > 0,
        random.nextInt(4) == 0,
        random.nextInt(5) == 0 ? 7 : 1,
        STRATEGIES.get(random.nextInt(STRATEGIES.size())),
        random.nextBoolean(),
        Evaluation.values()[evaluation],
        random.nextBoolean(),
        LOOKUPS.get(random.nextInt(LOOKUPS.size())),
        random.nextInt(6) == 0 ? random.nextInt(200, SCANT_BYTES) : 1L << 28);
  }

  Setup with(String otherLookups) {
    return new Setup(
        pushdown,
        adaptive,
        partitions,
        strategy,
        broadcast,
        evaluation,
        abroad,
        otherLookups,
        lookupBytes);
  }

  /** Runs an action under these settings. The JVM's zone and locale are restored afterwards. */
  <T> T apply(SparkSession spark, Supplier<T> action) {
    String zoneId = abroad ? "America/St_Johns" : "UTC";
    spark.conf().set("spark.gq.pushdown", pushdown);
    spark.conf().set("spark.gq.fix.strategy", strategy);
    spark.conf().set("spark.gq.lookups", lookups);
    spark.conf().set("spark.gq.lookups.memoryBytes", lookupBytes);
    spark.conf().set("spark.sql.adaptive.enabled", adaptive);
    spark.conf().set("spark.sql.shuffle.partitions", partitions);
    spark.conf().set("spark.sql.autoBroadcastJoinThreshold", broadcast ? "10m" : "-1");
    spark.conf().set("spark.sql.codegen.wholeStage", evaluation == Evaluation.WHOLE_STAGE);
    spark
        .conf()
        .set(
            "spark.sql.codegen.factoryMode",
            evaluation == Evaluation.INTERPRETED ? "NO_CODEGEN" : "CODEGEN_ONLY");
    // Spark would hide code that does not compile by running without it.
    spark.conf().set("spark.sql.codegen.fallback", false);
    spark.conf().set("spark.sql.ansi.enabled", abroad);
    spark.conf().set("spark.sql.session.timeZone", zoneId);

    TimeZone zone = TimeZone.getDefault();
    Locale locale = Locale.getDefault();
    TimeZone.setDefault(TimeZone.getTimeZone(zoneId));
    Locale.setDefault(abroad ? Locale.forLanguageTag("tr-TR") : Locale.ROOT);
    try {
      return action.get();
    } finally {
      TimeZone.setDefault(zone);
      Locale.setDefault(locale);
    }
  }
}
