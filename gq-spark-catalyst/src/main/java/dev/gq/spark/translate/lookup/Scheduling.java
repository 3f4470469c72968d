package dev.gq.spark.translate.lookup;

import dev.gq.compiler.analysis.Terms;
import dev.gq.compiler.ir.Term;
import dev.gq.compiler.plan.node.Feed;
import dev.gq.compiler.plan.node.GraphRecursion;
import dev.gq.compiler.plan.node.Lookups;
import dev.gq.compiler.plan.node.RecursionShape;
import dev.gq.compiler.plan.node.Spine;
import dev.gq.compiler.plan.node.Split;
import dev.gq.compiler.plan.node.Stepped;
import dev.gq.physical.adjacency.Capacity;
import dev.gq.spark.translate.relation.Context;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;

/** Decides where look-ups run, and within which limits. */
final class Scheduling {
  /** About the steps that the driver does in the time that a job takes to start and end. */
  private static final long DRIVER_STEPS = 1_500_000;

  /** Likewise for the runner's two jobs and the planning of their inputs. */
  private static final long RUNNER_STEPS = 3_000_000;

  /** The values of a recursion's copied keys are shared out by hash, and may be few. */
  private static final int RECURSION_TASKS_PER_CORE = 2;

  /** Where any step may have to read storage. */
  private static final long UNCACHED_STEPS = 50_000;

  /** Together these make a try that fails cost about a tenth of what the runner then does. */
  private static final int LEAST_READS = 8;

  private static final long EDGES_PER_READ = 2_000_000;

  /** Compiling an expression takes about as long as interpreting it this often. */
  private static final int INTERPRETED = 10_000;

  /** Some seconds of work. Beside more a job costs nothing, and shows itself in Spark's UI. */
  private static final double MOST_COST_OF_THREADS = 2e9;

  private static final double MOST_ROWS_OF_THREADS = 50_000;

  private static final double LEAST_TASK_COST = 2e6;
  private static final double MOST_TASK_ROWS = 4e6;
  private static final int FORCED_TASKS = 3;

  /** The estimate for long paths can be too high by many orders of magnitude. */
  private static final int MOST_TASKS_PER_CORE = 32;

  private Scheduling() {}

  static LookupJob.Schedule of(Context context, Lookups lookups, long memory) {
    boolean hasTasks = lookups.place().hasTasks();
    boolean isForced = hasTasks && context.settings().lookups().equals("tasks");
    boolean inThreads = hasTasks && !isForced && suitsThreads(context, lookups);
    int tasks = isForced ? FORCED_TASKS : hasTasks ? tasks(context, lookups, memory) : 0;
    int interpreted =
        switch (context
            .spark()
            .conf()
            .get("spark.sql.codegen.factoryMode", "FALLBACK")
            .toUpperCase(Locale.ROOT)) {
          case "CODEGEN_ONLY" -> 0;
          case "NO_CODEGEN" -> Integer.MAX_VALUE;
          default -> INTERPRETED;
        };
    Optional<RecursionShape> source = recursionOf(lookups.body());
    return new LookupJob.Schedule(
        isForced ? 0 : driverSteps(lookups),
        driverReads(context, lookups),
        tasks,
        inThreads ? Math.min(tasks, Capacity.of(context.spark().sparkContext()).slots()) : 0,
        showsWholeGraph(lookups),
        memory,
        interpreted,
        rows(context, lookups),
        source
            .map(shape -> shape.mostRows(context.statistics()::keyBound))
            .orElse(Double.POSITIVE_INFINITY),
        source.filter(shape -> shape.copied().isEmpty()).isPresent());
  }

  /**
   * The runner reads every edge for such rows, beside which the columns of their nodes are small.
   */
  private static boolean showsWholeGraph(Lookups lookups) {
    List<Term> spine = Spine.of(lookups.body());
    return spine.get(spine.size() - 1) instanceof Feed feed
        && spine.stream().allMatch(term -> term instanceof Term.Project || term instanceof Feed)
        && Terms.all(feed.rows()).stream()
            .anyMatch(term -> term instanceof GraphRecursion || term instanceof Term.Algorithm);
  }

