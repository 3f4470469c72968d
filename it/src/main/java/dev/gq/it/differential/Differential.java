package dev.gq.it.differential;

import static java.util.stream.Collectors.joining;

import dev.gq.compiler.analysis.Terms;
import dev.gq.compiler.diagnostic.GqException;
import dev.gq.compiler.ir.Plan;
import dev.gq.compiler.ir.Term;
import dev.gq.compiler.plan.cost.Statistics;
import dev.gq.it.LocalSpark;
import dev.gq.it.differential.Report.Verdict;
import dev.gq.it.generate.RandomGraph;
import dev.gq.it.reference.MemoryGraph;
import dev.gq.it.reference.ReferenceEngine;
import dev.gq.physical.graph.GraphStore;
import dev.gq.physical.scan.Snapshot;
import dev.gq.physical.spark.GqDataFrame;
import dev.gq.physical.storage.RecentValues;
import dev.gq.spark.Gq;
import dev.gq.spark.GqGraph;
import dev.gq.spark.Load;
import dev.gq.spark.result.ResultRows;
import dev.gq.spark.translate.Translation;
import dev.gq.spark.translate.Translator;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Compares the engine with the reference interpreter on generated graphs and reads. */
public final class Differential {
  /** Consecutive seeds share a graph, since a load costs as much as many reads. */
  private static final int READS_PER_GRAPH = 100;

  /**
   * For how many made-up sizes a read is planned at most, to find the operators that it can use.
   */
  private static final int SIZES = 12;

  private static final int FRAMES_SHOWN = 6;
  private static final RecentValues<Long, MemoryGraph> GRAPHS = new RecentValues<>(1);

  /** The state of a graph's indexes, which rotates with the graph. */
  private enum Indexes {
    NONE,
    FRESH,
    STALE
  }

  private final SparkSession spark = LocalSpark.newSession();
  private final Path scratch;
  private final Report report = new Report();
  private final Map<Long, GqGraph> stored = new HashMap<>();

  public Differential(Path scratch) {
    this.scratch = scratch;
  }

  public Report report() {
    return report;
  }

  public void check(long seed) {
    check(draw(seed), stored.computeIfAbsent(seed / READS_PER_GRAPH, this::store));
  }

  /**
   * Runs a read by each kind of look-ups and by joins, and under each with every operator that the
   * planner chooses for some sizes of the tables.
   */
  public void checkEachOperator(long seed) {
    Trial trial = draw(seed);
    stored.computeIfAbsent(seed / READS_PER_GRAPH, this::store);
    Snapshot snapshot = GraphStore.open(spark, uriOf(seed / READS_PER_GRAPH)).latest();
    Term written = ((Plan.Read) trial.query().plan()).term();
    long hops = Terms.all(written).stream().filter(Term.Expand.class::isInstance).count();
    for (String lookups : Setup.LOOKUPS) {
      Setup setup = Setup.of(seed).with(lookups);
      Set<String> tried = new HashSet<>();
      for (int sizes = 0; sizes < Math.min(SIZES, 2 + 2 * hops); sizes++) {
        long madeUp = seed * SIZES + sizes;
        UnaryOperator<Statistics> believed = truth -> new MadeUpSizes(truth, madeUp);
        check(
            trial,
            setup,
            setup + ", sizes " + madeUp,
            () -> {
              Translation read = Translator.read(spark, snapshot, trial.query(), believed);
              Set<String> operators = Operators.in(read.term(), lookups.equals("auto"));
              if (lookups.equals("off")) {
                operators.add("joins");
              }
              if (!tried.addAll(operators)) {
                return Optional.empty();
              }
              operators.forEach(name -> report.ran(lookups + ": " + name));
              return Optional.of(GqDataFrame.of(spark, read.plan()));
            });
      }
    }
  }

  /** Runs some writes on a graph of its own, with some reads after each. */
  public void checkWrites(long graphSeed, int writes, int readsEach) {
    GqGraph graph = store(graphSeed);
    WriteTrials trials = new WriteTrials(graph, graph(graphSeed * READS_PER_GRAPH));
    SplittableRandom seeds = new SplittableRandom(graphSeed);
    for (int write = 0; write < writes; write++) {
      long seed = seeds.nextLong();
      Optional<String> fault = Setup.of(seed).apply(spark, () -> trials.check(seed));
      if (fault.isPresent()) {
        report.fault(
            seed,
            "# graph %d, write %d, %s\n%s\n"
                .formatted(graphSeed, write, Setup.of(seed), fault.get()));
        return;
      }
      seeds.longs(readsEach).forEach(read -> check(Trial.draw(read, trials.model()), graph));
    }
  }

