package dev.gq.fix.traversal;

import dev.gq.fix.block.Block;
import dev.gq.fix.block.BlockBuilder;
import dev.gq.fix.block.Layout;
import dev.gq.fix.block.Outbox;
import dev.gq.fix.block.Placement;
import dev.gq.fix.block.Words;
import dev.gq.fix.loop.Loop;
import dev.gq.fix.loop.Measured;
import dev.gq.fix.loop.Progress;
import dev.gq.fix.loop.Resources;
import dev.gq.fix.loop.Run;
import dev.gq.fix.loop.Supersteps;
import dev.gq.fix.plan.RoundBudget;
import dev.gq.fix.program.NodeSets;
import dev.gq.fix.program.Ordinals;
import dev.gq.physical.adjacency.Adjacency;
import dev.gq.physical.spark.Iterators;
import dev.gq.physical.spark.Mailbox;
import dev.gq.physical.spark.Stage;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.IntFunction;
import org.apache.spark.rdd.RDD;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** A {@link Propagation} whose edges and rows are spread over partitions by node. */
record PartitionedPropagation(
    Stage<Adjacency> edges,
    Placement placement,
    int bound,
    @Nullable ValueRule rule,
    @Nullable RoundBudget budget,
    long mostPartBytes)
    implements Supersteps.Program<Frontier> {
  /** A row in a table that is between a third and five eighths full, and in the delta. */
  static final double BYTES_PER_ROW = 64;

  static RDD<Block> run(
      Propagation definition, Run run, Resources held, List<Measured<Block>> inputs, long sources) {
    Measured<Block> seeds = inputs.get(Propagation.SEEDS);
    Measured<Block> edges = inputs.get(Propagation.EDGES);
    int bound = Run.bound(inputs);
    double bytes = edges.adjacencyBytes(bound) + 3.0 * seeds.bytes() + 24.0 * bound;
    Placement placement =
        Placement.over(run.partitions(bytes, BYTES_PER_ROW * (sources - 1) * bound));
    Stage<Adjacency> graph;
    try (Resources building = new Resources(run.spark())) {
      List<RDD<Block>> rows = List.of(allowed(definition.reach(), inputs, building));
      graph =
          run.spread(
              rows,
              placement,
              building,
              held,
              (partition, own) -> placement.adjacency(own.get(0), bound));
    }
    edges.packs().unpersist(false);

    PartitionedPropagation program =
        new PartitionedPropagation(
            graph, placement, bound, definition.rule(), definition.budget(), run.mostPartBytes());
    if (!definition.hasLabels()) {
      return program.run(run, held, seeds.packs(), sources <= 1);
    }
    Ordinals labels = new Ordinals(seeds, placement.partitions(), run.perPartition(), held);
    return labels.decode(program.run(run, held, labels.encoded(), sources <= 1));
  }

  private static RDD<Block> allowed(
      Propagation.Reach reach, List<Measured<Block>> inputs, Resources held) {
    RDD<Block> edges = Layout.unfolded(inputs.get(Propagation.EDGES).packs());
    if (reach.nodeInputs() == 0) {
      return edges;
    }
    int bound = Run.bound(inputs);
    IntFunction<BitSet> nodes = input -> NodeSets.gather(inputs.get(input).packs());
    return NodeSets.between(
        edges,
        held.broadcast(reach.sources(nodes, bound).toLongArray()),
        held.broadcast(reach.targets(nodes, bound).toLongArray()),
        bound);
  }

  private RDD<Block> run(Run run, Resources held, RDD<Block> seeds, boolean oneGroup) {
    Mailbox<Block> inbox = held.own(Outbox.byNode(seeds, placement));
    Stage<Frontier> first =
        Stage.aligned(
            List.of(edges, inbox.delivered()),
            task -> {
              Iterator<Block> offers = Iterators.map(task.read(inbox), this::encoded);
              Frontier empty = Frontier.empty(oneGroup, rule != null);
              return Iterators.of(
                  empty.receive(offers, placement, 0, Frontier.Keep.BEST, mostPartBytes));
            });
    Stage<Frontier> last = Supersteps.run(run, held, first, this);
    return Stage.aligned(List.of(last), task -> rows(task.single(last), task.partition()));
  }

  @Override
  public List<Stage<?>> graph() {
    return List.of(edges);
  }

  @Override
  public Frontier receive(
      Stage.Task task, Frontier previous, Iterator<Block> inbox, long round, long[] totals) {
    return previous.receive(inbox, placement, round, Frontier.Keep.BEST, mostPartBytes);
  }

  @Override
  public Iterator<Tuple2<Integer, Block>> send(Stage.Task task, Frontier state, long round) {
    // Past the budget, nothing may be computed: it could fail in another way.
    if (state.delta().length == 0 || (budget != null && round > budget.rounds())) {
      return Collections.emptyIterator();
    }
    Adjacency graph = task.single(edges);
    return state.send(
        graph,
        placement,
        rule == null ? Relay.Combine.ANY : Relay.Combine.LEAST,
        bound,
        (local, place, relay) -> spread(graph, local, state, place, relay));
  }

  @Override
  public boolean isDone(long round, long[] totals, Progress progress) {
    return Loop.isFixed(round, totals[0], budget);
  }

  private void spread(Adjacency graph, int local, Frontier state, long place, Relay relay) {
    int[] targets = graph.targets(local);
    int from = graph.start(local);
    int to = graph.end(local);
    if (rule == null) {
      relay.offerAll(targets, from, to, 0);
    } else if (!state.hasValue(place)) {
      Arrays.stream(targets, from, to).forEach(relay::offerNull);
    } else if (!rule.readsWeights()) {
      relay.offerAll(targets, from, to, rule.advance(state.value(place)));
    } else {
      long scaled = rule.scaled(state.value(place));
      for (int edge = from; edge < to; edge++) {
        if (graph.isNull(local, edge)) {
          relay.offerNull(targets[edge]);
        } else {
          relay.offer(targets[edge], rule.plus(scaled, graph.values(local)[edge]));
        }
      }
    }
  }

  private Block encoded(Block seeds) {
    return rule == null
        ? seeds
        : seeds.with(Arrays.stream(seeds.values).map(rule::encode).toArray(), seeds.extras);
  }

  private Iterator<Block> rows(Frontier state, int partition) {
    long[] cells = state.cells();
    Outbox out = new Outbox(1);
    Frontier.CellVisitor emit =
        (key, cell) -> {
          BlockBuilder row = out.to(0, key).node(placement.node(partition, Words.low(cell)));
          if (rule != null) {
            long place = state.place(cell);
            row.markNull(!state.hasValue(place)).value(rule.decode(state.value(place)));
          }
        };
    return Outbox.blocks(out.fill(cells.length, (from, to) -> state.visit(cells, from, to, emit)));
  }
}
