package dev.gq.spark.translate.lookup;

import static dev.gq.physical.spark.ScalaInterop.list;
import static dev.gq.physical.spark.ScalaInterop.seq;

import dev.gq.physical.spark.Catalyst;
import dev.gq.physical.spark.DriverRows;
import dev.gq.physical.spark.LogicalNode;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.analysis.MultiInstanceRelation;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.execution.SparkPlan;
import scala.Option;
import scala.collection.immutable.Seq;

/** Look-ups in a logical plan. A child, if there is one, feeds them the {@code inputs}. */
public final class LookupNode extends LogicalNode implements MultiInstanceRelation, DriverRows {
  /** An estimate may be far too low, and Spark would broadcast what it takes for small. */
  static final double MARGIN = 64;

  private final transient LookupJob job;
  private final Seq<Attribute> inputs;
  private final Seq<Attribute> output;

  public LookupNode(
      LookupJob job, Seq<Attribute> inputs, Seq<Attribute> output, Seq<LogicalPlan> children) {
    super(children);
    this.job = job;
    this.inputs = inputs;
    this.output = output;
  }

  SparkPlan planned(AttributeSet used, Seq<SparkPlan> children) {
    List<Attribute> all = attributes();
    List<Integer> kept =
        IntStream.range(0, all.size()).filter(at -> used.contains(all.get(at))).boxed().toList();
    return new LookupExec(
        job.keeping(kept), inputs, seq(kept.stream().map(all::get).toList()), children);
  }

  @Override
  public Optional<List<InternalRow>> rowsOnDriver() {
    return job.tryOnDriver();
  }

  @Override
  public boolean hasOneSource() {
    return job.hasOneSource();
  }

  @Override
  protected List<Attribute> attributes() {
    return list(output);
  }

  @Override
  public AttributeSet producedAttributes() {
    return outputSet();
  }

  /** Nothing is known of how many rows are fed in. */
  @Override
  public Statistics stats() {
    double bytes = MARGIN * (job.estimatedRows() + 1) * (Long.BYTES + schema().defaultSize());
    return Catalyst.statistics(inputs().isEmpty() ? (long) bytes : conf().defaultSizeInBytes());
  }

  @Override
  public Option<Object> maxRows() {
    return job.mostRows() <= Integer.MAX_VALUE
        ? Option.apply((long) job.mostRows())
        : Option.empty();
  }

  @Override
  public LogicalPlan newInstance() {
    return new LookupNode(job, inputs, Catalyst.renewed(attributes()), children());
  }

  @Override
  protected LogicalPlan withInputs(List<LogicalPlan> children) {
    return new LookupNode(job, inputs, output, seq(children));
  }

  @Override
  public List<?> elements() {
    return Arrays.asList(job, inputs, output, children());
  }
}