  private void check(Trial trial, GqGraph graph) {
    Setup setup = Setup.of(trial.seed());
    check(
        trial,
        setup,
        setup.toString(),
        () -> Optional.of(graph.query(trial.read().source(), trial.params())));
  }

  /** {@code read} gives no rows where they are not worth comparing. */
  private void check(Trial trial, Setup setup, String how, Supplier<Optional<Dataset<Row>>> read) {
    List<List<Object>> rows;
    try {
      rows = setup.apply(spark, () -> read.get().map(ResultRows::collect)).orElse(null);
    } catch (Exception | AssertionError | StackOverflowError e) { // Spark throws checked ones too.
      Optional<GqException> error = GqException.find(e);
      if (error.filter(found -> trial.expected().codes().contains(found.code())).isPresent()) {
        report.agree(trial, Verdict.SAME_ERROR);
      } else {
        fault(trial, how, error.map(Throwable::getMessage).orElseGet(() -> describe(e)));
      }
      return;
    }
    if (rows == null) {
      return;
    } else if (!trial.accepts(rows)) {
      fault(trial, how, rows.size() + " rows\n" + trial.json(rows));
    } else if (!trial.expected().codes().isEmpty()) {
      report.agree(trial, Verdict.ERROR_NOT_NEEDED);
    } else {
      report.agree(trial, rows.isEmpty() ? Verdict.BOTH_EMPTY : Verdict.SAME_ROWS);
    }
  }

  static Trial draw(long seed) {
    return Trial.draw(seed, graph(seed));
  }

  static MemoryGraph graph(long seed) {
    return GRAPHS.get(
        seed / READS_PER_GRAPH,
        () ->
            ReferenceEngine.load(
                RandomGraph.SCHEMA, RandomGraph.generate(seed / READS_PER_GRAPH).seed()));
  }

  private void fault(Trial trial, String how, String actual) {
    report.fault(
        trial.seed(),
        "# seed %d, indexes %s, %s\n%s# The engine gave: %s\n"
            .formatted(
                trial.seed(),
                indexes(trial.seed() / READS_PER_GRAPH),
                how,
                trial.asStep(),
                actual.strip().replace("\n", "\n# ")));
  }

  private GqGraph store(long graphSeed) {
    RandomGraph data = RandomGraph.generate(graphSeed);

    // Tables this small would have no stored adjacency, or one that every write makes anew.
    spark.conf().set("spark.gq.derived.leastRows", graphSeed % 4 == 1 ? 1000 : 1);
    spark.conf().set("spark.gq.derived.stalePercent", graphSeed % 5 == 4 ? 10 : 1_000_000);
    spark.conf().set("spark.gq.write.partitionBytes", graphSeed % 4 == 2 ? 600 : 1 << 20);
    return Setup.of(graphSeed)
        .apply(
            spark,
            () -> {
              GqGraph graph = Gq.create(spark, uriOf(graphSeed), RandomGraph.SCHEMA_TEXT);
              Indexes indexes = indexes(graphSeed);
              load(graph, indexes == Indexes.STALE ? data.draft() : data.seed());
              if (indexes != Indexes.NONE && graph.index().isEmpty()) {
                throw new IllegalStateException("no index was built");
              }
              if (indexes == Indexes.STALE) {
                load(graph, data.changesSinceDraft());
                graph.write(
                    "query drop($name: String) { match { $p: Person { name: $name } } delete $p }",
                    Map.of("name", RandomGraph.GHOST));
              }
              return graph;
            });
  }

  private String uriOf(long graphSeed) {
    return scratch.resolve("graph-" + graphSeed).toString();
  }

  private static void load(GqGraph graph, String lines) {
    // As in the interpreter, a row takes the place of any earlier one with its id.
    graph.load(
        new Load().jsonLines("generated", lines).mode("replace").option("duplicates", "last"));
  }

  private static Indexes indexes(long graphSeed) {
    return Indexes.values()[Math.floorMod(graphSeed, Indexes.values().length)];
  }

  /** The graph and the read of a seed, as a test file. */
  static String script(long seed) {
    String lines = RandomGraph.generate(seed / READS_PER_GRAPH).seed();
    return "# seed %d\n--- schema\n%s--- seed\n%s%s"
        .formatted(seed, RandomGraph.SCHEMA_TEXT, lines, draw(seed).asStep());
  }

  static String describe(Throwable crash) {
    Throwable cause = ExceptionUtils.getRootCause(crash);
    return cause.toString().lines().limit(FRAMES_SHOWN).collect(joining("\n"))
        + Arrays.stream(cause.getStackTrace())
            .limit(FRAMES_SHOWN)
            .map(frame -> "\n  at " + frame)
            .collect(joining());
  }
}
