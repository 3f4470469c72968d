package dev.gq.fix.traversal;

import dev.gq.fix.block.Block;
import dev.gq.fix.block.BlockBuilder;
import dev.gq.fix.block.Outbox;
import dev.gq.fix.block.Span;
import dev.gq.fix.block.Words;
import dev.gq.fix.checkpoint.Journal;
import dev.gq.fix.loop.Frontiers;
import dev.gq.fix.loop.Loop;
import dev.gq.fix.plan.RoundBudget;
import dev.gq.physical.adjacency.Adjacency;
import dev.gq.physical.spark.Stage;
import it.unimi.dsi.fastutil.booleans.BooleanArrays;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** All rounds of a {@link Propagation} inside one task, for one key after another. */
final class LocalPropagation {
  /** The arrays here, and the result of one key while it waits to be read. */
  static final int BYTES_PER_NODE = 80;

  private static final int EDGES_PER_MARK = 8;

  private static final byte NULL = 1;
  private static final byte VALUE = 2;
  private static final byte QUEUED = 4;

  private final Adjacency graph;
  private final @Nullable ValueRule rule;
  private final @Nullable RoundBudget budget;
  private final Frontiers frontiers;
  private final Journal journal;

  /** 0 for a node that has no row. */
  private final byte[] status;

  /** Codes; the largest long where there is no value, so that most offers fail on one test. */
  private final long[] best;

  private final IntArrayList reached = new IntArrayList();
  private final IntArrayList queue = new IntArrayList();
  private final NodeMarks marks;

  /** The nodes that the present round spreads, and what they had when it began. */
  private final IntArrayList frontier = new IntArrayList();

  private long[] codes = {};
  private boolean[] nulls = {};

  /** No node has a worse code. Levels never beat it, and so never have to read {@link #best}. */
  private long worst = Long.MIN_VALUE;

  /** Null where it does not apply, and once it has given up. */
  private @Nullable BestFirst bestFirst;

  LocalPropagation(
      Adjacency graph,
      int bound,
      @Nullable ValueRule rule,
      @Nullable RoundBudget budget,
      Frontiers frontiers,
      Journal journal) {
    this.graph = graph;
    this.rule = rule;
    this.budget = budget;
    this.frontiers = frontiers;
    this.journal = journal;
    status = new byte[bound];
    marks = new NodeMarks(bound);
    best = new long[rule == null ? 0 : bound];
    Arrays.fill(best, Long.MAX_VALUE);
    if (rule != null && rule.sumsWeights() && !graph.hasNulls()) {
      bestFirst =
          new BestFirst(
              graph, rule, budget == null ? Long.MAX_VALUE : budget.rounds(), best, marks);
    }
  }

  Iterator<Block> run(Map<long[], List<Span>> seeds) {
    List<Map.Entry<long[], List<Span>>> groups = new ArrayList<>(seeds.entrySet());
    if (journal.isKept()) {
      groups.sort(Map.Entry.comparingByKey(Arrays::compare));
    }
    Outbox.Sender<Integer> finish =
        (source, out) -> {
          Map.Entry<long[], List<Span>> group = groups.get(source);
          group.getValue().forEach(this::seed);
          if (rule != null && rule.copies() && budget == null) {
            flood();
          } else if (!tryBestFirst(group.getValue())) {
            iterate(source);
          }
          drain(group.getKey(), out);
        };
    return journal.rows(groups.size(), sources -> Outbox.rows(sources, finish));
  }

  private void seed(Span seeds) {
    Block block = seeds.block();
    for (int row = seeds.from(); row < seeds.to(); row++) {
      if (rule == null || block.isNull(row)) {
        offerNull(block.nodes[row]);
      } else {
        offer(block.nodes[row], rule.encode(block.values[row]));
      }
    }
  }

  /** If that fails, it leaves just the seeds again. */
  private boolean tryBestFirst(List<Span> seeds) {
    BestFirst search = bestFirst;
    if (search == null || queue.intStream().anyMatch(node -> (status[node] & VALUE) == 0)) {
      return false;
    }
    boolean done = search.run(queue, frontiers);
    queue.clear();
    reached.clear();
    if (done) {
      reached.addAll(search.reached());
      reached.forEach(node -> status[node] = VALUE);
    } else {
      bestFirst = null;
      Arrays.fill(status, (byte) 0);
      Arrays.fill(best, Long.MAX_VALUE);
      seeds.forEach(this::seed);
    }
    return done;
  }

