package dev.gq.spark.translate.lookup;

import static dev.gq.physical.spark.ScalaInterop.seq;

import dev.gq.physical.spark.CancelWatch;
import dev.gq.physical.spark.Catalyst;
import dev.gq.physical.spark.Iterators;
import dev.gq.physical.spark.OnDriver;
import dev.gq.physical.spark.PhysicalLeaf;
import dev.gq.physical.spark.PhysicalNode;
import dev.gq.physical.spark.Stage;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NonSQLExpression;
import org.apache.spark.sql.catalyst.expressions.PlanExpression;
import org.apache.spark.sql.catalyst.expressions.UserDefinedExpression;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Repartition;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.CoalesceExec;
import org.apache.spark.sql.execution.SparkPlan;

/**
 * The Spark operators that end a plan after look-ups, such as a user's filter or total. If the
 * driver comes to hold the rows, it runs these too, and no job starts. Public only because Catalyst
 * copies it by reflection.
 */
public final class DriverTailExec extends PhysicalNode {
  private static final long serialVersionUID = 1;

  /** Tasks take more rows, and Spark's own limits then hold for a larger result. */
  private static final int MOST_ROWS = 200_000;

  private static final long MOST_RESULT_BYTES = 32 << 20;
  private static final int ROWS_BETWEEN_CHECKS = 256;

  /** Expressions keep state, and DataFrames share them. Only a task gets a copy of its own. */
  private static final ReentrantLock ONE_AT_A_TIME = new ReentrantLock();

  private final SparkPlan child;

  public DriverTailExec(SparkPlan child) {
    super(seq(List.of(child)));
    this.child = child;
  }

  /** Whether a whole plan is such operators over look-ups that nothing feeds. */
  static boolean suits(LogicalPlan plan) {
    return !(plan instanceof LookupNode) && suits(plan, false);
  }

  private static boolean suits(LogicalPlan plan, boolean needsOnePartition) {
    if (plan instanceof LookupNode) {
      return !needsOnePartition && plan.children().isEmpty();
    } else if (plan instanceof Repartition merged) {
      return !merged.shuffle() && merged.numPartitions() == 1 && suits(merged.child(), false);
    }
    boolean needsAllRows = plan instanceof Aggregate || plan instanceof Sort;
    return (needsAllRows || plan instanceof Project || plan instanceof Filter)
        && !plan.expressions().exists(DriverTailExec::needsExecutor)
        && suits(plan.children().head(), needsOnePartition || needsAllRows);
  }

  /** A user's code may take long, or count on what only an executor has. */
  private static boolean needsExecutor(Expression value) {
    return !value.deterministic()
        || value instanceof UserDefinedExpression
        || value instanceof NonSQLExpression
        || value instanceof PlanExpression
        || value.children().exists(DriverTailExec::needsExecutor);
  }

  @Override
  public InternalRow[] executeCollect() {
    if (!(child.collectLeaves().head() instanceof LookupExec lookups)) {
      return child.executeCollect();
    }
    return lookups
        .rowsOnDriver()
        .map(
            rows ->
                tryHere(rows)
                    .orElseGet(() -> over(child, lookups.distributed(rows)).executeCollect()))
        .orElseGet(child::executeCollect);
  }

  private Optional<InternalRow[]> tryHere(List<InternalRow> rows) {
    if (rows.size() > MOST_ROWS || !ONE_AT_A_TIME.tryLock()) {
      return Optional.empty();
    }
    try (CancelWatch watch = new CancelWatch(sparkContext())) {
      int[] taken = {0};
      RDD<InternalRow> held =
          Stage.gathering(
              sparkContext(),
              1,
              List.of(),
              task ->
                  Iterators.map(
                      rows.iterator(),
                      row -> {
                        if (++taken[0] % ROWS_BETWEEN_CHECKS == 0) {
                          watch.check();
                        }
                        return row;
                      }));
      return OnDriver.rows(over(child, held), MOST_RESULT_BYTES);
    } finally {
      ONE_AT_A_TIME.unlock();
    }
  }

  /** The same operators over rows that are known. */
  private static SparkPlan over(SparkPlan plan, RDD<InternalRow> rows) {
    if (plan instanceof CoalesceExec merged && rows.getNumPartitions() == 1) {
      // The scheduler would remember where its partitions lie until the next job.
      return over(merged.child(), rows);
    }
    return plan instanceof LookupExec
        ? new Known(Catalyst.output(plan), rows)
        : Catalyst.mapChildren(plan, input -> over(input, rows));
  }

  @Override
  public RDD<InternalRow> doExecute() {
    return child.execute();
  }

  @Override
  public Partitioning outputPartitioning() {
    return child.outputPartitioning();
  }

  @Override
  protected List<Attribute> attributes() {
    return Catalyst.output(child);
  }

  @Override
  protected SparkPlan withInputs(List<SparkPlan> inputs) {
    return new DriverTailExec(inputs.get(0));
  }

  @Override
  protected List<?> printed() {
    return List.of();
  }

  @Override
  public List<?> elements() {
    return List.of(child);
  }

  private static final class Known extends PhysicalLeaf {
    private static final long serialVersionUID = 1;

    private final transient RDD<InternalRow> rows;

    Known(List<Attribute> output, RDD<InternalRow> rows) {
      super(seq(output));
      this.rows = rows;
    }

    @Override
    public RDD<InternalRow> doExecute() {
      return rows;
    }

    @Override
    public List<?> elements() {
      return List.of(output());
    }
  }
}
