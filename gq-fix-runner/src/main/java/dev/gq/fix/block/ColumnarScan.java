package dev.gq.fix.block;

import dev.gq.physical.adjacency.CachedValue;
import dev.gq.physical.adjacency.KeyShift;
import dev.gq.physical.adjacency.ReadCache;
import dev.gq.physical.spark.Catalyst;
import dev.gq.physical.spark.Iterators;
import dev.gq.physical.spark.PinnedScan;
import dev.gq.physical.spark.ScalaInterop;
import dev.gq.physical.spark.Stage;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.InputAdapter;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.WholeStageCodegenExec;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/**
 * An input that only renames, reorders or widens the columns of a columnar source. Its blocks are
 * copied from the source's batches, which is many times faster than making rows of them.
 */
record ColumnarScan(SparkPlan source, Columns columns) {
  /** A column of the source. {@code becomesDouble} says that an integer is cast to a double. */
  record Column(int ordinal, Scalar stored, boolean becomesDouble) implements Serializable {}

  /**
   * What to take from each batch.
   *
   * @param wanted the nodes, which are never null, and then perhaps a value
   * @param dropsLoops whether to skip the rows whose two nodes are equal, as the second half of an
   *     undirected hop does
   * @param shifts for each node, what moves the stored key to it
   */
  record Columns(int nodes, List<Column> wanted, boolean dropsLoops, List<List<KeyShift>> shifts)
      implements Serializable {
    int rowBytes() {
      return Integer.BYTES * nodes + Long.BYTES * (wanted.size() - nodes);
    }
  }

  static Optional<ColumnarScan> of(SparkPlan input, Layout layout) {
    List<Attribute> output = Catalyst.output(input);
    boolean fits =
        layout.keys().isEmpty()
            && layout.nodes() > 0
            && layout.payload().size() <= 1
            && output.stream().limit(layout.nodes()).noneMatch(Attribute::nullable);
    return fits ? find(input, layout.nodes(), List.copyOf(output), false) : Optional.empty();
  }

  private record Key(PinnedScan scan, InputPartition partition, Columns columns)
      implements Serializable {}

  /** They may be folded. Those of a stored table stay in each executor's cache, if they fit. */
  Stage<Block> blocks() {
    RDD<ColumnarBatch> batches = source.executeColumnar();
    Columns taken = columns;
    Stage.Body<Block> read =
        task -> Iterators.map(task.read(batches), new ColumnReader(taken)::read);
    List<Key> keys = keys();
    return Stage.aligned(
        List.of(batches), keys.size() == batches.getNumPartitions() ? cached(keys, read) : read);
  }

  /** One for each partition, if the source is pinned. */
  private List<Key> keys() {
    SparkPlan leaf = source instanceof InputAdapter adapter ? adapter.child() : source;
    return leaf instanceof BatchScanExec exec && exec.scan() instanceof PinnedScan scan
        ? ScalaInterop.list(exec.inputPartitions()).stream()
            .map(partition -> new Key(scan, partition, columns))
            .toList()
        : List.of();
  }

  private static Stage.Body<Block> cached(List<Key> keys, Stage.Body<Block> read) {
    return task -> {
      Key key = keys.get(task.partition());
      return key.scan().mostRows() * key.columns().rowBytes() > ReadCache.mostAtOnce()
          ? read.compute(task)
          : CachedValue.get(key, ColumnarScan::bytes, () -> Iterators.toList(read.compute(task)))
              .iterator();
    };
  }

  private static long bytes(List<Block> blocks) {
    return blocks.stream().mapToLong(Block::estimatedSize).sum();
  }

  /** {@code values} are the columns of the input, as expressions over the plan's output. */
  private static Optional<ColumnarScan> find(
      SparkPlan plan, int nodes, List<Expression> values, boolean dropsLoops) {
    if (plan instanceof WholeStageCodegenExec || plan instanceof InputAdapter) {
      return find(plan.children().head(), nodes, values, dropsLoops);
    }
    if (plan instanceof ProjectExec project) {
      List<Expression> inlined = values.stream().map(value -> inline(value, project)).toList();
      return find(project.child(), nodes, inlined, dropsLoops);
    }
    if (plan instanceof FilterExec filter
        && nodes == 2
        && filter.condition().semanticEquals(new Not(new EqualTo(values.get(0), values.get(1))))) {
      return find(filter.child(), nodes, values, true);
    }
    if (!(plan instanceof ColumnarToRowExec rows)) {
      return Optional.empty();
    }
    List<Expression> stored = new ArrayList<>(values);
    List<List<KeyShift>> shifts = new ArrayList<>();
    for (int node = 0; node < nodes; node++) {
      ShiftedKeys shifted = ShiftedKeys.of(values.get(node));
      stored.set(node, shifted.key());
      shifts.add(shifted.shifts());
    }
    List<Column> wanted =
        stored.stream().flatMap(value -> column(value, rows.child()).stream()).toList();
    boolean fits =
        wanted.size() == values.size()
            && stored.stream().limit(nodes).allMatch(node -> node instanceof Attribute);
    return fits
        ? Optional.of(
            new ColumnarScan(rows.child(), new Columns(nodes, wanted, dropsLoops, shifts)))
        : Optional.empty();
  }

  private static Expression inline(Expression value, ProjectExec project) {
    if (!(value instanceof Attribute attribute)) {
      return Catalyst.mapChildren(value, child -> inline(child, project));
    }
    Object definition = project.projectList().apply(ordinal(attribute, project));
    return definition instanceof Alias alias ? alias.child() : value;
  }

  private static Optional<Column> column(Expression value, SparkPlan source) {
    Expression stored = value instanceof Cast cast ? cast.child() : value;
    if (!(stored instanceof Attribute attribute)) {
      return Optional.empty();
    }
    Scalar wanted = Scalar.of(value.dataType()).orElse(null);
    return Scalar.of(stored.dataType())
        .filter(
            type ->
                type == wanted
                    || (type == Scalar.INT && wanted == Scalar.LONG)
                    || (type.isNumber() && wanted == Scalar.DOUBLE))
        .map(
            type ->
                new Column(
                    ordinal(attribute, source),
                    type,
                    wanted == Scalar.DOUBLE && !type.isFloating()));
  }

  private static int ordinal(Attribute attribute, SparkPlan plan) {
    return Catalyst.output(plan).stream()
        .map(Attribute::exprId)
        .toList()
        .indexOf(attribute.exprId());
  }
}
