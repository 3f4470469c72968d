package dev.gq.fix.traversal;

import dev.gq.fix.block.Block;
import dev.gq.fix.block.Outbox;
import dev.gq.fix.block.Span;
import dev.gq.fix.checkpoint.Journal;
import dev.gq.fix.loop.Frontiers;
import dev.gq.fix.plan.RoundBudget;
import dev.gq.physical.adjacency.Adjacency;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A {@link Propagation} inside one task: one key after another, each by the quickest kernel. */
final class LocalPropagation {
  /** The arrays of the kernels, and the result of one key while it waits to be read. */
  static final int BYTES_PER_NODE = 80;

  private final NodeValues values;
  private final LocalRounds rounds;
  private final Frontiers frontiers;
  private final Journal journal;

  /** Null where it does not apply. */
  private final @Nullable Flooding flooding;

  /** Likewise, and once it has given up. */
  private @Nullable BestFirst bestFirst;

  LocalPropagation(
      Adjacency graph,
      int bound,
      @Nullable ValueRule rule,
      @Nullable RoundBudget budget,
      Frontiers frontiers,
      Journal journal) {
    this.frontiers = frontiers;
    this.journal = journal;
    values = new NodeValues(bound, rule);
    rounds = new LocalRounds(graph, values, rule, budget, frontiers, journal);
    flooding =
        rule != null && rule.copies() && budget == null
            ? new Flooding(graph, values, frontiers)
            : null;
    if (rule != null && rule.sumsWeights() && !graph.hasNulls()) {
      long mostRounds = budget == null ? Long.MAX_VALUE : budget.rounds();
      bestFirst = new BestFirst(graph, rule, mostRounds, values.best, values.marks);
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
          group.getValue().forEach(values::seed);
          if (flooding != null) {
            flooding.run();
          } else if (!tryBestFirst(group.getValue())) {
            rounds.iterate(source);
          }
          values.drain(group.getKey(), out);
        };
    return journal.rows(groups.size(), sources -> Outbox.rows(sources, finish));
  }

  /** If that fails, it leaves just the seeds again. */
  private boolean tryBestFirst(List<Span> seeds) {
    BestFirst search = bestFirst;
    if (search == null || values.queue.intStream().anyMatch(values::isNull)) {
      return false;
    }
    if (search.run(values.queue, frontiers)) {
      values.replaceBy(search.reached());
      return true;
    }
    bestFirst = null;
    values.clear();
    seeds.forEach(values::seed);
    return false;
  }
}
