package dev.gq.fix.traversal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gq.fix.loop.Frontiers;
import dev.gq.fix.plan.Lattice;
import dev.gq.physical.adjacency.Adjacency;
import dev.gq.physical.adjacency.ArrayAdjacency;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Random;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Batches give the distances of the textbook's algorithm, and waste little work on any graph. */
class BestFirstTest {
  private static final int NODES = 20_000;

  private final IntArrayList sources = new IntArrayList();
  private final IntArrayList targets = new IntArrayList();
  private final LongArrayList weights = new LongArrayList();

  @ParameterizedTest
  @ValueSource(longs = {1, 3, 1000, 1L << 40})
  void crossesASkewedGraph(long mostWeight) {
    Random random = new Random(mostWeight);
    for (int edge = 0; edge < 10 * NODES; edge++) {
      add(skewed(random), skewed(random), random.nextLong(mostWeight + 1));
    }
    check(0, NODES / 2);
  }

  @Test
  void crossesAGrid() {
    Random random = new Random(1);
    for (int node = 0; node < NODES - 100; node++) {
      for (int step : new int[] {1, 100}) {
        add(node, node + step, 1 + random.nextInt(255));
        add(node + step, node, 1 + random.nextInt(255));
      }
    }
    check(0, NODES / 2);
  }

  /** Rounds would improve each node once for each that comes before it in the chain. */
  @Test
  void followsAChainThatUndercutsAStar() {
    for (int node = NODES - 1; node > 0; node--) {
      add(0, node, 1 + 10L * (NODES - 1 - node));
      add(node, node - 1, 1);
    }
    check(0);
  }

  /** Each node of the chain has a better way to the hub than the one before. */
  @Test
  void keepsAHubWaitingWhileItImproves() {
    int hub = NODES / 2;
    for (int node = 0; node < hub - 1; node++) {
      add(node, node + 1, 1);
      add(node, hub, 4L * NODES - 2L * node);
      add(hub, hub + 1 + node, 1);
    }
    check(0);
  }

  private static int skewed(Random random) {
    return (int) (NODES * Math.pow(random.nextDouble(), 3));
  }

  private void add(int source, int target, long weight) {
    sources.add(source);
    targets.add(target);
    weights.add(weight);
  }

  private void check(int... seeds) {
    ArrayAdjacency.Batch edges =
        new ArrayAdjacency.Batch(
            sources.toIntArray(), targets.toIntArray(), weights.toLongArray(), new boolean[0]);
    Adjacency lists = ArrayAdjacency.of(List.of(edges), 0, NODES);
    long[] followed = {0};
    Adjacency counting =
        (Adjacency)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Adjacency.class},
                (proxy, method, arguments) -> {
                  followed[0] +=
                      method.getName().equals("targets") ? lists.degree((Integer) arguments[0]) : 0;
                  return method.invoke(lists, arguments);
                });
    GraphFix.Arithmetic sum = new GraphFix.Arithmetic(null, false, null, ArithmeticException::new);
    ValueRule rule =
        new ValueRule(new GraphFix.Value(DataTypes.LongType, Lattice.Direction.MIN, sum));
    long[] best = new long[NODES];
    BestFirst search = new BestFirst(counting, rule, NODES, best, new NodeMarks(NODES));
    for (int seed : seeds) {
      Arrays.fill(best, Long.MAX_VALUE);
      best[seed] = 0;
      followed[0] = 0;
      assertThat(search.run(IntList.of(seed), new Frontiers())).isTrue();
      assertThat(best).isEqualTo(distances(lists, seed));
      assertThat(search.reached().size())
          .isEqualTo(Arrays.stream(best).filter(code -> code < Long.MAX_VALUE).count());
      assertThat(followed[0]).isLessThan(3L * sources.size());
    }
  }

  private static long[] distances(Adjacency lists, int seed) {
    long[] known = new long[NODES];
    Arrays.fill(known, Long.MAX_VALUE);
    PriorityQueue<long[]> open = new PriorityQueue<>(Arrays::compare);
    open.add(new long[] {0, seed});
    while (!open.isEmpty()) {
      long[] next = open.remove();
      int node = (int) next[1];
      if (known[node] == Long.MAX_VALUE) {
        known[node] = next[0];
        for (int edge = lists.start(node); edge < lists.end(node); edge++) {
          open.add(new long[] {next[0] + lists.values(node)[edge], lists.targets(node)[edge]});
        }
      }
    }
    return known;
  }
}
