package dev.gq.physical.lookup;

import static dev.gq.physical.TestGraph.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gq.compiler.type.Type;
import dev.gq.physical.SparkTypes;
import dev.gq.physical.TestGraph;
import dev.gq.physical.TestSpark;
import dev.gq.physical.adjacency.ReadCache;
import dev.gq.physical.store.LoadMode;
import dev.gq.physical.table.StoredTable;
import dev.gq.physical.write.Rows;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.unsafe.types.UTF8String;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Checks every look-up against plain collections, after each kind of write. */
class LookupTest {
  private static final String SCHEMA =
      """
      node N { n: I64 @key  name: String?  day: Date?  flag: Bool?  ratio: F32?  big: U64? }
      node Listed { tags: [String]? }
      edge E: N -> N { weight: I32 }
      """;
  private static final int NODES = 9000;
  private static final long TAG = 1L << 60;

  private record Edge(long source, long target, int weight) {}

  private final SparkSession spark = TestSpark.session().newSession();
  private final Random random = new Random(13);

  /** From each node's {@code n} to the number that its other properties are made from. */
  private final Map<Long, Integer> nodes = new TreeMap<>();

  private final Map<String, Edge> edges = new TreeMap<>();
  private TestGraph graph;
  private int weights;

  @ParameterizedTest(name = "derived tables: {0}")
  @ValueSource(booleans = {false, true})
  void lookUpsFollowTheWrites(boolean derives, @TempDir Path directory) {
    spark.conf().set("spark.gq.derived.leastRows", derives ? 1 : 1_000_000);
    spark.conf().set("spark.gq.derived.stalePercent", 1_000_000_000);
    // Small enough for several fragments, and for runs that are built by a shuffle.
    spark.conf().set("spark.gq.write.partitionBytes", derives ? 120_000 : 800_000);
    graph = TestGraph.create(spark, directory, SCHEMA);
    putNodes(LongStream.range(0, NODES).map(n -> 3 * n - 50).boxed().toList());
    putEdges(IntStream.range(0, 16_000).mapToObj(id -> "e" + id).toList());
    Optional<StoredTable> first = table("E").derived();
    assertThat(first.isPresent()).isEqualTo(derives);

    putNodes(List.of(1_000_000L, -50L, 1_000_001L));
    putNodes(some(nodes.keySet(), 20));
    // These get other ends and keep their keys.
    putEdges(some(edges.keySet(), 30));
    putEdges(List.of("new", "newer"));
    assertMatchesModel();

    List<Long> doomed = some(nodes.keySet(), 25);
    delete("N", "n", Set.copyOf(doomed));
    doomed.forEach(nodes::remove);
    edges
        .values()
        .removeIf(edge -> !nodes.containsKey(edge.source) || !nodes.containsKey(edge.target));
    List<String> cut = new ArrayList<>(some(edges.keySet(), 10));
    cut.addAll(List.of("new", "newer"));
    delete("E", "_id", Set.copyOf(cut));
    cut.forEach(edges::remove);
    putNodes(doomed.subList(0, 5));
    putEdges(List.of("newest"));
    assertThat(table("E").derived()).isEqualTo(first);
    assertMatchesModel();

    if (derives) {
      spark.conf().unset("spark.gq.derived.stalePercent");
      spark.conf().set("spark.gq.write.partitionBytes", 800_000);
      putNodes(List.of(2_000_000L));
      putEdges(List.of("last"));
      assertThat(table("E").derived()).isNotEqualTo(first);
      assertMatchesModel();

      graph.store().compact();
      assertMatchesModel();
    }
  }

  @Test
  void threadsGetWholePagesWhileTheCacheIsEmptied(@TempDir Path directory) {
    spark.conf().set("spark.gq.derived.leastRows", 1);
    graph = TestGraph.create(spark, directory, SCHEMA);
    putNodes(LongStream.range(0, NODES).boxed().toList());
    KeyedColumn column = KeyedColumn.of(source("N", "n"));

    assertThat(IntStream.range(0, 8).parallel().mapToObj(thread -> column.page(5000)).distinct())
        .hasSize(1);
    IntStream.range(0, 200)
        .parallel()
        .forEach(
            step -> {
              int key = step * 4099 % NODES;
              assertThat(column.page(key).bits(key & Pages.MASK)).isEqualTo(key);
              ReadCache.INSTANCE.evict(step % 2 == 0 ? 1 : Long.MAX_VALUE);
            });

    ReadCache.INSTANCE.evict(Long.MAX_VALUE);
    assertThat(ReadCache.INSTANCE.bytes()).isZero();
  }

