package dev.gq.it.lookup;

import static dev.gq.it.lookup.SkewedGraph.expected;
import static dev.gq.it.lookup.SkewedGraph.lines;
import static dev.gq.it.lookup.SkewedGraph.sorted;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.gq.compiler.diagnostic.GqException;
import dev.gq.physical.load.Input;
import dev.gq.physical.store.LoadMode;
import dev.gq.spark.Gq;
import dev.gq.spark.GqGraph;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Look-ups give DuckDB's rows where lists are long, tables have many pages and code is compiled.
 */
class LargeReadsTest {
  private static final String TRIANGLE = "$a knows $b, $b knows $c, $a knows $c";
  private static final String TRIANGLES =
      " from e x join e y on y.a = x.b join e z on z.a = x.a and z.b = y.b ";
  private static final String TWO_HOPS = " from e x join e y on y.a = x.b ";

  private final GqGraph auto = SkewedGraph.open();
  private final GqGraph inTasks = SkewedGraph.open("spark.gq.lookups", "tasks");

  private final GqGraph byJoins =
      SkewedGraph.open("spark.gq.lookups", "off", "spark.sql.shuffle.partitions", "2");

  static Stream<Arguments> reads() {
    return Stream.of(
        arguments(
            "columns that are read ahead",
            "Lookups",
            "match { $a $k:knows $b } where $a.score < $b.score and $k.w * 2 + 1 > 40"
                + " return { $b.team, count($a) as n, sum($a.score) as s, max($b.name) as m }",
            "select y.team, count(*), sum(x.score), max(y.name) from k join p x on x.n = a"
                + " join p y on y.n = b where x.score < y.score and w * 2 + 1 > 40 group by 1"),
        arguments(
            "many groups, with distinct nodes, float sums and percentiles",
            "Lookups",
            "match { $a $k:knows $b } return { $a.n % 3000 as r, $b.team, count(distinct $b) as n,"
                + " sum($k.w * 0.5) as s, percentile($k.w, 0.25) as q, count(distinct $k.w) as w }",
            "select a % 3000, team, count(distinct b), sum(w * 0.5)::double,"
                + " quantile_cont(w::double, 0.25), count(distinct w)"
                + " from k join p on n = b group by 1, 2"),
        arguments(
            "an optional part, a guarded value and a block in one batch",
            "Lookups",
            "match { $a: P, let $out = count { $a knows $x where $x.team = 1 },"
                + " optional { $b knows $a, let $t = $b.team + 1 where $t > 2 } }"
                + " where $out = 0 or 7 / $out > 1"
                + " return { $a.team, $t, count($a) as n, count($b) as m, sum($out) as s }",
            "with o as (select a n, count(*) c from e join p on n = b where team = 1 group by 1),"
                + " i as (select b n, team + 1 t from e join p on n = a where team > 1)"
                + " select team, t, count(*), count(t), sum(coalesce(c, 0)) from p"
                + " left join o using (n) left join i using (n)"
                + " where c is null or 7 // c > 1 group by 1, 2"),
        arguments(
            "the first rows, many of which tie on the first key",
            "Cut",
            "match { $a knows $b } return { $b.team as t, $a.n as x, $b.n as y }"
                + " order { t desc, x, y } limit 50",
            "select team, a, b from e join p on n = b order by 1 desc nulls last, 2, 3 limit 50"),
        arguments(
            "the greatest floats, whose pages are visited best first",
            "Scan b#",
            "match { $a knows $b } return { $b.score as s, $a.n as x, $b.n as y }"
                + " order { s desc, x, y } limit 40",
            "select score, a, b from e join p on n = b order by 1 desc, 2, 3 limit 40"),
        arguments(
            "the last keys, few of which have a row",
            "Cut",
            "match { $a knows $b } where $b.team != 0 return { $a.n as x, $b.n as y }"
                + " order { x desc, y } limit 40",
            "select a, b from e join p on n = b where team != 0 order by 1 desc, 2 limit 40"),
        arguments(
            "the first rows, which are null",
            "Cut",
            "match { $a knows $b } return { $a.team as t, $a.n as x, $b.n as y }"
                + " order { t nulls first, x, y } limit 40",
            "select team, a, b from e join p on n = a order by 1 nulls first, 2, 3 limit 40"),
        arguments(
            "the heaviest edges",
            "EdgeScan",
            "match { $a $k:knows $b } return { $k.w as w, $b.n as y, $a.n as x }"
                + " order { w desc, y, x } limit 30",
            "select w, b, a from k order by 1 desc, 2, 3 limit 30"),
        arguments(
            "a few edges by their own values",
            "EdgeScan",
            "match { $a $k:knows $b, $b knows $c } where $k.w = 42 and $c.team != 3"
                + " return { $a.n, $c.name }",
            "select k.a, name from k join e on e.a = k.b join p on n = e.b where w = 42 and team != 3"),
        arguments(
            "ranges that end at the edges of pages",
            "Lookups",
            "match { $a: P } where 8191 <= $a.n and $a.n <= 12288 and $a.score > 0.0 and $a.score < 100"
                + " return { $a.n }",
            "select n from p where n between 8191 and 12288 and score > 0 and score < 100"),
        arguments(
            "a range that only an optional part and a block test",
            "Lookups",
            "match { $a: P, optional { $a knows $b where $a.n < 100 } }"
                + " where not exists { $a knows $c where $a.n > 70000 }"
                + " return { count($a) as n, count($b) as m }",
            "select count(*), count(b) from p left join e on a = n and n < 100"
                + " where not (n > 70000 and n in (select a from e))"),
        arguments(
            "a block that ties two nodes",
            "Probe",
            "match { $a knows $m, $m knows $n, $n knows $b }"
                + " where $a.team > 0 and $m.team > 0 and $n.team > 0"
                + " and not exists { $a knows $x, $x knows $y, $y knows $b where $x.team > 1 and $y.team > 0 }"
                + " return { $a.team, count($b) as n }",
            "with f as (select a, b, team from e join p on n = a where team > 0),"
                + " w as (select distinct x.a, z.b from f x join f y on y.a = x.b"
                + " join f z on z.a = y.b where y.team > 1)"
                + " select x.team, count(*) from f x join f y on y.a = x.b join f z on z.a = y.b"
                + " anti join w on w.a = x.a and w.b = z.b group by 1"),
        arguments(
            "a thousand conjuncts",
            "Lookups",
            IntStream.range(0, 1000)
                .mapToObj(n -> "$a.n + " + n + " != " + 3 * n)
                .collect(
                    joining(
                        " and ",
                        "match { $a: P } where $a.n < 12000 and ",
                        " return { count($a) as n }")),
            "select count(*) from p where n < 12000 and (n % 2 = 1 or n >= 2000)"),
        arguments(
            "a streamed result",
            "Lookups",
            "match { $a knows $b } where $a.team = 3"
                + " return { $a.n, concat($b.name, \"!\") as name, $b.score * 2.0 as twice }",
            "select a, y.name || '!', y.score * 2 from e join p x on x.n = a join p y on y.n = b"
                + " where x.team = 3"),
        arguments(
            "a counted chain",
            "Repeat",
            "match { $a knows $b, $b knows $c, $c knows $d, $d knows $f } where $f.team = 2"
                + " return { $c.team, count($a) as n, sum(2) as twice, sum($c.n) as s }",
            "with i as (select y.b c, count(*) m"
                + TWO_HOPS
                + "group by 1), last as (select a, count(*) m from e join p on n = b"
                + " where team = 2 group by 1), o as (select e.a c, sum(m) m from e"
                + " join last on last.a = e.b group by 1)"
                + " select team, sum(i.m * o.m), 2 * sum(i.m * o.m), sum(n * i.m * o.m)"
                + " from i join o using (c) join p on n = c group by 1"),
        arguments(
            "subtotals at the far end of a chain",
            "part#",
            "match { $a knows $b, $b knows $c, $c knows $d } where $d.team != 3"
                + " return { $a.team, count($d) as n, sum($d.n) as s, min($d.name) as m,"
                + " floor(avg($d.team * $c.team) * 1000) as t, max($a.n) as top }",
            "with last as (select a, count(*) m, sum(d.n) s, min(d.name) l, sum(d.team * c.team) t, count(c.team) u"
                + " from e join p d on d.n = b join p c on c.n = a where d.team != 3 group by 1)"
                + " select team, sum(m), sum(s), min(l), floor(sum(t) / sum(u) * 1000), max(n)"
                + TWO_HOPS
                + "join last on last.a = y.b join p on n = x.a  group by 1"),
        arguments(
            "a subtotal beyond I64",
            "part#",
            "match { $a knows $b, $b knows $c, $c knows $d } where $a.team = 5 return { $a.n % 2 as odd,"
                + " sum(if($d.team = 0, 4611686018427387904, 0)) / 4611686018427387904.0 as n }",
            "select x.a % 2, count(*)"
                + TWO_HOPS
                + "join e z on z.a = y.b join p on p.n = x.a join p d on d.n = z.b where p.team = 5 and d.team = 0 group by 1"),
        arguments(
            "texts with codes, and texts that have them on some pages",
            "Lookups",
            "match { $a: P } where not ends_with(coalesce($a.city, \"x\"), \"2\") and not contains($a.note, \"17\")"
                + " return { upper($a.city) as c, left($a.note, 6) as t, $a.n / 9000 as r, count($a) as n,"
                + " count(distinct $a.note) as d, max_by($a.name, $a.team) as m }",
            "select upper(city), left(note, 6), n // 9000, count(*), count(distinct note),"
                + " first(name order by team desc, name) filter (team is not null) from p"
                + " where coalesce(city, 'x') not like '%2' and note not like '%17%' group by 1, 2, 3"),
        arguments(
            "searches that find few rows or many, beside a hash table",
            "Probe",
            "match { from { match { $x: P } return { $x.city as city, $x.team as t, avg($x.score) as mean } }, $a knows $b }"
                + " where $b.city = $city and $b.score > $mean"
                + " and exists { $b knows $c, $c knows $d where $d.team = $t }"
                + " return { $t, count($a) as n }",
            "with m as (select city, team t, avg(score) mean from p group by 1, 2),"
                + " f as (select distinct x.a, team from e x join (select distinct a, team from e join p on n = b) y on y.a = x.b)"
                + " select t, count(*) from e join p on n = b join m on m.city = p.city and score > mean"
                + " join f on f.a = e.b and f.team = t group by 1"),
        arguments(
            "percentiles of values that repeat, and of values that do not",
            "Lookups",
            "match { $a $k:knows $b } return { $b.team, percentile($k.w, 0.75) as w, percentile($a.n, 0.5) as n }",
            "select team, quantile_cont(w::double, 0.75), quantile_cont(a::double, 0.5) from k join p on n = b group by 1"),
        arguments(
            "remembered blocks",
            "Lookups",
            "match { $a knows $b } return { $a.team, sum(count { $b knows $c where $c.team = 1 })"
                + " as n, max(min($c.score) { $b knows $c }) as m }",
            "with o as (select a, count(*) filter (team = 1) c, min(score) m from e"
                + " join p on n = b group by 1) select team, sum(coalesce(c, 0)), max(m)"
                + " from e join p on n = e.a left join o on o.a = e.b group by 1"),
        arguments(
            "triangles",
            "Intersect",
            "match { " + TRIANGLE + " } return { $a.n, $b.n, $c.n }",
            "select x.a, x.b, y.b" + TRIANGLES),
        arguments(
            "ordered triangles in either direction",
            "Intersect",
            "match { $a <knows> $b, $b <knows> $c, $a <knows> $c }"
                + " where $a.n < $b.n and $b.n < $c.n return { count($a) as n }",
            "with e as (select distinct least(a, b) a, greatest(a, b) b from k where a != b)"
                + " select count(*)"
                + TRIANGLES),
        arguments(
            "a count by subtraction",
            ") - value(",
            "match { $a knows $b, $b knows $c, $c knows $d }"
                + " where $a != $c and not exists { $a knows $c } return { count($a) as n }",
            "select sum(d)"
                + TWO_HOPS
                + "join degree on degree.a = y.b anti join e z on z.a = x.a and z.b = y.b"
                + " where x.a != y.b"),
        arguments(
            "distinct ends",
            "ListUnion",
            "match { $a knows $b, $b knows $c } where $a.team = 4"
                + " return { count(distinct $c) as n, count(distinct $c.name) as names }",
            "select count(distinct y.b), count(distinct c.name)"
                + TWO_HOPS
                + "join p on p.n = x.a join p c on c.n = y.b where p.team = 4"),
        arguments(
            "the top of the groups of an optional part",
            "each: Group",
            "match { $a: P, optional { $b knows $a where $b.team > 2 } }"
                + " return { $a.n, count($b) as c } order { c desc } limit 300",
            "select n, count(a) c from p left join (select a, b from e join p on n = a"
                + " where team > 2) on b = n group by n order by c desc, n limit 300"),
        arguments(
            "hops from the first few",
            "Lookups",
            "match { from { match { $a: P } return { $a } order { $a.n } limit 50 },"
                + " $a knows $b } return { $a.n, $b.name }",
            "select a, name from e join p on n = b"
                + " where a in (select n from p order by n limit 50)"),
        arguments(
            "a count that just fits",
            "Repeat",
            "match { " + star(5) + " } return { count($a) as n }",
            "select sum(d * d * d * d * d) from degree"),
        arguments(
            "a product beyond I64 that meets a zero",
            "Repeat",
            "match { "
                + star(7)
                + ", $a knows $x } where $x.team < $a.team"
                + " return { count($a) as n }",
            "select sum(d * d * d * d * d * d * d) from e join degree using (a)"
                + " join p x on x.n = a join p y on y.n = b where y.team < x.team"),
        arguments(
            "deep values that build on each other",
            "Lookups",
            IntStream.range(0, 135)
                .mapToObj(n -> "let $v" + (n + 1) + " = $v" + n + " + 1".repeat(38))
                .collect(
                    joining(
                        ", ",
                        "match { $a: P, let $v0 = $a.n, ",
                        " } where $a.n = 14 return { $v135 }")),
            "select 14 + 135 * 38"));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("reads")
  void givesTheRows(String name, String step, String read, String sql) throws SQLException {
    String text = "query q() { " + read + " }";
    List<String> expected = sorted(expected(sql));

    assertThat(expected).isNotEmpty();
    assertThat(sorted(lines(auto.query(text).collectAsList()))).isEqualTo(expected);
    assertThat(sorted(lines(inTasks.query(text).collectAsList()))).isEqualTo(expected);
    assertThat(auto.explain(text)).contains(step);
  }

  /** The star has far too many rows to list. */
  @ParameterizedTest(name = "{0}")
  @MethodSource("counts")
  void joinsCountWithoutListing(String name, String step, String read, String sql)
      throws SQLException {
    assertThat(byJoins.explain("query q() { " + read + " }")).contains(step);
    assertThat(sorted(lines(byJoins.query("query q() { " + read + " }").collectAsList())))
        .isEqualTo(sorted(expected(sql)));
  }

  static Stream<Arguments> counts() {
    return reads()
        .filter(
            read -> List.of("a counted chain", "a count that just fits").contains(read.get()[0]));
  }

  @Test
  void aDifferenceMayFitWhereItsTermsDoNot(@TempDir Path directory) {
    GqGraph graph =
        Gq.create(
            SkewedGraph.SPARK,
            directory.toString(),
            "node P { n: I64 @key }  node T { n: I64 @key }  edge Knows: P -> P  edge Likes: P -> T");
    // Only the walk 0, 1, 0 ends at the node that likes 2,000. Those from 2 to 61 form a clique.
    graph.load(
        List.of(
            Input.rows("P", SkewedGraph.SPARK.range(62).toDF("n")),
            Input.rows("T", SkewedGraph.SPARK.range(2000).toDF("n")),
            pairs("Knows", "a != b and (a + b = 1 or least(a, b) > 1 and greatest(a, b) < 62)"),
            pairs("Likes", "a = 0 or a > 1 and b = 0")),
        LoadMode.APPEND);
    String likes = IntStream.range(0, 6).mapToObj(arm -> ", $c likes $x" + arm).collect(joining());
    String read =
        "query q() { match { $a knows $b, $b knows $c%s } where $a != $c return { count($a) as n } }"
            .formatted(likes);

    assertThat(graph.explain(read)).contains(") - value(");
    assertThat(graph.query(read).first().getLong(0)).isEqualTo(60 * 59 * 58);
  }

  private static Input pairs(String type, String condition) {
    return Input.rows(
        type,
        SkewedGraph.SPARK
            .range(62 * 2000)
            .selectExpr("id div 2000 as a", "id % 2000 as b")
            .where(condition)
            .toDF("from", "to"));
  }

  @Test
  void refusesACountBeyondI64() {
    String beyond = "query q() { match { " + star(6) + " } return { count($a) as n } }";
    assertThatThrownBy(() -> byJoins.query(beyond).collectAsList()).hasMessageContaining("E1");
    for (String read :
        List.of(
            "match { " + star(6) + " } return { count($a) as n }",
            "match { " + star(6) + " } return { $a.team, count($a) as n }",
            "match { $a: P } return { max(count { " + star(6) + " }) as n }")) {
      assertThatThrownBy(() -> auto.query("query q() { " + read + " }").collectAsList())
          .isInstanceOf(GqException.class)
          .hasMessageContaining("E1");
    }
  }

  private static String star(int arms) {
    return IntStream.range(0, arms).mapToObj(arm -> "$a knows $b" + arm).collect(joining(", "));
  }
}
