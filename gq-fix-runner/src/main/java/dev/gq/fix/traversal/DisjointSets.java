package dev.gq.fix.traversal;

import dev.gq.fix.block.Block;
import dev.gq.physical.spark.Stage;
import java.util.Arrays;

/** Union-find over nodes, in which each set's root is its smallest node. */
public final class DisjointSets {
  private int[] parents = {};

  public DisjointSets(int bound) {
    grow(bound);
  }

  /** All nodes are below this. */
  int bound() {
    return parents.length;
  }

  /** Makes room for at least the nodes below {@code bound}. */
  void grow(int bound) {
    int known = parents.length;
    if (bound > known) {
      parents = Arrays.copyOf(parents, Math.max(bound, known + known / 4));
      for (int node = known; node < parents.length; node++) {
        parents[node] = node;
      }
    }
  }

  public int root(int start) {
    int node = start;
    while (parents[node] != node) {
      parents[node] = parents[parents[node]];
      node = parents[node];
    }
    return node;
  }

  public void uniteEnds(Block edges) {
    Stage.stopIfKilled();
    edges.forEachStretch((source, from, to) -> unite(source, edges.targets, from, to));
  }

  private void unite(int source, int[] targets, int from, int to) {
    int left = root(source);
    for (int row = from; row < to; row++) {
      // Most edges of a dense graph end here, without waiting for a second load.
      if (parents[targets[row]] != left) {
        int right = root(targets[row]);
        parents[Math.max(left, right)] = Math.min(left, right);
        left = Math.min(left, right);
        parents[targets[row]] = left;
      }
    }
  }
}
