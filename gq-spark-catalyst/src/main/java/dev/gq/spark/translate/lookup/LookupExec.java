package dev.gq.spark.translate.lookup;

import static dev.gq.physical.spark.ScalaInterop.list;
import static dev.gq.physical.spark.ScalaInterop.seq;

import dev.gq.physical.spark.Catalyst;
import dev.gq.physical.spark.DriverRows;
import dev.gq.physical.spark.Iterators;
import dev.gq.physical.spark.PhysicalNode;
import dev.gq.physical.spark.RowPacks;
import dev.gq.physical.spark.ScalaInterop;
import dev.gq.physical.spark.Stage;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.execution.SparkPlan;
import scala.collection.immutable.Seq;

/** Runs a {@link LookupNode}. */
public final class LookupExec extends PhysicalNode implements DriverRows {
  private static final long serialVersionUID = 1;

  /** Spark warns of a task that carries more than 1,000 KiB. The last pack may add 250. */
  private static final int PARTITION_BYTES = 700 << 10;

  /** One task may come to read all partitions, and Spark refuses one that carries 128 MB. */
  private static final long MOST_CARRIED_BYTES = 32 << 20;

  /** Null on an executor. */
  private final transient LookupJob job;

  private final Seq<Attribute> inputs;
  private final Seq<Attribute> output;

  public LookupExec(
      LookupJob job, Seq<Attribute> inputs, Seq<Attribute> output, Seq<SparkPlan> children) {
    super(children);
    this.job = job;
    this.inputs = inputs;
    this.output = output;
  }

  /** All rows, if they come together on the driver in any case. */
  private Optional<List<InternalRow>> gathered() {
    return job.collect(this::input);
  }

  @Override
  public Optional<List<InternalRow>> rowsOnDriver() {
    return job.tryOnDriver();
  }

  @Override
  public InternalRow[] executeCollect() {
    return gathered()
        .map(rows -> rows.toArray(InternalRow[]::new))
        .orElseGet(
            () ->
                job.streams()
                    ? super.executeCollect()
                    : job.fallback().executedPlan().executeCollect());
  }

  @Override
  public InternalRow[] executeTake(int count) {
    return gathered()
        .map(rows -> rows.stream().limit(count).toArray(InternalRow[]::new))
        .orElseGet(() -> super.executeTake(count));
  }

  @Override
  public RDD<InternalRow> doExecute() {
    return gathered()
        .map(this::distributed)
        .orElseGet(() -> job.streams() ? job.stream(input()) : job.fallback().toRdd());
  }

  private Optional<LookupJob.Input> input() {
    return inputs().stream()
        .findAny()
        .map(
            child -> {
              List<ExprId> ids = Catalyst.output(child).stream().map(Attribute::exprId).toList();
              List<Integer> fields =
                  list(inputs).stream().map(each -> ids.indexOf(each.exprId())).toList();
              return new LookupJob.Input(child.execute(), fields);
            });
  }

  RDD<InternalRow> distributed(List<InternalRow> rows) {
    List<long[]> parts = new ArrayList<>();
    Iterator<long[]> packs = RowPacks.pack(Iterators.map(rows.iterator(), UnsafeRow.class::cast));
    do {
      LongArrayList part = new LongArrayList();
      while ((long) Long.BYTES * part.size() < PARTITION_BYTES && packs.hasNext()) {
        part.addElements(part.size(), packs.next());
      }
      parts.add(part.toLongArray());
    } while (packs.hasNext());
    int columns = output.size();
    if (parts.stream().mapToLong(part -> (long) Long.BYTES * part.length).sum()
        <= MOST_CARRIED_BYTES) {
      return Stage.ofItems(
          sparkContext(), parts, part -> RowPacks.rows(columns, Iterators.of(part)));
    }
    List<Broadcast<long[]>> sent =
        parts.stream()
            .map(part -> sparkContext().broadcast(part, ScalaInterop.<long[]>anyTag()))
            .toList();
    return Stage.ofItems(
        sparkContext(), sent, part -> RowPacks.rows(columns, Iterators.of(part.value())));
  }

  @Override
  protected List<Attribute> attributes() {
    return list(output);
  }

  @Override
  public AttributeSet producedAttributes() {
    return outputSet();
  }

  @Override
  protected SparkPlan withInputs(List<SparkPlan> children) {
    return new LookupExec(job, inputs, output, seq(children));
  }

  @Override
  protected List<?> printed() {
    return Arrays.asList(output, job);
  }

  @Override
  public List<?> elements() {
    return Arrays.asList(job, inputs, output, children());
  }
}