  /** A round reads only the values that the round before left, as the budget's verdict needs. */
  private void iterate(int source) {
    long first = journal.lastRound(source).map(this::restore).orElse(0L);
    for (long round = first; !Loop.isFixed(round, queue.size(), budget); round++) {
      Stage.stopIfKilled();
      if (round > first && journal.isRoundDue()) {
        journal.save(source, new Journal.Round(round, state()));
      }
      frontiers.add(round, queue.size());
      takeFrontier();
      if (offersOneValueOften()) {
        spreadAlike();
      } else {
        spreadEach();
      }
    }
  }

  private void takeFrontier() {
    marks.order(queue);
    frontier.clear();
    frontier.addAll(queue);
    queue.clear();
    codes = LongArrays.grow(codes, frontier.size(), 0);
    nulls = BooleanArrays.grow(nulls, frontier.size(), 0);
    for (int at = 0; at < frontier.size(); at++) {
      int node = frontier.getInt(at);
      status[node] &= ~QUEUED;
      nulls[at] = status[node] == NULL;
      codes[at] = nulls[at] ? 0 : best[node];
    }
  }

  /** As the wide rounds of a breadth-first search do. */
  private boolean offersOneValueOften() {
    if (rule != null && rule.readsWeights()) {
      return false;
    }
    long edges = 0;
    for (int at = 0; at < frontier.size(); at++) {
      if (codes[at] != codes[0] || nulls[at] != nulls[0]) {
        return false;
      }
      edges += graph.degree(frontier.getInt(at));
    }
    return marks.paysFor(edges / EDGES_PER_MARK);
  }

  /** Marks the targets without a test, and then makes one offer to each. */
  private void spreadAlike() {
    for (int at = 0; at < frontier.size(); at++) {
      markTargets(frontier.getInt(at));
    }
    marks.moveTo(frontier);
    if (rule == null || nulls[0]) {
      spreadNull(frontier.elements(), 0, frontier.size());
    } else {
      spreadOne(frontier.elements(), 0, frontier.size(), rule.advance(codes[0]));
    }
  }

  private void markTargets(int node) {
    marks.mark(graph.targets(node), graph.start(node), graph.end(node));
  }

  private void spreadEach() {
    for (int at = 0; at < frontier.size(); at++) {
      spread(frontier.getInt(at), codes[at], nulls[at]);
    }
  }

  /** The nodes that have a row, with their status for a target and their code for a value. */
  private Iterator<Block> state() {
    return Outbox.rows(
        reached.size(),
        (out, at) -> {
          int node = reached.getInt(at);
          out.to(0, Words.NONE)
              .node(node)
              .target(status[node])
              .value(rule == null ? 0 : best[node]);
        });
  }

  /** The seeds are among the nodes of any round, so nothing of them is left. */
  private long restore(Journal.Round round) {
    reached.clear();
    queue.clear();
    round.state().forEachRemaining(block -> block.forEach((key, row) -> restore(block, row)));
    return round.number();
  }

  private void restore(Block state, int row) {
    int node = state.nodes[row];
    status[node] = (byte) state.targets[row];
    reached.add(node);
    if ((status[node] & QUEUED) != 0) {
      queue.add(node);
    }
    if ((status[node] & VALUE) != 0) {
      best[node] = state.values[row];
      worst = Math.max(worst, best[node]);
    }
  }

  private void spread(int node, long code, boolean isNull) {
    int from = graph.start(node);
    int to = graph.end(node);
    if (rule == null || isNull) {
      spreadNull(graph.targets(node), from, to);
    } else if (from < to && rule.readsWeights()) {
      spreadWeighted(rule, node, rule.scaled(code));
    } else if (from < to) {
      spreadOne(graph.targets(node), from, to, rule.advance(code));
    }
  }

