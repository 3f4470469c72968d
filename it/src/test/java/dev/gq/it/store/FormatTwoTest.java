package dev.gq.it.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gq.it.LocalSpark;
import dev.gq.physical.graph.GraphStore;
import dev.gq.physical.log.GraphState;
import dev.gq.physical.lookup.KeyIndex;
import dev.gq.physical.lookup.KeyedColumn;
import dev.gq.physical.lookup.NeighborLists;
import dev.gq.physical.scan.Snapshot;
import dev.gq.physical.table.StoredTable;
import dev.gq.physical.table.TableStatistics.Bounds;
import dev.gq.physical.table.TableStatistics.Degrees;
import dev.gq.spark.BranchInfo;
import dev.gq.spark.Gq;
import dev.gq.spark.GqGraph;
import dev.gq.spark.WriteOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.unsafe.types.UTF8String;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Opens a graph of format 2. Never make it anew: a build that cannot read it has broken the format.
 *
 * <ol>
 *   <li>init, with schema.pg. A vacuum has dropped this commit.
 *   <li>A load of seed.jsonl with the mark seed:7, tagged "loaded". It derived a table for each
 *       type, which no later write renewed.
 *   <li>index
 *   <li>An edge from 300 to -1.
 *   <li>The deletion of person 20.
 *   <li>A patch that gives person 300 the rank 2.
 *   <li>A migration. Firm became Shop and gained sizes, age became years, rank an I64 and the
 *       target of Pays a Party. Unused went.
 *   <li>The sizes of acme, and its payment to 300.
 * </ol>
 *
 * <p>The branch "audit" starts there. It added a note, and read the samples in a write that changed
 * nothing.
 */
class FormatTwoTest {
  private static final Path FIXTURE = Path.of("src/test/resources/dev/gq/it/store/format-2");

  private final SparkSession spark = LocalSpark.newSession();
  @TempDir Path copy;

  @BeforeEach
  void copy() throws IOException {
    Fixtures.copyGraph(FIXTURE, copy);
  }

  @Test
  void holdsEveryValueAndFindsEveryFormOfId() throws IOException {
    GqGraph graph = Gq.open(spark, copy.toString());

    assertThat(Reads.export(graph.at("loaded")))
        .containsExactlyInAnyOrderElementsOf(Files.readAllLines(FIXTURE.resolve("seed.jsonl")));
    String query = "query q() { match { $n: %s } where $n.@id in [%s] return { $n.@id } }";
    assertThat(Reads.rows(graph, query.formatted("Person", "\"-1\", \"20\", \"0300\", \"x\"")))
        .containsExactly("-1");
    assertThat(Reads.rows(graph, query.formatted("Note", "\"0000000z9kq4m7xw\", \"given\"")))
        .containsExactlyInAnyOrder("0000000z9kq4m7xw", "given");
  }

  @Test
  void itsMigratedTablesHaveTheirValuesAndIds() {
    GqGraph graph = Gq.open(spark, copy.toString());
    List<String> lines = Reads.export(graph);
    assertThat(lines)
        .contains(
            """
          {"type":"Person","data":{"name":"ada","number":-1,"mail":"a@x","years":36,"rank":1,"bio":"running foxes","face":[1.0,2.0]}}""",
            """
          {"type":"Person","data":{"number":300,"years":7,"rank":2,"face":[4.0,4.0]}}""",
            """
          {"type":"Shop","data":{"sizes":[1,2],"code":"acme","flags":[true,false]}}""")
        .hasSize(11);
    assertThat(
            Reads.rows(
                graph,
                "query q() { match { $a $e:pays $b } return { $e.@id, $a.@type, $b.@type } }"))
        .containsExactlyInAnyOrder(
            "[\"Firm\",\"acme\",\"acme\"] Shop Shop",
            "[\"Person\",\"-1\",\"acme\"] Person Shop",
            "[\"Firm\",\"acme\",\"Person\",\"300\"] Shop Person");
    assertThat(Reads.rows(graph.changes("Person", "loaded", null).select("op", "id")))
        .containsExactlyInAnyOrder("delete 20", "update 300");
    assertThat(Reads.rows(graph.changes("Pays", "loaded", null).select("op")))
        .containsExactly("insert");

    graph.compact();
    graph.vacuum(1);
    assertThat(Reads.export(graph)).containsExactlyInAnyOrderElementsOf(lines);
  }