  @Test
  void listsAndGeneratedIdsAreFound(@TempDir Path directory) {
    spark.conf().set("spark.gq.derived.leastRows", 1);
    graph = TestGraph.create(spark, directory, SCHEMA);
    String lookalike = "0123456789abcdef";
    load(
        "Listed",
        "@id tags",
        List.of(row(null, List.of("a", "é")), row("given", List.of()), row(lookalike, null)));

    KeyedColumn.Page tags = KeyedColumn.of(source("Listed", "tags")).page(0);
    assertThat(SparkTypes.fromCatalyst(source("Listed", "tags").type(), tags.object(0)))
        .isEqualTo(List.of("a", "é"));
    assertThat(List.of(tags.isNull(1), tags.isNull(2), tags.isNull(3)))
        .containsExactly(false, true, true);
    KeyIndex ids = KeyIndex.of(source("Listed", "_id"));
    assertThat(ids.find((UTF8String) KeyedColumn.of(source("Listed", "_id")).page(0).object(0)))
        .containsExactly(0);
    assertThat(ids.find(UTF8String.fromString("given"))).containsExactly(1);
    assertThat(ids.find(UTF8String.fromString(lookalike))).containsExactly(2);
    assertThat(NeighborLists.of(new NeighborLists.Source(List.of(), 3, true)).page(2).targets)
        .isEmpty();
  }

  @Test
  void aLargeTableIsSearchedBeforeAndAfterItsColumnIsHashed(@TempDir Path directory) {
    graph = TestGraph.create(spark, directory, SCHEMA);
    putNodes(LongStream.range(0, 33_000).boxed().toList());
    KeyIndex names = KeyIndex.of(source("N", "name"));
    KeyIndex days = KeyIndex.of(source("N", "day"));

    for (int seed : List.of(1, 2, 3, 4, 5, 6, 5000)) {
      int[] expected =
          nodes.keySet().stream()
              .filter(n -> nodes.get(n) == seed)
              .mapToInt(Long::intValue)
              .toArray();
      assertThat(names.find(UTF8String.fromString("é'" + seed))).isEqualTo(expected);
      assertThat(days.find(seed)).isEqualTo(expected);
    }
  }

  private void assertMatchesModel() {
    Map<Long, Integer> keys = new HashMap<>();
    graph
        .read("N", "n _key")
        .forEach(node -> keys.put((Long) node.get(0), ((Long) node.get(1)).intValue()));
    assertThat(keys.keySet().equals(nodes.keySet())).isTrue();
    List<Integer> live = new ArrayList<>();
    LiveKeys liveKeys = LiveKeys.of(table("N"));
    for (int key = liveKeys.next(0); key >= 0; key = liveKeys.next(key + 1)) {
      live.add(key);
    }
    assertThat(live).isEqualTo(keys.values().stream().sorted().toList());
    assertColumns(keys);
    assertIndexes(keys);
    for (List<Boolean> ways : List.of(List.of(false), List.of(true), List.of(false, true))) {
      assertLists(keys, ways);
    }
  }

  private void assertColumns(Map<Long, Integer> keys) {
    List<String> names = List.of("n", "name", "day", "flag", "ratio", "big", "_id");
    for (int column = 0; column < names.size(); column++) {
      Object[] expected = new Object[(int) table("N").keyBound()];
      for (Map.Entry<Long, Integer> node : nodes.entrySet()) {
        long n = node.getKey();
        expected[keys.get(n)] = column == 6 ? "" + n : nodeRow(n).get(column);
      }
      KeyedColumn.Source source = source("N", names.get(column));
      KeyedColumn values = KeyedColumn.of(source);
      Object[] found = new Object[expected.length];
      // Downwards, so that no page is read ahead.
      for (int key = found.length - 1; key >= 0; key--) {
        found[key] = held(source, values.page(key), key & Pages.MASK);
      }
      assertThat(Arrays.asList(found)).as(source.column()).isEqualTo(Arrays.asList(expected));
    }
  }

  private static Object held(KeyedColumn.Source source, KeyedColumn.Page page, int i) {
    if (page.isNull(i)) {
      return null;
    }
    return switch ((Type.Scalar) source.type()) {
      case I64 -> page.bits(i);
      case DATE -> LocalDate.ofEpochDay(page.bits(i));
      case BOOL -> page.bits(i) == 1;
      case F32 -> Float.intBitsToFloat((int) page.bits(i));
      default -> SparkTypes.fromCatalyst(source.type(), page.object(i));
    };
  }