  private void spreadNull(int[] targets, int from, int to) {
    for (int edge = from; edge < to; edge++) {
      offerNull(targets[edge]);
    }
  }

  private void spreadOne(int[] targets, int from, int to, long code) {
    boolean mayImprove = code < worst;
    for (int edge = from; edge < to; edge++) {
      // A first value is only stored, so the processor need not wait for the old one.
      if ((status[targets[edge]] & VALUE) == 0) {
        accept(targets[edge], code);
      } else if (mayImprove) {
        offer(targets[edge], code);
      }
    }
  }

  private void spreadWeighted(ValueRule rule, int node, long scaled) {
    int[] targets = graph.targets(node);
    long[] weights = graph.values(node);
    for (int edge = graph.start(node), end = graph.end(node); edge < end; edge++) {
      if (graph.isNull(node, edge)) {
        offerNull(targets[edge]);
      } else {
        offer(targets[edge], rule.plus(scaled, weights[edge]));
      }
    }
  }

  private void offer(int node, long code) {
    if (code < best[node] || (code == Long.MAX_VALUE && (status[node] & VALUE) == 0)) {
      accept(node, code);
    }
  }

  private void accept(int node, long code) {
    best[node] = code;
    worst = Math.max(worst, code);
    change(node, VALUE);
  }

  private void offerNull(int node) {
    if (status[node] == 0) {
      change(node, NULL);
    }
  }

  private void change(int node, byte kind) {
    if (status[node] == 0) {
      reached.add(node);
    }
    if ((status[node] & QUEUED) == 0) {
      queue.add(node);
    }
    status[node] = (byte) (kind | QUEUED);
  }

  /**
   * A copied value ends as the best seed that reaches its node. So seeds spread best first, each
   * over the nodes that no better one has taken, and every edge is followed once.
   */
  private void flood() {
    LongArrayList nodes = new LongArrayList(queue.size());
    LongArrayList seeded = new LongArrayList(queue.size());
    IntArrayList nullSeeds = new IntArrayList();
    boolean ascends = true;
    for (int at = 0; at < queue.size(); at++) {
      int node = queue.getInt(at);
      status[node] &= ~QUEUED;
      if (status[node] == NULL) {
        nullSeeds.add(node);
      } else {
        ascends &= seeded.isEmpty() || seeded.topLong() <= best[node];
        nodes.add(node);
        seeded.add(best[node]);
      }
    }
    if (!ascends) {
      LongArrays.radixSort(seeded.elements(), nodes.elements(), 0, nodes.size());
    }
    for (int at = 0; at < nodes.size(); at++) {
      floodFrom((int) nodes.getLong(at), seeded.getLong(at), VALUE);
    }
    nullSeeds.forEach(seed -> floodFrom(seed, Long.MAX_VALUE, NULL));
    queue.clear();
  }

  /** Here a node stays queued once it is taken. */
  private void floodFrom(int seed, long code, byte kind) {
    queue.clear();
    take(seed, code, kind);
    for (int depth = 0, head = 0; head < queue.size(); depth++) {
      Stage.stopIfKilled();
      int end = queue.size();
      frontiers.add(depth, end - head);
      for (; head < end; head++) {
        int node = queue.getInt(head);
        int[] targets = graph.targets(node);
        for (int edge = graph.start(node), last = graph.end(node); edge < last; edge++) {
          take(targets[edge], code, kind);
        }
      }
    }
  }

  private void take(int node, long code, byte kind) {
    if ((status[node] & QUEUED) == 0) {
      best[node] = code;
      change(node, kind);
    }
  }

  /** Emits the rows of a key, and clears the arrays for the next. */
  private void drain(long[] key, Outbox out) {
    marks.order(reached);
    for (int i = 0; i < reached.size(); i++) {
      emit(reached.getInt(i), out.to(0, key));
    }
    reached.clear();
    worst = Long.MIN_VALUE;
  }

  private void emit(int node, BlockBuilder row) {
    row.node(node);
    if (rule != null) {
      row.markNull((status[node] & VALUE) == 0).value(rule.decode(best[node]));
      best[node] = Long.MAX_VALUE;
    }
    status[node] = 0;
  }
}
