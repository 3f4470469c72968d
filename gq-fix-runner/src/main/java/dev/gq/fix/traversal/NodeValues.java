package dev.gq.fix.traversal;

import dev.gq.fix.block.Block;
import dev.gq.fix.block.BlockBuilder;
import dev.gq.fix.block.Outbox;
import dev.gq.fix.block.Span;
import dev.gq.fix.block.Words;
import dev.gq.fix.checkpoint.Journal;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.Arrays;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** The rows of one key inside a task: what each node has, and which nodes have changed. */
final class NodeValues {
  private static final byte NULL = 1;
  private static final byte VALUE = 2;
  private static final byte QUEUED = 4;

  /** Codes; the largest long where there is no value, so that most offers fail on one test. */
  final long[] best;

  /** The nodes that have changed since they were last {@linkplain #dequeue dequeued}. */
  final IntArrayList queue = new IntArrayList();

  final NodeMarks marks;

  private final @Nullable ValueRule rule;

  /** 0 for a node that has no row. */
  private final byte[] status;

  private final IntArrayList reached = new IntArrayList();

  /** No node has a worse code. Levels never beat it, and so never have to read {@link #best}. */
  private long worst = Long.MIN_VALUE;

  NodeValues(int bound, @Nullable ValueRule rule) {
    this.rule = rule;
    status = new byte[bound];
    marks = new NodeMarks(bound);
    best = new long[rule == null ? 0 : bound];
    Arrays.fill(best, Long.MAX_VALUE);
  }

  void seed(Span seeds) {
    Block block = seeds.block();
    for (int row = seeds.from(); row < seeds.to(); row++) {
      if (rule == null || block.isNull(row)) {
        offerNull(block.nodes[row]);
      } else {
        offer(block.nodes[row], rule.encode(block.values[row]));
      }
    }
  }

  /** Also true of a node that has no row. */
  boolean isNull(int node) {
    return (status[node] & VALUE) == 0;
  }

  /** Lets the node's next change queue it again. The caller takes it from the list. */
  void dequeue(int node) {
    status[node] &= ~QUEUED;
  }

  void offerAllNull(int[] targets, int from, int to) {
    for (int edge = from; edge < to; edge++) {
      offerNull(targets[edge]);
    }
  }

  void offerAll(int[] targets, int from, int to, long code) {
    boolean mayImprove = code < worst;
    for (int edge = from; edge < to; edge++) {
      // A first value is only stored, so the processor need not wait for the old one.
      if (isNull(targets[edge])) {
        accept(targets[edge], code);
      } else if (mayImprove) {
        offer(targets[edge], code);
      }
    }
  }

  void offer(int node, long code) {
    if (code < best[node] || (code == Long.MAX_VALUE && isNull(node))) {
      accept(node, code);
    }
  }

  private void accept(int node, long code) {
    best[node] = code;
    worst = Math.max(worst, code);
    change(node, VALUE);
  }

  void offerNull(int node) {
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

  /** Gives the node this value, unless it is queued. */
  void claim(int node, long code, boolean isNull) {
    if ((status[node] & QUEUED) == 0) {
      best[node] = code;
      change(node, isNull ? NULL : VALUE);
    }
  }

  /** Makes these the rows, once another has put their codes in {@link #best}. */
  void replaceBy(IntList nodes) {
    queue.clear();
    reached.clear();
    reached.addAll(nodes);
    reached.forEach(node -> status[node] = VALUE);
  }

  /** Forgets all rows, whoever has set their codes. */
  void clear() {
    queue.clear();
    reached.clear();
    Arrays.fill(status, (byte) 0);
    Arrays.fill(best, Long.MAX_VALUE);
  }

  /** The nodes that have a row, with their status for a target and their code for a value. */
  Iterator<Block> state() {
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
  long restore(Journal.Round round) {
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
    if (!isNull(node)) {
      best[node] = state.values[row];
      worst = Math.max(worst, best[node]);
    }
  }

  /** Emits the rows of a key, and clears the arrays for the next. */
  void drain(long[] key, Outbox out) {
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
      row.markNull(isNull(node)).value(rule.decode(best[node]));
      best[node] = Long.MAX_VALUE;
    }
    status[node] = 0;
  }
}
