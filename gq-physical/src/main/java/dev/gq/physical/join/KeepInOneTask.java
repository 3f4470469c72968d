package dev.gq.physical.join;

import dev.gq.physical.adjacency.NodeSource;
import dev.gq.physical.spark.DriverRows;
import dev.gq.physical.spark.ScalaInterop;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Repartition;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.rules.Rule;

/**
 * Sorts or totals the result of a small iteration in the task that computes it. Spark cannot know
 * that there is only one, and would shuffle the rows, and for a sort sample them first.
 */
public final class KeepInOneTask extends Rule<LogicalPlan> {
  public static final KeepInOneTask INSTANCE = new KeepInOneTask();

  /** A guess, for {@link DriverRows}, which are judged by their number. */
  private static final int ROW_BYTES = 32;

  private static final long MOST_TOTALLED_NODES = 4_000_000;

  private KeepInOneTask() {}

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    LogicalPlan rewritten = plan.mapChildren(this::apply);
    return (needsAllRows(rewritten) && isSmallIteration(rewritten.children().head()))
            || totalsFewNodes(rewritten)
        ? rewritten.mapChildren(KeepInOneTask::coalesced)
        : rewritten;
  }

  private static boolean needsAllRows(LogicalPlan plan) {
    return (plan instanceof Sort sort && sort.global())
        || (plan instanceof Aggregate aggregate && aggregate.groupingExpressions().isEmpty());
  }

  /** However many edges led to them, one task computes so few nodes, and totals them in no time. */
  private static boolean totalsFewNodes(LogicalPlan plan) {
    if (!(plan instanceof Aggregate)
        || !needsAllRows(plan)
        || plan.conf().autoBroadcastJoinThreshold() < 0) {
      return false;
    }
    LogicalPlan source = Lookups.source(plan.children().head());
    return source instanceof DriverRows nodes
        && nodes.hasOneSource()
        && source.maxRows().exists(rows -> (Long) rows <= MOST_TOTALLED_NODES);
  }

  /** With one row per node, the result has no more rows than the inputs. */
  private static boolean isSmallIteration(LogicalPlan plan) {
    LogicalPlan source = Lookups.source(plan);
    if (source instanceof Join join) {
      return isSmallIteration(join.left()) && Lookups.of(join).isPresent();
    }
    if (source instanceof DriverRows) {
      long most = plan.conf().autoBroadcastJoinThreshold() / ROW_BYTES;
      return source.maxRows().exists(rows -> (Long) rows <= most);
    }
    return source instanceof NodeSource nodes
        && nodes.hasOneRowPerNode()
        && ScalaInterop.list(source.children()).stream().allMatch(Lookups::isSmall);
  }

  /** Below the projections and filters, so that they share generated code with what reads them. */
  private static LogicalPlan coalesced(LogicalPlan plan) {
    return plan instanceof Project || plan instanceof Filter
        ? plan.mapChildren(KeepInOneTask::coalesced)
        : new Repartition(1, false, plan);
  }
}
