package dev.gq.physical.scan;

import dev.gq.physical.adjacency.Capacity;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.connector.read.InputPartition;
import org.lance.FragmentMetadata;

/** Neighbouring fragments that one task reads. The writer keeps fragments small enough for that. */
public record FragmentGroup(List<Integer> ids) implements InputPartition {
  /** Less than this is not worth a task of its own. */
  private static final double LEAST_BYTES = 2 << 20;

  private static final double MOST_BYTES = 128 << 20;

  /**
   * A group or a sort above a scan spills each time that its task's memory is full, and Spark then
   * holds buffers for each spill. So a small heap needs small tasks.
   */
  private static final double MOST_SHARE_OF_MEMORY = 0.25;

  /** Makes about one group per core, within those bounds, from rows of {@code rowBytes} each. */
  public static List<FragmentGroup> pack(
      List<FragmentMetadata> fragments, double rowBytes, int parallelism) {
    return pack(fragments, rowBytes, parallelism, MOST_BYTES);
  }

  /** Likewise for the scan of a read, whose operators share its task. */
  static List<FragmentGroup> pack(
      List<FragmentMetadata> fragments, double rowBytes, Capacity capacity) {
    double mostBytes = Math.min(MOST_BYTES, MOST_SHARE_OF_MEMORY * capacity.taskBytes());
    return pack(fragments, rowBytes, capacity.parallelism(), mostBytes);
  }

  private static List<FragmentGroup> pack(
      List<FragmentMetadata> fragments, double rowBytes, int parallelism, double mostBytes) {
    double total = rowBytes * fragments.stream().mapToLong(FragmentMetadata::getNumRows).sum();
    double waves = Math.max(1, Math.ceil(total / parallelism / mostBytes));
    double target = Math.max(LEAST_BYTES, total / parallelism / waves);
    List<FragmentGroup> groups = new ArrayList<>();
    List<Integer> ids = new ArrayList<>();
    double before = 0;
    long currentSlot = 0;
    for (FragmentMetadata fragment : fragments) {
      double bytes = rowBytes * fragment.getNumRows();
      // A fragment goes where its middle falls, so that rounding errors do not pile up.
      long slot = (long) ((before + bytes / 2) / target);
      if (slot != currentSlot && !ids.isEmpty()) {
        groups.add(new FragmentGroup(List.copyOf(ids)));
        ids.clear();
      }
      ids.add(fragment.getId());
      currentSlot = slot;
      before += bytes;
    }
    if (!ids.isEmpty()) {
      groups.add(new FragmentGroup(List.copyOf(ids)));
    }
    return groups;
  }
}
