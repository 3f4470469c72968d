package dev.gq.spark.translate.lookup;

import static dev.gq.physical.spark.ScalaInterop.seq;

import dev.gq.compiler.analysis.Terms;
import dev.gq.compiler.ir.Column;
import dev.gq.compiler.ir.Hops;
import dev.gq.compiler.ir.Term;
import dev.gq.compiler.plan.node.EdgeScan;
import dev.gq.compiler.plan.node.Feed;
import dev.gq.compiler.plan.node.Lookups;
import dev.gq.compiler.plan.node.Spine;
import dev.gq.fix.checkpoint.CheckpointStore;
import dev.gq.physical.adjacency.Capacity;
import dev.gq.physical.pipeline.Gathering;
import dev.gq.physical.pipeline.Pipe;
import dev.gq.physical.pipeline.Pipeline;
import dev.gq.physical.pipeline.Value;
import dev.gq.physical.pipeline.batch.Unbatched;
import dev.gq.physical.spark.Catalyst;
import dev.gq.spark.translate.relation.Context;
import dev.gq.spark.translate.relation.Outer;
import dev.gq.spark.translate.relation.Rel;
import dev.gq.spark.translate.scalar.References;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** Translates {@link Lookups} to one Catalyst node. */
public final class LookupTranslator {
  private LookupTranslator() {}

  /** The memory that look-ups may fill, in the driver as in each executor. */
  public static long memory(Context context) {
    long set = context.settings().lookupMemoryBytes();
    SparkContext spark = context.spark().sparkContext();
    return set > 0 ? set : Math.min(Capacity.of(spark).budget(), Capacity.ofDriver(spark).budget());
  }

  /**
   * A plan with an attribute for each column.
   *
   * @param isResult whether references are shown whole
   * @param fallback gives a plan with the same columns, if the look-ups have a fallback
   */
  public static LogicalPlan translate(
      Context context, Lookups lookups, boolean isResult, Supplier<LogicalPlan> fallback) {
    List<Term> spine = Spine.of(lookups.body());
    Map<Column, Attribute> fed = new LinkedHashMap<>();
    List<LogicalPlan> inputs = new ArrayList<>();
    if (spine.get(spine.size() - 1) instanceof Feed feed) {
      Rel rows = context.translate(feed.rows(), Outer.NONE);
      feed.output().forEach(column -> fed.put(column, rows.attribute(column)));
      inputs.add(rows.plan());
    }
    // A directory that will not serve once the graph has grown should fail today.
    context
        .settings()
        .checkpointDir()
        .filter(
            directory -> Terms.all(lookups.body()).stream().anyMatch(LookupTranslator::iterates))
        .ifPresent(directory -> CheckpointStore.requireUsable(context.spark(), directory));
    Pipes pipes = new Pipes(context, fed, lookups.place());
    Pipe found = lookups.body().accept(pipes);
    Pipe rows = siftsScan(spine) ? new Unbatched(found) : found;
    List<Value> results = new ArrayList<>();
    List<Attribute> output = new ArrayList<>();
    for (Column column : lookups.output()) {
      Expression held = pipes.values().attribute(column);
      Expression value = isResult ? References.objects(pipes.values(), held, column.type()) : held;
      results.add(pipes.values().of(value));
      output.add(Catalyst.attribute(column.name(), value.dataType(), value.nullable()));
    }
    Gathering gathering =
        spine.stream()
            .filter(Spine::blocks)
            .reduce((above, below) -> below)
            .map(pipes::gatheringOf)
            .orElse(null);
    LookupJob job =
        new LookupJob(
            context.spark(),
            new Pipeline(pipes.definitions(), rows, gathering, results),
            Scheduling.of(context, lookups, memory(context)),
            lookups.fallback().map(level -> fallback));
    return new LookupNode(job, seq(List.copyOf(fed.values())), seq(output), seq(inputs));
  }

  /** Whether rows stream from a scan through a filter. A group or a sort makes its own batches. */
  private static boolean siftsScan(List<Term> spine) {
    Term source = spine.get(spine.size() - 1);
    return (source instanceof Term.Scan || source instanceof EdgeScan)
        && spine.stream().noneMatch(Spine::blocks)
        && spine.stream().anyMatch(Term.Filter.class::isInstance);
  }

  private static boolean iterates(Term term) {
    return term instanceof Term.Fix
        || term instanceof Term.Paths
        || (term instanceof Term.Expand hop && !hop.hops().equals(Hops.ONE));
  }
}
