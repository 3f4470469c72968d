package dev.gq.spark.translate.lookup;

import dev.gq.physical.spark.Strategy;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Repartition;
import org.apache.spark.sql.catalyst.plans.logical.ReturnAnswer;
import org.apache.spark.sql.execution.CoalesceExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;

/** Plans a {@link LookupNode}, without the columns that a projection above it leaves out. */
public final class LookupStrategy extends Strategy {
  public static final LookupStrategy INSTANCE = new LookupStrategy();

  private LookupStrategy() {}

  @Override
  protected Optional<SparkPlan> plan(LogicalPlan plan) {
    if (plan instanceof ReturnAnswer answer && DriverTailExec.suits(answer.child())) {
      return Optional.of(new DriverTailExec(planLater(answer.child())));
    } else if (plan instanceof Project project) {
      return planFor(project.child(), project.references())
          .map(input -> new ProjectExec(project.projectList(), input));
    }
    return plan instanceof LookupNode ? planFor(plan, plan.outputSet()) : Optional.empty();
  }

  private Optional<SparkPlan> planFor(LogicalPlan plan, AttributeSet used) {
    if (plan instanceof Filter filter) {
      return planFor(filter.child(), used.$plus$plus(filter.references()))
          .map(input -> new FilterExec(filter.condition(), input));
    } else if (plan instanceof Repartition merged && !merged.shuffle()) {
      return planFor(merged.child(), used)
          .map(input -> new CoalesceExec(merged.numPartitions(), input));
    }
    return plan instanceof LookupNode node
        ? Optional.of(node.planned(used, planAllLater(node.inputs())))
        : Optional.empty();
  }
}
