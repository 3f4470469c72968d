package dev.gq.spark.translate;

import static dev.gq.physical.spark.ScalaInterop.list;
import static dev.gq.physical.spark.ScalaInterop.seq;

import dev.gq.compiler.bind.BoundQuery;
import dev.gq.compiler.ir.DeepStack;
import dev.gq.compiler.ir.Plan;
import dev.gq.compiler.ir.Term;
import dev.gq.compiler.plan.cost.Statistics;
import dev.gq.fix.FixStrategy;
import dev.gq.physical.join.AdjacencyStrategy;
import dev.gq.physical.join.KeepInOneTask;
import dev.gq.physical.join.PushCountIntoJoin;
import dev.gq.physical.rank.exec.RankStrategy;
import dev.gq.physical.scan.Snapshot;
import dev.gq.physical.store.Affected;
import dev.gq.physical.write.Transaction;
import dev.gq.spark.translate.lookup.LookupStrategy;
import dev.gq.spark.translate.relation.SubplanExec;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.sql.ExperimentalMethods;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.SparkStrategy;

/** Turns the core IR into Catalyst plans. */
public final class Translator {
  private Translator() {}

  /** Plans a read over the snapshot. No job runs until the plan does. */
  public static Translation read(SparkSession spark, Snapshot snapshot, BoundQuery query) {
    return read(spark, snapshot, query, UnaryOperator.identity());
  }

  /** Likewise, by other statistics than the true ones. That lets a small graph test any plan. */
  public static Translation read(
      SparkSession spark, Snapshot snapshot, BoundQuery query, UnaryOperator<Statistics> believed) {
    install(spark);
    Term written = ((Plan.Read) query.plan()).term();
    return DeepStack.call(() -> new Reads(spark, snapshot, query, believed).result(written));
  }

  /** Runs the statements of a write in the transaction. */
  public static Affected write(SparkSession spark, Transaction transaction, BoundQuery query) {
    install(spark);
    Affected affected = Affected.NONE;
    for (Plan.Write.Group group : ((Plan.Write) query.plan()).groups()) {
      affected =
          affected.plus(
              new WriteGroup(new Reads(spark, transaction.snapshot(), query), transaction)
                  .run(group));
    }
    return affected;
  }

  /** The strategies that plan gq-spark's own nodes. */
  public static List<SparkStrategy> strategies() {
    return List.of(
        SubplanExec.STRATEGY,
        LookupStrategy.INSTANCE,
        FixStrategy.INSTANCE,
        RankStrategy.INSTANCE,
        AdjacencyStrategy.INSTANCE);
  }

  /** Lets a session that was built without the extension plan those nodes. */
  static void install(SparkSession spark) {
    ExperimentalMethods methods = spark.experimental();
    synchronized (methods) {
      List<SparkStrategy> installed = list(methods.extraStrategies());
      methods.extraStrategies_$eq(
          seq(Stream.concat(installed.stream(), strategies().stream()).distinct().toList()));
      List<Rule<LogicalPlan>> rules = list(methods.extraOptimizations());
      methods.extraOptimizations_$eq(
          seq(
              Stream.concat(
                      rules.stream(), Stream.of(PushCountIntoJoin.INSTANCE, KeepInOneTask.INSTANCE))
                  .distinct()
                  .toList()));
    }
  }
}
