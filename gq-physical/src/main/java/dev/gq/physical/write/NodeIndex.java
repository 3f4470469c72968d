package dev.gq.physical.write;

import dev.gq.physical.adjacency.CachedValue;
import dev.gq.physical.block.BlockColumn;
import dev.gq.physical.table.StoredTable;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import java.util.Arrays;
import java.util.Iterator;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.array.ByteArrayMethods;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * The ids and keys of nodes, each found by the other. A load looks up two ids per edge, so they lie
 * in one array, in order of hash bucket, where a look-up reads one short stretch.
 */
final class NodeIndex {
  static final long ABSENT = -1;

  /** What a node costs here besides its id. */
  static final int NODE_BYTES = 40;

  /** An entry is the key, the id's hash, its length, and the id. */
  private static final int HASH_OFFSET = Long.BYTES;

  private static final int LENGTH_OFFSET = HASH_OFFSET + Integer.BYTES;
  private static final int ID_OFFSET = LENGTH_OFFSET + Integer.BYTES;

  private record Key(StoredTable nodes) {}

  private byte[] entries = new byte[256];

  private int end;

  /** Where the entries of each bucket start, and then where the last one ends. */
  private final int[] starts;

  private volatile @Nullable Long2IntOpenHashMap byKey;

  NodeIndex(Iterator<InternalRow> nodes) {
    int count = 0;
    for (; nodes.hasNext(); count++) {
      InternalRow node = nodes.next();
      append(node.getLong(RowLayout.KEY), node.getUTF8String(RowLayout.ID));
    }
    starts = new int[Integer.highestOneBit(count + 1) + 1];
    sortByBucket();
  }

  /** The index of a whole table, which the tasks of one executor share. */
  static NodeIndex shared(StoredRows nodes) {
    return CachedValue.get(
        new Key(nodes.table()),
        index -> index.entries.length + (long) Integer.BYTES * index.starts.length,
        () -> new NodeIndex(nodes.all()));
  }

  /**
   * Sets the key of each row's id, or {@link #ABSENT}. Each step is taken for all the ids before
   * the next, so that their waits for memory overlap.
   */
  void find(BlockColumn ids, int from, int to, long[] keys) {
    int[] hashes = new int[to - from];
    int[] firstEntries = new int[hashes.length];
    int[] firstHashes = new int[hashes.length];
    for (int i = 0; i < hashes.length; i++) {
      hashes[i] = ids.text(from + i).hashCode();
    }
    for (int i = 0; i < hashes.length; i++) {
      firstEntries[i] = starts[bucketOf(hashes[i])];
    }
    for (int i = 0; i < hashes.length; i++) {
      firstHashes[i] = firstEntries[i] < end ? hashAt(firstEntries[i]) : 0;
    }
    for (int i = 0; i < hashes.length; i++) {
      keys[from + i] = search(ids.text(from + i), hashes[i], firstEntries[i], firstHashes[i]);
    }
  }

  private long search(UTF8String id, int hash, int firstEntry, int firstHash) {
    for (int entry = firstEntry; entry < starts[bucketOf(hash) + 1]; entry = next(entry)) {
      if ((entry == firstEntry ? firstHash : hashAt(entry)) == hash && idAt(entry).equals(id)) {
        return keyAt(entry);
      }
    }
    return ABSENT;
  }

  @Nullable UTF8String idOf(long key) {
    Long2IntOpenHashMap positions = byKey;
    int entry = (positions == null ? indexKeys() : positions).getOrDefault(key, -1);
    return entry < 0 ? null : idAt(entry);
  }

  private synchronized Long2IntOpenHashMap indexKeys() {
    Long2IntOpenHashMap positions = byKey;
    if (positions == null) {
      positions = new Long2IntOpenHashMap();
      for (int entry = 0; entry < end; entry = next(entry)) {
        positions.put(keyAt(entry), entry);
      }
      byKey = positions;
    }
    return positions;
  }

  private void append(long key, UTF8String id) {
    int after = Math.addExact(end, entryBytes(id.numBytes()));
    if (after > entries.length) {
      entries = Arrays.copyOf(entries, Math.max(after, entries.length + entries.length / 2));
    }
    Platform.putLong(entries, address(end), key);
    Platform.putInt(entries, address(end + HASH_OFFSET), id.hashCode());
    Platform.putInt(entries, address(end + LENGTH_OFFSET), id.numBytes());
    id.writeToMemory(entries, address(end + ID_OFFSET));
    end = after;
  }

  /** A counting sort, which fills each bucket from its end. */
  private void sortByBucket() {
    for (int entry = 0; entry < end; entry = next(entry)) {
      starts[bucketOf(hashAt(entry))] += next(entry) - entry;
    }
    for (int bucket = 1; bucket < starts.length; bucket++) {
      starts[bucket] += starts[bucket - 1];
    }
    byte[] sorted = new byte[end];
    for (int entry = 0; entry < end; entry = next(entry)) {
      int bucket = bucketOf(hashAt(entry));
      int size = next(entry) - entry;
      starts[bucket] -= size;
      System.arraycopy(entries, entry, sorted, starts[bucket], size);
    }
    entries = sorted;
  }

  private int bucketOf(int hash) {
    return hash & (starts.length - 2);
  }

  private int hashAt(int entry) {
    return Platform.getInt(entries, address(entry + HASH_OFFSET));
  }

  private long keyAt(int entry) {
    return Platform.getLong(entries, address(entry));
  }

  private int lengthAt(int entry) {
    return Platform.getInt(entries, address(entry + LENGTH_OFFSET));
  }

  private UTF8String idAt(int entry) {
    return UTF8String.fromBytes(entries, entry + ID_OFFSET, lengthAt(entry));
  }

  private int next(int entry) {
    return entry + entryBytes(lengthAt(entry));
  }

  private static int entryBytes(int idBytes) {
    return ByteArrayMethods.roundNumberOfBytesToNearestWord(ID_OFFSET + idBytes);
  }

  private static long address(int position) {
    return (long) Platform.BYTE_ARRAY_OFFSET + position;
  }
}
