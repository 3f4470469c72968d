package dev.gq.fix.algorithm;

import dev.gq.fix.block.BlockBuilder;
import dev.gq.fix.block.Words;
import dev.gq.fix.program.Inbox;
import dev.gq.fix.program.Post;
import dev.gq.fix.program.Round;
import dev.gq.fix.program.Subgraph;
import dev.gq.physical.adjacency.ArrayAdjacency;
import dev.gq.physical.spark.Stage;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.io.Serializable;
import java.util.Arrays;

/**
 * One source's search in {@link Cheapest}. An owner tells a node's mirrors of it only if paths may
 * go on from there. Each message starts with the number of the lane.
 *
 * <p>A cost is held as its bits with the first one flipped. That keeps its order, and leaves the
 * numbers from 0 up for a cost that is too large and for none.
 */
final class Route implements Cloneable, Serializable {
  static final int BYTES_PER_SLOT = 32;

  private static final long serialVersionUID = 1;
  private static final long FREE = Long.MIN_VALUE;
  private static final long TOO_LARGE = 0;
  private static final long NONE = Long.MAX_VALUE;

  /** The subject of a message that says how far a partition needs the search to go. */
  private static final int LIMIT = -1;

  /** About the most that a step emits, since paths can be far larger than the graph. */
  private static final int WORDS_PER_STEP = 1 << 18;

  private static final int NODES_BETWEEN_CHECKS = 1 << 12;

  private final int lane;
  private final boolean integral;
  private final boolean pinned;
  private long[] costs;
  private SlotList reached = new SlotList();

  // These are empty unless paths are listed. Hops count from 1, and are 0 until they are known.
  private int[] hops;
  private int[] predecessors;

  /** Where the edge from the predecessor has been looked up: one more than its identifier. */
  private long[] arrivals;

  /** The slots whose costs, and later whose hops, are new. */
  private SlotList fresh = new SlotList();

  private int sourceKey;
  private int source;

  /** The own slots that are searched for, in order. */
  private int[] ends = {};

  /** No end costs more. While messages are heard, the greatest that they have given. */
  private long limit;

  private int emitted;

  Route(int slots, int lane, boolean integral, boolean pinned, boolean listed) {
    this.lane = lane;
    this.integral = integral;
    this.pinned = pinned;
    costs = new long[slots];
    Arrays.fill(costs, NONE);
    hops = new int[listed ? slots : 0];
    predecessors = new int[hops.length];
    arrivals = new long[hops.length];
  }

  Route copy() {
    try {
      Route copy = (Route) clone();
      copy.costs = costs.clone();
      copy.reached = reached.copy();
      copy.hops = hops.clone();
      copy.predecessors = predecessors.clone();
      copy.arrivals = arrivals.clone();
      copy.fresh = fresh.copy();
      return copy;
    } catch (CloneNotSupportedException e) {
      throw new IllegalStateException(e);
    }
  }

  void start(Subgraph graph, int key) {
    for (int at = 0; at < reached.size(); at++) {
      costs[reached.get(at)] = NONE;
      if (hops.length > 0) {
        hops[reached.get(at)] = 0;
        arrivals[reached.get(at)] = 0;
      }
    }
    reached.clear();
    sourceKey = key;
    source = graph.slot(key);
    ends = Arrays.stream(graph.ends(key)).filter(slot -> slot != source).toArray();
    limit = NONE;
    emitted = 0;
    if (source >= 0) {
      lower(source, FREE);
      fresh.add(source);
    }
  }

  private void lower(int slot, long cost) {
    if (costs[slot] == NONE) {
      reached.add(slot);
    }
    costs[slot] = cost;
  }

  private long plus(long cost, long weight) {
    if (integral) {
      return Math.min(cost + weight, TOO_LARGE);
    }
    double sum = Double.longBitsToDouble(cost ^ FREE) + Double.longBitsToDouble(weight);
    return cost == TOO_LARGE || sum > Double.MAX_VALUE
        ? TOO_LARGE
        : Double.doubleToRawLongBits(sum) ^ FREE;
  }

  private boolean isPassable(Subgraph graph, boolean[] barred, int slot) {
    return !barred[slot] || slot == source || !graph.isOwn(slot);
  }

  void hearCost(Inbox in) {
    if (in.subject() == LIMIT) {
      limit = Math.max(limit, in.word());
    } else {
      lower(in.slot(), in.word());
      fresh.add(in.slot());
    }
  }

  /** Returns how many own nodes it settled, unless no other partition can have heard of them. */
  int findCosts(Subgraph graph, boolean[] barred, Round round) {
    RadixHeap heap = new RadixHeap();
    while (fresh.size() > 0) {
      int slot = fresh.pop();
      heap.add(costs[slot], slot);
    }
    int missing = graph.isWhole() && pinned ? ends.length : -1;
    limit = missing == 0 ? FREE : limit;
    int settled = 0;
    while (heap.size() > 0) {
      int slot = heap.take();
      long cost = heap.last();
      if (cost > limit) {
        break;
      } else if (cost != costs[slot]) {
        continue;
      }
      if (missing > 0 && Arrays.binarySearch(ends, slot) >= 0 && --missing == 0) {
        // Nodes of the same cost may still lead here by edges that are free.
        limit = cost;
      }
      if (isPassable(graph, barred, slot)) {
        relax(graph, slot, heap);
        if (graph.isOwn(slot) && settled++ % NODES_BETWEEN_CHECKS == 0) {
          Stage.stopIfKilled();
        }
        if (!graph.isWhole() && graph.isOwn(slot) && slot != source) {
          round.post().toMirrors(slot, lane, cost);
        }
      }
    }
    round.changed(settled);
    if (pinned && !graph.isWhole()) {
      round
          .post()
          .toAll(LIMIT, lane, Arrays.stream(ends).mapToLong(end -> costs[end]).max().orElse(FREE));
      limit = FREE;
    }
    return graph.isWhole() ? 0 : settled;
  }

