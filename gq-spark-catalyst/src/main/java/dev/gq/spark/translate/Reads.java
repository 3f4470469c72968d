package dev.gq.spark.translate;

import static dev.gq.physical.spark.ScalaInterop.seq;

import dev.gq.compiler.analysis.FreshColumns;
import dev.gq.compiler.analysis.Terms;
import dev.gq.compiler.bind.BoundQuery;
import dev.gq.compiler.ir.Column;
import dev.gq.compiler.ir.DeepStack;
import dev.gq.compiler.ir.Term;
import dev.gq.compiler.plan.Planner;
import dev.gq.compiler.plan.cost.Statistics;
import dev.gq.compiler.plan.node.Lookups;
import dev.gq.physical.rank.exec.DriverRead;
import dev.gq.physical.scan.Snapshot;
import dev.gq.physical.spark.Catalyst;
import dev.gq.spark.translate.lookup.LookupTranslator;
import dev.gq.spark.translate.relation.Context;
import dev.gq.spark.translate.relation.Outer;
import dev.gq.spark.translate.relation.Rel;
import dev.gq.spark.translate.scalar.FoldConstants;
import dev.gq.spark.translate.scalar.References;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;

/** Plans a term over a snapshot, and translates the plan. */
final class Reads implements Context.Dispatch {
  private final SparkSession spark;
  private final Snapshot snapshot;
  private final BoundQuery query;
  private final UnaryOperator<Statistics> believed;
  private final FreshColumns fresh = new FreshColumns();

  Reads(SparkSession spark, Snapshot snapshot, BoundQuery query) {
    this(spark, snapshot, query, UnaryOperator.identity());
  }

  Reads(
      SparkSession spark, Snapshot snapshot, BoundQuery query, UnaryOperator<Statistics> believed) {
    this.believed = believed;
    this.spark = spark;
    this.snapshot = snapshot;
    this.query = query;
  }

  /** A context for one translation. */
  Context context() {
    return new Context(spark, snapshot, query, fresh, this);
  }

  /** The term as a result, which shows its references whole. */
  Translation result(Term written) {
    Context context = context();
    Term planned = plan(context, written, true);
    return new Translation(
        DriverRead.orAsItIs(spark, shown(context, planned)), planned, planned.output());
  }

  /** The term's columns as they are held inside a plan. */
  LogicalPlan values(Term written) {
    Context context = context();
    return held(context, plan(context, written, false), written.output());
  }

  @Override
  public Rel translate(Context context, Term term, Outer outer, Context.Repeats repeats) {
    return term instanceof Lookups lookups
        ? outer.beside(context, lookUp(context, lookups), lookups.output())
        : term.accept(new TermTranslator(context, outer, repeats));
  }

  private Term plan(Context context, Term written, boolean isResult) {
    return planner(context).plan(new FoldConstants().rewrite(written), isResult);
  }

  private Planner planner(Context context) {
    return new Planner(new SparkEngine(context, believed.apply(context.statistics())), fresh);
  }

  private LogicalPlan shown(Context context, Term planned) {
    if (planned instanceof Lookups lookups) {
      return LookupTranslator.translate(
          context,
          lookups,
          true,
          later(other -> shown(other, planner(other).fallback(lookups, true))));
    }
    Rel rel = context.translate(planned, Outer.NONE);
    List<NamedExpression> results = new ArrayList<>();
    for (Column column : planned.output()) {
      results.add(
          Catalyst.alias(
              References.objects(rel, rel.attribute(column), column.type()), column.name()));
    }
    return new Project(seq(results), Terms.isOrdered(planned) ? rel.inOrder() : rel.plan());
  }

  private LogicalPlan held(Context context, Term planned, List<Column> columns) {
    Rel rel = context.translate(planned, Outer.NONE);
    return Catalyst.select(rel.plan(), rel.attributes(columns));
  }

  private LogicalPlan lookUp(Context context, Lookups lookups) {
    return LookupTranslator.translate(
        context,
        lookups,
        false,
        later(other -> held(other, planner(other).fallback(lookups, false), lookups.output())));
  }

  /** A translation that an action may ask for, on any thread. */
  private Supplier<LogicalPlan> later(Function<Context, LogicalPlan> translation) {
    return () -> {
      synchronized (this) {
        return DeepStack.call(() -> translation.apply(context()));
      }
    };
  }
}