  @Test
  void itsIndexesAndStatisticsAreUsed() {
    GqGraph graph = Gq.open(spark, copy.toString());
    String ranked =
        "query q() { match { let $all = { match { $p: Person } return { $p } }, from ? as $s } return { $p.number } }";
    String text = ranked.replace("?", "bm25($all, $p.bio, \"fox\")");
    String vector = ranked.replace("?", "nearest($all, $p.face, [3.0, 3.0], k: 1)");

    assertThat(graph.describe().get(0).indexes())
        .containsAllEntriesOf(Map.of("scalar_years", 2L, "text_bio", 2L, "vector_face", 2L));
    assertThat(graph.explain(text)).contains("by index text_bio");
    assertThat(Reads.rows(graph, text)).containsExactly("-1");
    assertThat(Reads.rows(graph.at(3), vector)).containsExactly("20");
    assertThat(Reads.rows(graph, vector)).containsExactly("300");
    assertThat(
            Reads.rows(graph, "query q() { match { $p: Person { years: 7 } } return { $p.@id } }"))
        .containsExactly("300");

    GraphState latest = GraphStore.open(spark, copy.toString()).latest().state();
    assertThat(latest.nodes("Person").statistics().bounds("years")).contains(new Bounds(7, 36));
    assertThat(
            latest.table(latest.schema().edge("Knows").orElseThrow()).statistics().degrees(false))
        .contains(new Degrees(1, 2, 4));
  }

  @Test
  void itsHistoryMarksAndConstraintsHold() {
    GqGraph graph = Gq.open(spark, copy.toString());
    String sample = "query w() { match { $s: Sample } update $s set { f64: 1.0 } }";

    assertThat(graph.tags()).isEqualTo(Map.of("loaded", 2L));
    assertThat(graph.branches()).containsExactly(new BranchInfo("audit", null, 8, 9));
    assertThat(Reads.rows(graph.branch("audit").changes("Note", 8, 9).selectExpr("after.tags[0]")))
        .containsExactly("audited");
    assertThat(Shop.error(() -> graph.at(1))).startsWith("G3").contains("vacuum");
    assertThat(
            Shop.error(
                () -> graph.write("query w() { insert Person { number: 1, mail: \"a@x\" } }")))
        .startsWith("E9")
        .contains("unique");
    assertThat(graph.with(new WriteOptions().once("seed:7")).write(sample).alreadyApplied())
        .isTrue();
    assertThat(graph.with(new WriteOptions().once("seed:8")).write(sample).changed()).isTrue();
    assertThat(Shop.error(() -> graph.publish("audit")))
        .startsWith("E10")
        .contains("changed Sample");
    graph.restore("loaded");
    assertThat(Reads.export(graph)).isEqualTo(Reads.export(graph.at(2)));
  }

  @Test
  void itsDerivedTablesAnswerUnderTheLaterWrites() {
    Snapshot latest = GraphStore.open(spark, copy.toString()).latest();
    StoredTable people = latest.table(latest.schema().node("Person").orElseThrow()).stored();
    StoredTable notes = latest.table(latest.schema().node("Note").orElseThrow()).stored();
    StoredTable knows = latest.table(latest.schema().edge("Knows").orElseThrow()).stored();

    assertThat(List.of(people, notes, knows)).allMatch(table -> table.derived().isPresent());
    KeyIndex numbers = KeyIndex.of(new KeyedColumn.Source(people, "number"));
    assertThat(numbers.find(300)).containsExactly(2);
    assertThat(numbers.find(20)).isEmpty();
    assertThat(
            KeyIndex.of(new KeyedColumn.Source(notes, "_id")).find(UTF8String.fromString("given")))
        .containsExactly(1);
    for (boolean reversed : List.of(false, true)) {
      var source =
          new NeighborLists.Source(List.of(new NeighborLists.Leg(knows, reversed, 0)), 3, false);
      NeighborLists.Page page = NeighborLists.of(source).page(0);
      assertThat(page.offsets).startsWith(0, 1, 1, 2);
      assertThat(page.targets).containsExactly(2, 0);
    }
  }

  /**
   * A second graph, whose type has no vector and so keeps its texts in Lance's file format 2.1: a
   * load of seed.jsonl, which derived a table for each type, and index.
   */
  @Test
  void compressedTextsAreReadAndSearched(@TempDir Path other) throws IOException {
    Path fixture = FIXTURE.resolveSibling("format-2-text");
    Fixtures.copyGraph(fixture, other);
    GqGraph graph = Gq.open(spark, other.toString());
    String ranked =
        """
        query q() {
          match { from bm25({ match { $p: Page } return { $p } }, $p.body, "fox") as $s, $p cites $q }
          return { $q.title }
        }""";

    assertThat(Reads.export(graph))
        .containsExactlyInAnyOrderElementsOf(Files.readAllLines(fixture.resolve("seed.jsonl")));
    assertThat(graph.explain(ranked)).contains("by index text_body");
    assertThat(Reads.rows(graph, ranked)).containsExactly("Éclair");
  }
}
