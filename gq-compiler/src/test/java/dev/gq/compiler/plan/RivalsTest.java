package dev.gq.compiler.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gq.compiler.analysis.FreeColumns;
import dev.gq.compiler.ir.Column;
import dev.gq.compiler.ir.Term;
import dev.gq.compiler.plan.node.Lookups;
import dev.gq.compiler.plan.node.Probe;
import dev.gq.compiler.plan.node.Seek;
import dev.gq.compiler.plan.node.Spine;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RivalsTest {
  private static final String TIED = "{ $b likes $x, $x likes $y, $y likes $a }";

  @Test
  void aBlockThatTiesTwoNodesIsListedOnceForEachOfOne() {
    Term term =
        Reads.byLookups()
            .planned(
                "match { $a knows $b } where not exists " + TIED + " return { count($a) as n }");

    Probe probe = Reads.first(Probe.class, term);
    assertThat(probe.keys()).hasSize(1);
    assertThat(FreeColumns.of(probe.table())).isEqualTo(Set.copyOf(startOf(term).output()));
  }

  @Test
  void forFewRowsItIsSearched() {
    Term term =
        Reads.byLookups()
            .planned(
                "match { $a knows $b } where $a.name = \"x\" and exists "
                    + TIED
                    + " return { $b.age }");

    assertThat(Reads.all(Probe.class, term)).isEmpty();
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      the first key's node  | return { $a.name } order { $a.age desc, $b.age } limit 5 | a
      or the other          | return { $a.name } order { $b.age desc, $a.age } limit 5 | b
      by its alias          | return { $b.age as years } order { years } limit 5       | b
      its edge              | return { $a.name } order { $k.w } limit 5                | a b k
      an edge that is tested | where $k.w = 3 return { $a.name, $b.name }              | a b k
      """)
  void startsFrom(String name, String rest, String columns) {
    Term term = Reads.byLookups().planned("match { $a $k:knows $b } " + rest);

    assertThat(startOf(term).output())
        .extracting(Column::name)
        .containsExactlyInAnyOrder(columns.split(" "));
  }

  @Test
  void aKeyIsABetterStartThanASortKey() {
    Term term =
        Reads.byLookups()
            .with("Knows", 50_000_000)
            .planned(
                "match { $a knows $b, $b likes $c, $c likes $d } where $a.name = \"x\""
                    + " return { $d.name } order { $d.age } limit 5");

    assertThat(startOf(term)).isInstanceOf(Seek.class);
  }

  private static Term startOf(Term planned) {
    return Spine.source(((Lookups) planned).body());
  }
}
