package dev.gq.it.lookup;

import static dev.gq.it.lookup.SkewedGraph.expected;
import static dev.gq.it.lookup.SkewedGraph.lines;
import static dev.gq.it.lookup.SkewedGraph.ranked;
import static dev.gq.it.lookup.SkewedGraph.sorted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.gq.spark.GqGraph;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The result of look-ups is a DataFrame like any other, wherever they run. */
class SparkFeaturesTest {
  private static final String HOP =
      "query q() { match { $a knows $b } where $a.n = %d return { $b.n as n } }"
          .formatted(ranked(1));
  private static final String ENDS = "select b from e where a = " + ranked(1);

  static Stream<Arguments> results() {
    GqGraph inTasks = SkewedGraph.open("spark.gq.lookups", "tasks");
    Dataset<Row> seeds =
        inTasks
            .query("query q() { match { $a: P } return { $a.@id as a } }")
            .where("a = '" + ranked(1) + "'")
            .repartition(2);
    String fed =
        "query q($seeds: { $a: P }) { match { from $seeds, $a knows $b } return { $b.n as n } }";
    return Stream.of(
        arguments("on the driver", SkewedGraph.open().query(HOP)),
        arguments("streamed", inTasks.query(HOP)),
        arguments("gathered", inTasks.query(HOP.replace("return", "return distinct"))),
        arguments("fed by a shuffle", inTasks.query(fed, Map.of("seeds", seeds))));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("results")
  void takesPartInOtherPlans(String name, Dataset<Row> ends, @TempDir Path directory)
      throws SQLException {
    List<String> expected = sorted(expected(ENDS));
    List<Row> iterated = new ArrayList<>();
    ends.toLocalIterator().forEachRemaining(iterated::add);
    Dataset<Row> joined =
        ends.as("x").join(ends.union(ends).as("y"), functions.expr("x.n = y.n + 1")).select("x.n");

    assertThat(ends.queryExecution().executedPlan().toString()).contains("Lookup");
    assertThat(sorted(lines(iterated))).isEqualTo(expected);
    assertThat(lines(ends.takeAsList(5))).hasSize(5).isSubsetOf(expected);
    assertThat(sorted(lines(joined.collectAsList())))
        .isNotEmpty()
        .isEqualTo(
            sorted(
                expected(
                    "with x as (%s) select x.b from x join (from x union all from x) y on x.b = y.b + 1"
                        .formatted(ENDS))));
    String written = directory.resolve("ends").toString();
    ends.write().json(written);
    assertThat(
            sorted(
                lines(
                    SkewedGraph.SPARK.read().schema(ends.schema()).json(written).collectAsList())))
        .isEqualTo(expected);
    try {
      assertThat(sorted(lines(ends.cache().where("n >= 0").collectAsList()))).isEqualTo(expected);
    } finally {
      ends.unpersist();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"auto", "tasks"})
  void computesOnlyTheColumnsThatAreUsed(String lookups) throws SQLException {
    Dataset<Row> wide =
        SkewedGraph.open("spark.gq.lookups", lookups)
            .query(HOP.replace("return {", "return { $b.name as unused, $b.team as team,"));
    Dataset<Row> narrow = wide.where("team = 1").select("n");

    assertThat(narrow.queryExecution().executedPlan().toString())
        .contains("Lookup")
        .doesNotContain("unused");
    assertThat(sorted(lines(narrow.collectAsList())))
        .isNotEmpty()
        .isEqualTo(sorted(expected(ENDS + " and b in (select n from p where team = 1)")));
    assertThat(wide.groupBy().count().head().getLong(0)).isEqualTo(expected(ENDS).size());
  }

  @Test
  void keepsAnOrderOverSeveralPartitions() throws SQLException {
    Dataset<Row> names =
        SkewedGraph.open()
            .query(
                "query q() { match { $a knows $b } where $a.team = 1"
                    + " return { $b.name, $a.n } order { $b.name desc, $a.n } }");
    List<Row> iterated = new ArrayList<>();
    names.toLocalIterator().forEachRemaining(iterated::add);

    assertThat(names.rdd().getNumPartitions()).isGreaterThan(1);
    assertThat(lines(iterated))
        .isEqualTo(
            expected(
                "select y.name, a from e join p x on x.n = a join p y on y.n = b where x.team = 1"
                    + " order by 1 desc, 2"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"auto", "tasks"})
  @Timeout(60)
  void stopsWhenItsGroupIsCancelled(String lookups) throws InterruptedException {
    // The hub has far more walks than its estimate, so threads take them unless tasks are asked
    // for.
    String text =
        "query q() { match { $a $p:knows{1,6} $b } where $a.n = %d return { max($b.n + length($p)) as n } }";
    Dataset<Row> endless =
        SkewedGraph.open("spark.gq.lookups", lookups).query(text.formatted(ranked(0)));
    String runner = lookups.equals("auto") ? "gq-lookups" : "Executor";
    SparkContext spark = SkewedGraph.SPARK.sparkContext();
    CompletableFuture<List<Row>> rows =
        CompletableFuture.supplyAsync(
            () -> {
              spark.setJobGroup("endless", "endless", false);
              return endless.collectAsList();
            },
            action -> new Thread(action).start());
    while (walkingThreads(runner) == 0 && !rows.isDone()) {
      Thread.sleep(20);
    }
    spark.cancelJobGroup("endless");

    assertThat(rows)
        .failsWithin(Duration.ofSeconds(30))
        .withThrowableThat()
        .withMessageContaining("cancelled");
    while (walkingThreads(runner) > 0) {
      Thread.sleep(20);
    }
  }

  private static long walkingThreads(String name) {
    return Thread.getAllStackTraces().entrySet().stream()
        .filter(thread -> thread.getKey().getName().startsWith(name))
        .map(Map.Entry::getValue)
        .filter(stack -> Stream.of(stack).anyMatch(at -> at.getClassName().contains(".Walk")))
        .count();
  }
}