  private void assertIndexes(Map<Long, Integer> keys) {
    KeyIndex byNumber = KeyIndex.of(source("N", "n"));
    KeyIndex byId = KeyIndex.of(source("N", "_id"));
    LongStream.concat(
            LongStream.iterate(-50, n -> n < 3 * NODES, n -> n + 7), LongStream.of(1_000_000))
        .forEach(
            n -> {
              int[] expected = keys.containsKey(n) ? new int[] {keys.get(n)} : new int[0];
              boolean right =
                  Arrays.equals(byNumber.find(n), expected)
                      && Arrays.equals(byId.find(UTF8String.fromString("" + n)), expected);
              assertThat(right).as("n = %s", n).isTrue();
            });
    assertThat(byId.find(UTF8String.fromString("01"))).isEmpty();
    assertThat(KeyIndex.of(source("N", "flag")).find(1))
        .isEqualTo(
            nodes.keySet().stream()
                .filter(n -> Boolean.TRUE.equals(nodeRow(n).get(3)))
                .mapToInt(keys::get)
                .sorted()
                .toArray());
  }

  /** An edge is known by its weight, which is found through its key. */
  private void assertLists(Map<Long, Integer> keys, List<Boolean> ways) {
    Set<Edge> expected = new HashSet<>();
    for (Edge edge : edges.values()) {
      for (boolean reversed : ways) {
        expected.add(
            new Edge(
                keys.get(reversed ? edge.target : edge.source),
                keys.get(reversed ? edge.source : edge.target),
                edge.weight));
      }
    }
    Comparator<Edge> order =
        Comparator.comparingLong(Edge::source)
            .thenComparingLong(Edge::target)
            .thenComparingInt(Edge::weight);
    assertThat(listed(ways, true).stream().sorted(order).toList())
        .isEqualTo(expected.stream().sorted(order).toList());
    assertThat(listed(ways, false))
        .isEqualTo(
            expected.stream()
                .map(edge -> new Edge(edge.source, edge.target, 0))
                .distinct()
                .sorted(order)
                .toList());
  }

  private List<Edge> listed(List<Boolean> ways, boolean withEdges) {
    StoredTable table = table("E");
    int bound = (int) table("N").keyBound();
    NeighborLists lists =
        NeighborLists.of(
            new NeighborLists.Source(
                ways.stream().map(reversed -> new NeighborLists.Leg(table, reversed, TAG)).toList(),
                bound,
                withEdges));
    KeyedColumn weightOf = KeyedColumn.of(source("E", "weight"));
    List<Edge> found = new ArrayList<>();
    for (int node = 0; node < bound; node++) {
      NeighborLists.Page page = lists.page(node);
      for (int i = page.offsets[node & Pages.MASK];
          i < page.offsets[(node & Pages.MASK) + 1];
          i++) {
        int key = withEdges ? Math.toIntExact(page.edges[i] - TAG) : 0;
        int weight = withEdges ? (int) weightOf.page(key).bits(key & Pages.MASK) : 0;
        found.add(new Edge(node, page.targets[i], weight));
      }
    }
    return found;
  }

  private List<Object> nodeRow(long n) {
    int seed = nodes.get(n);
    return seed % 7 == 0
        ? row(n, null, null, null, null, null)
        : row(
            n,
            "é'" + seed,
            LocalDate.ofEpochDay(seed),
            seed % 2 == 0,
            -seed / 4f,
            BigInteger.valueOf(seed).shiftLeft(54));
  }

  private void putNodes(List<Long> numbers) {
    numbers.forEach(n -> nodes.put(n, random.nextInt(1000)));
    load("N", "n name day flag ratio big", numbers.stream().map(this::nodeRow).toList());
  }

  /** With self-loops, parallel edges, and a hub that outgrows a task. */
  private void putEdges(List<String> ids) {
    List<Long> all = List.copyOf(nodes.keySet());
    List<List<Object>> rows = new ArrayList<>();
    for (String id : ids) {
      long source = all.get(random.nextInt(random.nextInt(3) == 0 ? 2 : all.size()));
      long target = random.nextInt(50) == 0 ? source : all.get(random.nextInt(all.size()));
      edges.put(id, new Edge(source, target, ++weights));
      rows.add(row(id, "" + source, "" + target, weights));
    }
    load("E", "@id @src @dst weight", rows);
  }

  private <T> List<T> some(Collection<T> items, int oneIn) {
    return items.stream().filter(item -> random.nextInt(oneIn) == 0).toList();
  }

  private void load(String type, String columns, List<List<Object>> rows) {
    Rows input = graph.rows(type, columns, rows);
    graph.store().commit("test", tx -> tx.load(graph.type(type), input, LoadMode.MERGE));
  }

  private void delete(String type, String column, Set<?> values) {
    Long[] keys =
        graph.read(type, column + " _key").stream()
            .filter(found -> values.contains(found.get(0)))
            .map(found -> (Long) found.get(1))
            .toArray(Long[]::new);
    graph.store().commit("test", tx -> tx.delete(graph.type(type), graph.keys(keys)));
  }

  private KeyedColumn.Source source(String type, String column) {
    return new KeyedColumn.Source(table(type), column);
  }

  private StoredTable table(String type) {
    return graph.store().latest().table(graph.type(type)).stored();
  }
}
