package dev.gq.it.lookup;

import static dev.gq.it.lookup.SkewedGraph.expected;
import static dev.gq.it.lookup.SkewedGraph.jobsSoFar;
import static dev.gq.it.lookup.SkewedGraph.lines;
import static dev.gq.it.lookup.SkewedGraph.ranked;
import static dev.gq.it.lookup.SkewedGraph.sorted;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gq.spark.GqGraph;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Reads from hubs, which are far larger than their estimates, move on to where they fit. */
class GivingUpTest {
  private static final String MEMORY = "spark.gq.lookups.memoryBytes";

  /** Holds the lists and the columns, but no more than some ten thousand rows. */
  private static final String SCANT = "6000000";

  private static final String HUBS =
      IntStream.range(0, 8).mapToObj(rank -> "" + ranked(rank)).collect(joining(", "));
  private static final String FROM_HUB = "$a knows $b, $b knows $c } where $a.n = " + ranked(0);
  private static final String HUB_WALKS =
      " from e x join e y on y.a = x.b join p on n = y.b where x.a = " + ranked(0);

  @Test
  void theDriverGivesUpForItsThreads() throws SQLException {
    String text =
        """
        query q() {
          match { $a $p:knows{3,3} $b } where $a.n = %d return { count($b.team) as n }
        }""";
    String sql =
        """
        with k as (select *, rowid id from main.k) select count(team)
        from k x join k y on y.a = x.b join k z on z.a = y.b join p on n = z.b
        where x.id != y.id and x.id != z.id and y.id != z.id and x.a = \
        """;
    GqGraph graph = SkewedGraph.open();
    for (int rank : new int[] {60_000, 0}) {
      String read = text.formatted(ranked(rank));
      assertThat(graph.explain(read)).contains("Lookups (driver first)");
      assertThat(jobsOf(graph.query(read), sql + ranked(rank))).isZero();
    }
  }

  @Test
  void tasksGiveUpOnGroupsThatOutgrowTheirMemory() throws SQLException {
    String text = "query q() { match { " + FROM_HUB + " return { $c.name, $b.n, count($a) as n } }";
    String sql = "select name, x.b, count(*)" + HUB_WALKS + " group by 1, 2";
    GqGraph graph = SkewedGraph.open(MEMORY, SCANT);

    assertThat(graph.explain(text)).contains("Lookups (driver first)");
    assertThat(jobsOf(graph.query(text), sql)).isGreaterThan(1);
    assertThat(
            jobsOf(
                graph.query(text).select("n"),
                "select count(*)" + HUB_WALKS + " group by name, x.b"))
        .isGreaterThan(1);
  }

  @Test
  void threadsGiveUpOnRowsThatCanBeStreamed() throws SQLException {
    String text =
        "query q() { match { $a knows $b, $b knows $c } where $a.n in [%s] return { $b.n as b, $c.n as c } }"
            .formatted(HUBS);
    String sql = "select x.b, y.b from e x join e y on y.a = x.b where x.a in (" + HUBS + ")";

    assertThat(jobsOf(SkewedGraph.open(MEMORY, SCANT).query(text), sql)).isEqualTo(1);
  }

  @Test
  void theDriverGivesUpOnTheRowsThatFollowACut() throws SQLException {

    String text =
        """
        query q() {
          match { from { match { $a: P } where $a.n in [%s] return { $a } limit 8 },
                  $a knows $b, $b knows $c }
          return { $b.n as b, $c.n as c }
        }"""
            .formatted(HUBS);
    String sql = "select x.b, y.b from e x join e y on y.a = x.b where x.a in (" + HUBS + ")";

    assertThat(jobsOf(SkewedGraph.open(MEMORY, SCANT).query(text), sql)).isGreaterThan(1);
  }

  @Test
  void tasksSendNoMoreThanTheDriverAccepts() throws SQLException {
    String text =
        "query q() { match { from { match { "
            + FROM_HUB
            + " return distinct { $b.n as b, $c.name as name } } } return { count($name) as n } }";
    GqGraph graph = SkewedGraph.open("spark.gq.lookups", "tasks");
    SparkConf conf = SkewedGraph.SPARK.sparkContext().conf();
    conf.set("spark.driver.maxResultSize", "1m");
    try {
      jobsOf(graph.query(text), "select count(distinct (x.b, name))" + HUB_WALKS);
    } finally {
      conf.remove("spark.driver.maxResultSize");
    }
  }

