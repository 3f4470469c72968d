package dev.gq.fix.traversal;

import dev.gq.fix.loop.Frontiers;
import dev.gq.physical.adjacency.Adjacency;
import dev.gq.physical.spark.Stage;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongArrays;

/**
 * A copied value ends as the best seed that reaches its node. So seeds spread best first, each over
 * the nodes that no better one has taken, and every edge is followed once.
 */
final class Flooding {
  private final Adjacency graph;
  private final NodeValues values;
  private final IntArrayList queue;
  private final Frontiers frontiers;

  Flooding(Adjacency graph, NodeValues values, Frontiers frontiers) {
    this.graph = graph;
    this.values = values;
    this.queue = values.queue;
    this.frontiers = frontiers;
  }

  void run() {
    LongArrayList nodes = new LongArrayList(queue.size());
    LongArrayList seeded = new LongArrayList(queue.size());
    IntArrayList nullSeeds = new IntArrayList();
    boolean ascends = true;
    for (int at = 0; at < queue.size(); at++) {
      int node = queue.getInt(at);
      values.dequeue(node);
      if (values.isNull(node)) {
        nullSeeds.add(node);
      } else {
        ascends &= seeded.isEmpty() || seeded.topLong() <= values.best[node];
        nodes.add(node);
        seeded.add(values.best[node]);
      }
    }
    if (!ascends) {
      LongArrays.radixSort(seeded.elements(), nodes.elements(), 0, nodes.size());
    }
    for (int at = 0; at < nodes.size(); at++) {
      floodFrom((int) nodes.getLong(at), seeded.getLong(at), false);
    }
    nullSeeds.forEach(seed -> floodFrom(seed, Long.MAX_VALUE, true));
    queue.clear();
  }

  /** Here a node stays queued once it is taken. */
  private void floodFrom(int seed, long code, boolean isNull) {
    queue.clear();
    values.claim(seed, code, isNull);
    for (int depth = 0, head = 0; head < queue.size(); depth++) {
      Stage.stopIfKilled();
      int end = queue.size();
      frontiers.add(depth, end - head);
      for (; head < end; head++) {
        int node = queue.getInt(head);
        int[] targets = graph.targets(node);
        for (int edge = graph.start(node), last = graph.end(node); edge < last; edge++) {
          values.claim(targets[edge], code, isNull);
        }
      }
    }
  }
}