  private void relax(Subgraph graph, int slot, RadixHeap heap) {
    ArrayAdjacency out = graph.lists(0);
    int[] targets = out.targets(slot);
    long[] weights = out.values(slot);
    long cost = costs[slot];
    for (int edge = out.start(slot), end = out.end(slot); edge < end; edge++) {
      long next = plus(cost, weights[edge]);
      if (next < costs[targets[edge]] && graph.isOwn(targets[edge])) {
        lower(targets[edge], next);
        heap.add(next, targets[edge]);
      }
    }
  }

  void hearHops(Inbox in, int depth) {
    hops[in.slot()] = depth + 1;
    fresh.add(in.slot());
  }

  /** Finds the own nodes that are one hop further, and returns how many they are. */
  int findHops(Subgraph graph, boolean[] barred, int depth, Round round) {
    if (depth == 0 && source >= 0) {
      hops[source] = 1;
      fresh.add(source);
    }
    SlotList level = fresh;
    fresh = new SlotList();
    for (int at = 0; at < level.size(); at++) {
      if (isPassable(graph, barred, level.get(at))) {
        extend(graph, level.get(at));
      }
    }
    for (int at = 0; !graph.isWhole() && at < fresh.size(); at++) {
      if (!barred[fresh.get(at)]) {
        round.post().toMirrors(fresh.get(at), lane);
      }
    }
    return fresh.size();
  }

  private void extend(Subgraph graph, int slot) {
    ArrayAdjacency out = graph.lists(0);
    int[] targets = out.targets(slot);
    long[] weights = out.values(slot);
    for (int edge = out.start(slot), end = out.end(slot); edge < end; edge++) {
      int target = targets[edge];
      long cost = plus(costs[slot], weights[edge]);
      if (cost != costs[target] || cost > limit || !graph.isOwn(target)) {
        continue;
      }
      if (hops[target] == 0) {
        hops[target] = hops[slot] + 1;
        predecessors[target] = slot;
        fresh.add(target);
      } else if (hops[target] == hops[slot] + 1
          && Words.compareLabels(graph.label(slot), graph.label(predecessors[target])) < 0) {
        predecessors[target] = slot;
      }
    }
  }

  /** Emits some more rows, or starts their walks. Returns how many ends are left. */
  int emit(Subgraph graph, Round round) {
    int count = pinned ? ends.length : reached.size();
    BlockBuilder rows = round.rows();
    LongArrayList steps = new LongArrayList();
    for (long words = 0; emitted < count && words < WORDS_PER_STEP; emitted++) {
      int end = pinned ? ends[emitted] : reached.get(emitted);
      if (end == source || !graph.isOwn(end) || costs[end] == NONE) {
        continue;
      } else if (costs[end] == TOO_LARGE) {
        throw round.faults().overflow();
      }
      if (hops.length == 0) {
        rows.node(graph.key(end)).target(sourceKey).value(costs[end] ^ FREE);
      } else {
        steps.clear();
        steps.add(costs[end] ^ FREE);
        walk(graph, end, steps, rows, round.post());
      }
      words += 2 + steps.size();
    }
    return count - emitted;
  }

  void hearWalk(Subgraph graph, Inbox in, Round round) {
    LongArrayList steps = new LongArrayList();
    for (long left = in.word(); left > 0; left--) {
      steps.add(in.word());
    }
    walk(graph, in.slot(), steps, round.rows(), round.post());
  }

  /** {@code steps} has the cost, and then each node and the edge into it, from the end back. */
  private void walk(Subgraph graph, int from, LongArrayList steps, BlockBuilder rows, Post post) {
    int slot = from;
    for (; slot != source && graph.isOwn(slot); slot = predecessors[slot]) {
      if (arrivals[slot] == 0) {
        arrivals[slot] = graph.identifier(predecessors[slot], slot) + 1;
      }
      steps.add(graph.key(slot));
      steps.add(arrivals[slot] - 1);
    }
    if (slot != source) {
      post.toOwner(slot).add(lane).add(steps.size()).add(steps.toLongArray());
      return;
    }
    int length = steps.size() / 2;
    long[] path = new long[2 * length + 1];
    path[0] = sourceKey;
    for (int hop = 0; hop < length; hop++) {
      path[length - hop] = steps.getLong(1 + 2 * hop);
      path[2 * length - hop] = steps.getLong(2 + 2 * hop);
    }
    rows.node((int) path[length]).target(sourceKey).value(steps.getLong(0)).extra(path);
  }
}