  /** Rows that are fed in, or of which many stream out, belong in Spark's tasks. */
  private static boolean suitsThreads(Context context, Lookups lookups) {
    return context.spark().sparkContext().isLocal()
        && (lookups.fallback().isPresent() || rows(context, lookups) <= MOST_ROWS_OF_THREADS)
        && lookups.cost() <= MOST_COST_OF_THREADS
        && !(Spine.source(lookups.body()) instanceof Feed);
  }

  /** The recursion whose rows these are, or some of them. */
  private static Optional<RecursionShape> recursionOf(Term term) {
    if (term instanceof Term.Project || term instanceof Term.Filter || term instanceof Split) {
      return recursionOf(Spine.input(term).orElseThrow());
    } else if (term instanceof Feed feed) {
      return recursionOf(feed.rows());
    }
    return (term instanceof GraphRecursion steps ? steps.written() : term) instanceof Term.Fix fix
        ? Optional.of(RecursionShape.of(fix))
        : Optional.empty();
  }

  private static OptionalInt driverReads(Context context, Lookups lookups) {
    return lookups.place() == Lookups.Place.DRIVER_WARILY
        ? OptionalInt.of(
            LEAST_READS
                + (int) (context.statistics().edgesFollowed(lookups.body()) / EDGES_PER_READ))
        : OptionalInt.empty();
  }

  /** No estimate tells how large a recursion gets, so this is nearer to what it can be. */
  private static double rows(Context context, Lookups lookups) {
    boolean isFew =
        Spine.of(lookups.body()).stream()
            .anyMatch(
                term ->
                    term instanceof Term.Cut
                        || (term instanceof Term.Group group && group.keys().isEmpty()));
    return (isFew ? Stream.<RecursionShape>empty() : recursions(lookups))
        .mapToDouble(shape -> shape.mostRows(context.statistics()::keyBound) / LookupNode.MARGIN)
        .reduce(lookups.rows(), Math::max);
  }

  private static Stream<RecursionShape> recursions(Lookups lookups) {
    return Terms.all(lookups.body()).stream()
        .filter(Term.Fix.class::isInstance)
        .map(fix -> RecursionShape.of((Term.Fix) fix));
  }

  private static long driverSteps(Lookups lookups) {
    return switch (lookups.place()) {
      case TASKS -> 0;
      case DRIVER_FIRST -> DRIVER_STEPS;
      case DRIVER_BRIEFLY, DRIVER_WARILY -> UNCACHED_STEPS;
      case DRIVER -> RUNNER_STEPS;
    };
  }

  /** What the driver gave up on is more work than was thought, so there are always a few. */
  private static int tasks(Context context, Lookups lookups, long memory) {
    int cores = context.spark().sparkContext().defaultParallelism();
    if (Spine.of(lookups.body()).stream()
        .anyMatch(term -> term instanceof Split split && split.dealsRecursion())) {
      return RECURSION_TASKS_PER_CORE * cores;
    }
    Term source = Spine.source(lookups.body());
    if ((source instanceof Stepped stepped ? stepped.written() : source) instanceof Term.Fix fix
        && RecursionShape.of(fix).mostHeld(context.statistics()::keyBound) > (double) memory) {
      // Each further task would repeat the recursion, in a part of the memory.
      return 1;
    }
    int forWork = Math.min(cores, Math.max(8, (int) Math.ceil(lookups.cost() / LEAST_TASK_COST)));
    int forRows = (int) Math.ceil(lookups.rows() / MOST_TASK_ROWS);
    return Math.max(forWork, Math.min(forRows, MOST_TASKS_PER_CORE * cores));
  }
}
