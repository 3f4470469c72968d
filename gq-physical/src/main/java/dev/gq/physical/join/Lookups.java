package dev.gq.physical.join;

import dev.gq.physical.adjacency.Capacity;
import dev.gq.physical.adjacency.NodeSource;
import dev.gq.physical.spark.Catalyst;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.plans.Inner$;
import org.apache.spark.sql.catalyst.plans.LeftOuter$;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.JoinHint;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanRelation;
import org.apache.spark.sql.types.DataTypes;

/**
 * Finds the joins that fetch properties for the nodes of an iteration's result. Where the table is
 * too large for Spark to broadcast, sorting both sides would cost more than the iteration did. A
 * broadcast costs a job, and repays it only over more rows than there are nodes.
 */
final class Lookups {
  private static final long MOST_BYTES = 128 << 20;

  /** An index is about twice its table, and the size of a filtered table is a guess. */
  private static final int HEAP_SHARE = 32;

  private Lookups() {}

  /** The keys of the join, if a {@link LookupJoinExec} should run it. */
  static Optional<LookupJoinExec.Keys> of(Join join) {
    return isIteration(join.left()) ? afterIteration(join) : Optional.empty();
  }

  private static Optional<LookupJoinExec.Keys> afterIteration(Join join) {
    boolean outer = join.joinType().equals(LeftOuter$.MODULE$);
    if (!(outer || join.joinType().equals(Inner$.MODULE$))
        || !join.hint().equals(JoinHint.NONE())
        || join.condition().isEmpty()
        || !(join.condition().get() instanceof EqualTo equal)
        || !equal.left().dataType().equals(DataTypes.LongType)
        || !fitsAnExecutor(join.right())
        || (isSmall(join.right()) && !hasOneRowPerNode(join.left()))) {
      return Optional.empty();
    }
    int rowKey = position(equal, join.left());
    int tableKey = position(equal, join.right());
    return rowKey < 0 || tableKey < 0
        ? Optional.empty()
        : Optional.of(
            new LookupJoinExec.Keys(rowKey, tableKey, outer, 2 * (long) bytes(join.right())));
  }

  /** Whether the rows come from an iteration without a shuffle, and so in few partitions. */
  private static boolean isIteration(LogicalPlan plan) {
    LogicalPlan source = source(plan);
    if (!(source instanceof Join join)) {
      return source instanceof NodeSource;
    }
    // Each side is visited once, or a chain of joins would take exponential time.
    return (isIteration(join.left()) && (isSmall(join.right()) || afterIteration(join).isPresent()))
        || (isSmall(join.left()) && isIteration(join.right()));
  }

  private static boolean hasOneRowPerNode(LogicalPlan plan) {
    LogicalPlan source = source(plan);
    return source instanceof Join join
        ? hasOneRowPerNode(join.left())
        : source instanceof NodeSource nodes && nodes.hasOneRowPerNode();
  }

  private static boolean fitsAnExecutor(LogicalPlan plan) {
    return source(plan) instanceof DataSourceV2ScanRelation scan
        && plan.conf().autoBroadcastJoinThreshold() >= 0
        && bytes(scan)
            <= Math.min(
                MOST_BYTES, Capacity.of(SparkSession.active().sparkContext()).heap() / HEAP_SHARE);
  }

  static boolean isSmall(LogicalPlan plan) {
    return bytes(plan) <= plan.conf().autoBroadcastJoinThreshold();
  }

  private static double bytes(LogicalPlan plan) {
    return plan.stats().sizeInBytes().doubleValue();
  }

  static LogicalPlan source(LogicalPlan plan) {
    return plan instanceof Project || plan instanceof Filter
        ? source(plan.children().head())
        : plan;
  }

  /** Which column of the plan is an operand; -1 if none is. */
  private static int position(EqualTo equal, LogicalPlan plan) {
    List<Attribute> output = Catalyst.output(plan);
    return IntStream.range(0, output.size())
        .filter(
            column ->
                output.get(column).semanticEquals(equal.left())
                    || output.get(column).semanticEquals(equal.right()))
        .findFirst()
        .orElse(-1);
  }
}
