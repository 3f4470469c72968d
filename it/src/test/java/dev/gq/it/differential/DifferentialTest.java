package dev.gq.it.differential;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gq.compiler.function.AggregateFunction;
import dev.gq.compiler.function.GraphAlgorithm;
import dev.gq.compiler.function.Operator;
import dev.gq.compiler.ir.Term;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DifferentialTest {
  /** By default three graphs, one for each state of the indexes. */
  private static final String SEEDS =
      System.getProperty("gq.differential.seeds", "0..50,100..150,200..250");

  private static final int SAMPLE = 2000;
  private static final Path REPRODUCERS = Path.of("target/differential");

  private static final String FORCED_SEEDS =
      System.getProperty("gq.differential.forced", "200..220");

  @Test
  void engineAgreesWithTheInterpreter(@TempDir Path scratch) throws IOException {
    Differential differential = new Differential(scratch);
    seeds(SEEDS).forEach(differential::check);
    assertNoFault(differential);
  }

  @Test
  void everyOperatorAgreesWithTheInterpreter(@TempDir Path scratch) throws IOException {
    Differential differential = new Differential(scratch);
    seeds(FORCED_SEEDS).forEach(differential::checkEachOperator);
    assertNoFault(differential);
  }

  private static LongStream seeds(String ranges) {
    return Arrays.stream(ranges.split(",", -1))
        .flatMapToLong(DifferentialTest::range)
        .filter(DifferentialTest::isWanted);
  }

  private static void assertNoFault(Differential differential) throws IOException {
    Report report = differential.report();
    System.out.println(report);
    for (long seed : report.faults()) {
      Files.writeString(
          Files.createDirectories(REPRODUCERS).resolve(seed + ".gqt"), Differential.script(seed));
    }
    assertThat(report.faults()).as("seeds that disagree; see %s", REPRODUCERS).isEmpty();
  }

  @Test
  void generatedReadsCompileAndUseEveryOperator() {
    int withRows = 0;
    Set<String> used = new TreeSet<>();
    for (long seed = 0; seed < SAMPLE; seed++) {
      Trial trial = Differential.draw(seed);
      used.addAll(Coverage.of(trial.query().plan()));
      withRows += trial.expected().rows().filter(rows -> !rows.isEmpty()).isPresent() ? 1 : 0;
    }

    Stream<String> terms =
        Stream.of(Term.class.getPermittedSubclasses())
            .filter(kind -> kind != Term.Repeat.class && kind != Term.Planned.class)
            .map(Class::getSimpleName);
    // Binding replaces these two, and only writes are sure to assign.
    Set<Operator> absent = EnumSet.of(Operator.NOW, Operator.LIST, Operator.ASSIGN);
    Stream<String> functions =
        Stream.<Enum<?>[]>of(Operator.values(), AggregateFunction.values(), GraphAlgorithm.values())
            .flatMap(Stream::of)
            .filter(function -> !absent.contains(function) && function != GraphAlgorithm.LEIDEN)
            .map(function -> function.name().toLowerCase(Locale.ROOT));
    assertThat(used).containsAll(Stream.concat(terms, functions).toList());
    assertThat(withRows).isGreaterThan(SAMPLE * 3 / 4);
  }

  private static boolean isWanted(long seed) {
    String uses = System.getProperty("gq.differential.uses");
    return uses == null
        || !Collections.disjoint(
            Coverage.of(Differential.draw(seed).query().plan()), List.of(uses.split(",", -1)));
  }

  private static LongStream range(String text) {
    String[] bounds = text.split("\\.\\.", -1);
    long first = Long.parseLong(bounds[0]);
    return LongStream.range(first, bounds.length > 1 ? Long.parseLong(bounds[1]) : first + 1);
  }
}
