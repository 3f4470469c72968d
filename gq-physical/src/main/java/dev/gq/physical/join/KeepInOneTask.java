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
    return needsAllRows(rewritten)
            && isSmallIteration(rewritten.children().head(), rewritten instanceof Aggregate)
        ? rewritten.mapChildren(KeepInOneTask::coalesced)
        : rewritten;
  }

  private static boolean needsAllRows(LogicalPlan plan) {
    return (plan instanceof Sort sort && sort.global())
        || (plan instanceof Aggregate aggregate && aggregate.groupingExpressions().isEmpty());
  }

  /** With one row per node, the result has no more rows than the inputs. */
  private static boolean isSmallIteration(LogicalPlan plan, boolean isTotalled) {
    LogicalPlan source = Lookups.source(plan);
    if (source instanceof Join join) {
      return isSmallIteration(join.left(), false) && Lookups.of(join).isPresent();
    }
    if (source instanceof DriverRows lookups) {
      long most =
          mostRows(plan.conf().autoBroadcastJoinThreshold(), isTotalled && lookups.hasOneSource());
      return source.maxRows().exists(rows -> (Long) rows <= most);
    }
    return source instanceof NodeSource nodes
        && nodes.hasOneRowPerNode()
        && ScalaInterop.list(source.children()).stream().allMatch(Lookups::isSmall);
  }

  /** However many edges led to them, one task computes the nodes of one source, and totals them. */
  private static long mostRows(long threshold, boolean totalsOneSource) {
    long most = threshold / ROW_BYTES;
    return totalsOneSource && threshold >= 0 ? Math.max(most, MOST_TOTALLED_NODES) : most;
  }

  /** Below the projections and filters, so that they share generated code with what reads them. */
  private static LogicalPlan coalesced(LogicalPlan plan) {
    return plan instanceof Project || plan instanceof Filter
        ? plan.mapChildren(KeepInOneTask::coalesced)
        : new Repartition(1, false, plan);
  }
}
