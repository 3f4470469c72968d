package dev.gq.it.recursion;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gq.it.LocalSpark;
import dev.gq.physical.adjacency.MemoryBudget;
import dev.gq.physical.load.Input;
import dev.gq.physical.spark.ScalaInterop;
import dev.gq.physical.store.LoadMode;
import dev.gq.spark.Gq;
import dev.gq.spark.GqGraph;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The runner on stored edges that span batches and fragments, and that change between reads. */
class StoredEdgesTest {
  private static final int NODES = 3000;
  private static final String SCHEMA =
      "node V { n: I64 @key }\nedge E: V -> V { w: I32  maybe: I64? }";
  private static final String READ =
      """
      query f() @budget(rounds = 999) {
        match { from union({ match { $v: V } where $v.n = 0 return { $v, 0 as d } },
                           { match { from f(), %s } return { $u as v, $d + %s as d } }) }
        return { $v, min($d) as d }
      }
      query q() { match { from f() } return { $v.n, $d } }
      """;

  private record Edge(long from, long to, int w, Long maybe) {}

  private final SparkSession spark = LocalSpark.newSession();
  private final Random random = new Random(3);
  private final List<Edge> edges = new ArrayList<>();

  @Test
  void givesTheDistancesOfEachCommit(@TempDir Path directory) throws IOException {
    GqGraph graph = Gq.create(spark, directory.resolve("graph").toString(), SCHEMA);
    graph.load(List.of(Input.rows("V", spark.range(NODES).toDF("n"))), LoadMode.APPEND);
    load(graph, directory, 80_000);
    check(graph, "partitioned");
    check(graph, "local");

    load(graph, directory, 2000);
    check(graph, "local");

    graph.write("query thin() { match { $e: E } where $e.w < 20 delete $e }");
    edges.removeIf(edge -> edge.w() < 20);
    check(graph, "local");

    spark.conf().set("spark.sql.adaptive.enabled", false);
    String read = READ.formatted("$v $e:e $u", "$e.w");
    assertThat(edgesScanned(graph, read)).isZero();
    MemoryBudget.EXECUTOR.emptyCaches();
    assertThat(edgesScanned(graph, read)).isEqualTo(edges.size());
  }

  /** Each node leads to four, and only the last ones lead nowhere. */
  @Test
  void readsAllEdgesOnlyForALongFrontier(@TempDir Path directory) {
    int nodes = 300_000;
    GqGraph graph = Gq.create(spark, directory.resolve("graph").toString(), SCHEMA);
    Dataset<Row> links =
        spark
            .range(4L * nodes)
            .selectExpr("id div 4 as `from`", "id div 4 + 1 + id % 4 as `to`", "1 as w")
            .where("`to` < " + nodes);
    graph.load(
        List.of(Input.rows("V", spark.range(nodes).toDF("n")), Input.rows("E", links)),
        LoadMode.APPEND);
    for (int reach : new int[] {500, nodes}) {
      String read =
          READ.formatted("$v e $u", "1")
              .replace("n = 0", "n = " + (nodes - reach))
              .replace("999", "99999");
      assertThat(graph.explain(read, "q", Map.of())).contains("Lookups (driver warily)");
      int before = spark.sparkContext().dagScheduler().numTotalJobs();
      Row total =
          graph.query(read, "q", Map.of()).selectExpr("count(*)", "sum(d)").collectAsList().get(0);
      assertThat(total.getLong(0)).isEqualTo(reach);
      assertThat(total.getLong(1))
          .isEqualTo(LongStream.range(0, reach).map(ahead -> (ahead + 3) / 4).sum());
      assertThat(spark.sparkContext().dagScheduler().numTotalJobs() > before)
          .isEqualTo(reach == nodes);
    }
  }

  private void load(GqGraph graph, Path directory, int count) throws IOException {
    StringBuilder csv = new StringBuilder("from,to,w,maybe\n");
    for (int made = 0; made < count; made++) {
      long from = (long) (NODES * Math.pow(random.nextDouble(), 4));
      Long maybe = from % 7 == 3 ? null : Long.valueOf(random.nextInt(50));
      Edge edge = new Edge(from, random.nextInt(NODES), random.nextInt(1000), maybe);
      edges.add(edge);
      csv.append("%d,%d,%d,%s\n".formatted(from, edge.to(), edge.w(), Objects.toString(maybe, "")));
    }
    Path file = Files.writeString(directory.resolve(count + ".csv"), csv);
    graph.load(List.of(Input.file(file.toString(), "E")), LoadMode.APPEND);
  }

  private void check(GqGraph graph, String strategy) {
    spark.conf().set("spark.gq.fix.strategy", strategy);
    List<Edge> reversed =
        edges.stream().map(edge -> new Edge(edge.to(), edge.from(), edge.w(), null)).toList();
    assertThat(rows(graph, "$v e $u", "1")).isEqualTo(distances(edges, edge -> 1L));
    assertThat(rows(graph, "$v $e:e $u", "$e.w"))
        .isEqualTo(distances(edges, edge -> (long) edge.w()));
    assertThat(rows(graph, "$v $e:e $u", "$e.maybe")).isEqualTo(distances(edges, Edge::maybe));
    assertThat(rows(graph, "$u $e:e $v", "$e.w"))
        .isEqualTo(distances(reversed, edge -> (long) edge.w()));
  }

  private static Map<Long, Object> rows(GqGraph graph, String hop, String term) {
    Map<Long, Object> found = new HashMap<>();
    for (Row row : graph.query(READ.formatted(hop, term), "q", Map.of()).collectAsList()) {
      assertThat(found).doesNotContainKey(row.getLong(0));
      found.put(row.getLong(0), row.get(1));
    }
    return found;
  }

  /** A node that only a null weight leads to has a null distance. */
  private static Map<Long, Long> distances(List<Edge> edges, Function<Edge, Long> weights) {
    Map<Long, Long> known = new HashMap<>(Map.of(0L, 0L));
    for (Map<Long, Long> before = Map.of(); !before.equals(known); ) {
      before = new HashMap<>(known);
      for (Edge edge : edges) {
        Long near = known.get(edge.from());
        Long weight = weights.apply(edge);
        if (near != null && weight != null) {
          known.merge(edge.to(), near + weight, Math::min);
        } else if (known.containsKey(edge.from())) {
          known.putIfAbsent(edge.to(), null);
        }
      }
    }
    return known;
  }

  private static long edgesScanned(GqGraph graph, String read) {
    Dataset<Row> rows = graph.query(read, "q", Map.of());
    rows.collectAsList();
    return ScalaInterop.list(rows.queryExecution().executedPlan().collectLeaves()).stream()
        .filter(leaf -> leaf.toString().contains("LanceScan E"))
        .mapToLong(leaf -> leaf.longMetric("numOutputRows").value())
        .sum();
  }
}
