package dev.gq.fix.traversal;

import dev.gq.fix.block.Block;
import dev.gq.fix.block.BlockAdjacency;
import dev.gq.fix.block.Dictionary;
import dev.gq.fix.block.Input;
import dev.gq.fix.block.Layout;
import dev.gq.fix.block.Output;
import dev.gq.fix.block.Span;
import dev.gq.fix.block.Words;
import dev.gq.fix.loop.Measured;
import dev.gq.fix.loop.Operator;
import dev.gq.fix.loop.Run;
import dev.gq.fix.plan.FixOptions;
import dev.gq.fix.plan.RoundBudget;
import dev.gq.fix.program.NodeSets;
import dev.gq.fix.program.PerGroup;
import dev.gq.physical.adjacency.Adjacency;
import dev.gq.physical.adjacency.Reservation;
import dev.gq.physical.spark.Iterators;
import dev.gq.physical.spark.Stage;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/**
 * The operator of {@link GraphFix}. Its inputs are the seeds, the edges, and then the sources and
 * the targets, if it has them.
 */
record Propagation(
    String name,
    List<DataType> keys,
    GraphFix.@Nullable Value value,
    Reach reach,
    @Nullable RoundBudget budget,
    FixOptions options)
    implements Operator {

  static final int SEEDS = 0;
  static final int EDGES = 1;

  /** Which edges may be followed, and which way; see {@link GraphFix.Edges}. */
  record Reach(boolean hasSources, boolean hasTargets, boolean undirected) implements Serializable {
    int nodeInputs() {
      return (hasSources ? 1 : 0) + (hasTargets ? 1 : 0);
    }

    /** {@code input} gives the nodes of the input at a position. */
    BitSet sources(IntFunction<BitSet> input, int bound) {
      return hasSources ? input.apply(EDGES + 1) : NodeSets.all(bound);
    }

    BitSet targets(IntFunction<BitSet> input, int bound) {
      return hasTargets ? input.apply(EDGES + nodeInputs()) : NodeSets.all(bound);
    }

    String describe() {
      return (undirected ? " along undirected edges" : " along edges")
          + (hasSources ? " from given nodes" : "")
          + (hasTargets ? " to given nodes" : "");
    }
  }

  @Override
  public String kind() {
    return "fixpoint";
  }

  @Override
  public boolean hasOneRowPerNode() {
    return keys.isEmpty();
  }

  @Override
  public String describe() {
    return "fixpoint "
        + name
        + reach.describe()
        + (keys.isEmpty() ? "" : ", carried keys=" + keys.size())
        + (value == null
            ? ""
            : ", " + value.direction().label() + "(" + step(value.arithmetic()) + ")")
        + (budget == null ? "" : ", rounds<=" + budget.rounds());
  }

  private static String step(GraphFix.@Nullable Arithmetic step) {
    if (step == null) {
      return "value";
    }
    String scaled = "value" + (step.factor() == null ? "" : " * " + step.factor());
    if (step.constant() != null && step.constant().doubleValue() == 0) {
      return scaled;
    }
    return scaled
        + (step.subtracts() ? " - " : " + ")
        + (step.constant() == null ? "weight" : step.constant());
  }

  @Override
  public RDD<InternalRow> execute(Run run) {
    List<DataType> payload = value == null ? List.of() : List.of(value.type());
    List<Measured<Block>> inputs = run.measure(layouts(payload));
    Measured<Block> seeds = inputs.get(SEEDS);
    Measured<Block> edges = inputs.get(EDGES);
    int bound = Run.bound(inputs);
    long sources = keys.isEmpty() ? 1 : seeds.runs();
    Output output = new Output(keys, false, payload);

    int tasks = run.tasks(sources);
    double perTask = (double) LocalPropagation.BYTES_PER_NODE * bound + 3.0 * seeds.bytes();
    double filteredCopy = reach.nodeInputs() > 0 ? (double) edges.bytes() : 0;
    Reservation memory =
        run.capacity().reservation(edges.adjacencyBytes(bound) + filteredCopy, perTask);
    if (run.isLocal(edges.rows(), tasks, memory, false)) {
      Run.LocalBody body = run.journaled(tasks, local(Run.packs(inputs), bound, tasks, memory));
      return run.local(tasks, memory, inputs, (double) sources * bound, output, body);
    }
    return run.partitioned(
        output, held -> PartitionedPropagation.run(this, run, held, inputs, sources));
  }

  @Nullable ValueRule rule() {
    return value == null ? null : new ValueRule(value);
  }

  boolean hasLabels() {
    return value != null && value.type().equals(DataTypes.StringType);
  }

  private List<Input<Block>> layouts(List<DataType> payload) {
    ValueRule rule = rule();
    Layout edges =
        new Layout(List.of(), 2, rule != null && rule.readsWeights() ? payload : List.of());
    List<Input<Block>> layouts = new ArrayList<>();
    layouts.add(new Layout(keys, 1, payload));
    layouts.add(
        reach.undirected() ? child -> Contraction.of(edges.folded(child), true) : edges::folded);
    layouts.addAll(Collections.nCopies(reach.nodeInputs(), new Layout(List.of(), 1)));
    return layouts;
  }

  private Adjacency whole(PerGroup.Inputs inputs, int bound) {
    IntFunction<BitSet> nodes = input -> NodeSets.of(inputs.read(input));
    Iterator<Block> edges =
        NodeSets.between(
            inputs.read(EDGES), reach.sources(nodes, bound), reach.targets(nodes, bound), bound);
    return BlockAdjacency.of(edges, bound);
  }

  private Run.JournaledBody local(
      List<Stage<Block>> inputs, int bound, int tasks, Reservation memory) {
    return (task, frontiers, journal) -> {
      Stage<Block> seeds = inputs.get(SEEDS);
      Adjacency graph = memory.share(() -> whole(input -> task.read(inputs.get(input)), bound));
      LocalPropagation kernel =
          new LocalPropagation(graph, bound, rule(), budget, frontiers, journal);
      Predicate<long[]> mine = key -> Words.partition(key, tasks) == task.partition();
      if (!hasLabels()) {
        return kernel.run(Span.byKey(task.read(seeds), mine));
      }
      List<Block> labelled = task.readAll(seeds);
      Dictionary labels = new Dictionary(labelled.iterator());
      return Iterators.map(
          kernel.run(Span.byKey(labels.encode(labelled.iterator(), 0), mine)),
          block -> labels.decode(block, 0));
    };
  }
}