  @Test
  void aRecursionGivesUpForTheRunner() throws SQLException {

    String text =
        """
        query reach() {
          match { from union({ match { $s: P } where $s.n in [%s] return { $s, $s as p } },
                             { match { from reach(), $p knows $n } return { $s, $n as p } }) }
          return distinct { $s, $p }
        }
        query q() { match { from reach() } return { count($s) as n, sum($p.n) as total } }""";
    String sql =
        """
        with recursive r(s, n) as (select n, n from p where n in (%s)
                                   union select s, b from r join e on a = n)
        select count(*), sum(n) from r""";
    GqGraph graph = SkewedGraph.open();
    for (int hubs : new int[] {1, 24}) {
      String seeds =
          IntStream.range(0, hubs).mapToObj(rank -> "" + ranked(rank)).collect(joining(", "));
      String read = text.formatted(seeds);
      assertThat(graph.explain(read, "q", Map.of())).contains("Lookups (driver)");
      assertThat(jobsOf(graph.query(read, "q", Map.of()), sql.formatted(seeds)) > 0)
          .isEqualTo(hubs > 1);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"true", "false"})
  void theDriverAlsoRunsWhatFollowsItsRows(String generatesCode) throws SQLException {
    String text =
        """
      query reach() {
        match { from union({ match { $p: P } where $p.n = %d return { $p } },
                           { match { from reach(), $p knows $n } return { $n as p } }) }
        return distinct { $p }
      }
      query q() { match { from reach() } return { $p.n as n, $p.name as name, $p.team as team } }"""
            .formatted(ranked(0));
    String sql =
        "with recursive r(n) as (select %d::bigint union select b from r join e on a = n) "
            .formatted(ranked(0));
    String reached = " from r join p using (n)";
    Dataset<Row> rows =
        SkewedGraph.open("spark.sql.codegen.wholeStage", generatesCode).query(text, "q", Map.of());
    assertThat(
            jobsOf(
                rows.selectExpr("sum(n % 7)", "max(name)", "count(distinct team)"),
                sql + "select sum(n % 7), max(name), count(distinct team)" + reached))
        .isZero();
    assertThat(
            jobsOf(
                rows.where("n < 900").selectExpr("upper(name)").sort("n"),
                sql + "select upper(name)" + reached + " where n < 900"))
        .isZero();
    Column own =
        functions.udf((UDF1<Long, Long>) n -> n + 1, DataTypes.LongType).apply(rows.col("n"));
    assertThat(jobsOf(rows.select(own), sql + "select n + 1" + reached)).isPositive();
    assertThat(
            jobsOf(
                rows.selectExpr("repeat(name, 100)"), sql + "select repeat(name, 100)" + reached))
        .isPositive();
    assertThat(rows.selectExpr("sum(n)").queryExecution().executedPlan().toString())
        .doesNotContain("name#");

    String steps = "aggregate(sequence(1, 50), 0L, (total, step) -> total + step + n)";
    Dataset<Row> shared = rows.where("n < 9000").selectExpr(steps);
    List<String> totals =
        sorted(expected(sql + "select 1275 + 50 * n" + reached + " where n < 9000"));
    assertThat(
            IntStream.range(0, 6).parallel().mapToObj(run -> sorted(lines(shared.collectAsList()))))
        .containsOnly(totals);
  }

  @Test
  void manyGatheredBytesReachTasksApart() throws SQLException {
    String text =
        "query q() { match { $p: P } return { $p.n as n, concat(%s) as long } order { $p.n } }"
            .formatted(String.join(", ", Collections.nCopies(50, "$p.name")));
    Dataset<Row> rows = SkewedGraph.open().query(text);
    jobsOf(
        rows.coalesce(1).groupBy("long").count().selectExpr("sum(length(long) * count)").limit(1),
        "select sum(50 * length(name)) from p");
  }

  /** Checks the rows, and gives the number of jobs that they took. */
  private static int jobsOf(Dataset<Row> read, String sql) throws SQLException {
    int before = jobsSoFar();
    List<String> rows = lines(read.collectAsList());
    int jobs = jobsSoFar() - before;
    assertThat(sorted(rows)).isEqualTo(sorted(expected(sql)));
    return jobs;
  }
}
