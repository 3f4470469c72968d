package dev.gq.fix.algorithm;

import dev.gq.fix.block.Block;
import dev.gq.fix.block.Input;
import dev.gq.fix.block.Layout;
import dev.gq.fix.block.Outbox;
import dev.gq.fix.block.Output;
import dev.gq.fix.block.Words;
import dev.gq.fix.loop.Frontiers;
import dev.gq.fix.loop.Measured;
import dev.gq.fix.loop.Operator;
import dev.gq.fix.loop.Run;
import dev.gq.fix.plan.FixOptions;
import dev.gq.fix.program.NodeSets;
import dev.gq.fix.program.PerGroup;
import dev.gq.fix.traversal.Contraction;
import dev.gq.fix.traversal.DisjointSets;
import dev.gq.physical.adjacency.Reservation;
import dev.gq.physical.spark.Iterators;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/**
 * The operator of {@link Algorithms#components}. Its inputs are the population and the edges.
 *
 * @param closed whether the ends of every edge are known to be in the population
 */
record Components(List<DataType> groups, boolean closed, FixOptions options) implements Operator {
  static final int POPULATION = 0;
  static final int EDGES = 1;

  private static final int BYTES_PER_NODE = 16;

  @Override
  public String kind() {
    return "components";
  }

  @Override
  public boolean hasOneRowPerNode() {
    return groups.isEmpty();
  }

  @Override
  public String describe() {
    return kind() + (groups.isEmpty() ? "" : ", per group");
  }

  /** A row of the result has its member as target, and the component's least node as node. */
  @Override
  public RDD<InternalRow> execute(Run run) {
    Layout edges = new Layout(groups, 2);
    Input<Block> links =
        closed && groups.isEmpty() ? child -> Contraction.of(edges.folded(child), false) : edges;
    List<Measured<Block>> inputs =
        run.measure(List.of(new Layout(groups, 1, DataTypes.StringType), links));
    Output output = new Output(groups, true, List.of());
    if (!groups.isEmpty()) {
      return PerGroup.run(run, inputs, POPULATION, output, Components::local);
    }
    int bound = Run.bound(inputs);
    // Union-find reads the edges once and keeps none, so only the nodes have to fit.
    double bytes = inputs.get(POPULATION).bytes() + (double) BYTES_PER_NODE * bound;
    Reservation memory = run.capacity().reservation(0, bytes);
    if (run.isLocal(inputs.get(EDGES).rows(), 1, memory, true)) {
      return run.local(1, memory, inputs, bound, output, PerGroup.whole(inputs, Components::local));
    }
    return run.partitioned(output, held -> PartitionedComponents.run(run, held, inputs));
  }

  private static Iterator<Block> local(PerGroup.Inputs inputs, int bound, Frontiers frontiers) {
    List<Block> population = Iterators.toList(inputs.read(POPULATION));
    BitSet members = NodeSets.of(population.iterator());
    DisjointSets sets = new DisjointSets(bound);
    NodeSets.between(inputs.read(EDGES), members, members, bound).forEachRemaining(sets::uniteEnds);
    frontiers.add(0, members.cardinality());
    frontiers.addEnding(true, Double.NaN);

    int[] least = new int[bound];
    long[][] leastLabel = new long[bound][];
    for (Block block : population) {
      for (int row = 0; row < block.size(); row++) {
        int root = sets.root(block.nodes[row]);
        if (leastLabel[root] == null
            || Words.compareLabels(block.extras[row], leastLabel[root]) < 0) {
          leastLabel[root] = block.extras[row];
          least[root] = block.nodes[row];
        }
      }
    }
    return Outbox.rows(
        bound,
        (out, node) -> {
          if (members.get(node)) {
            out.to(0, Words.NONE).node(least[sets.root(node)]).target(node);
          }
        });
  }
}
