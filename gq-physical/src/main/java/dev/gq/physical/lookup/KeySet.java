package dev.gq.physical.lookup;

import dev.gq.physical.adjacency.CachedValue;
import dev.gq.physical.table.StoredTable;
import java.util.List;
import java.util.function.Supplier;

/** A bit for each key below a bound. */
final class KeySet {
  private record Key(List<StoredTable> tables) {}

  private final long[] words;

  KeySet(long bound) {
    words = new long[Math.toIntExact(bound / Long.SIZE + 1)];
  }

  /** The set that these table versions give. */
  static KeySet cached(List<StoredTable> tables, Supplier<KeySet> read) {
    return CachedValue.get(new Key(tables), keys -> (long) Long.BYTES * keys.words.length, read);
  }

  void add(long key) {
    words[(int) (key >>> 6)] |= 1L << key;
  }

  void addRange(long first, long end) {
    for (long key = first; key < end; ) {
      if (key % Long.SIZE == 0 && end - key >= Long.SIZE) {
        words[(int) (key >>> 6)] = -1;
        key += Long.SIZE;
      } else {
        add(key++);
      }
    }
  }

  boolean contains(long key) {
    return (words[(int) (key >>> 6)] & 1L << key) != 0;
  }

  /** The least key at or above this one, or -1. */
  int next(int key) {
    long mask = -1L << key;
    for (int word = key >>> 6; word < words.length; word++, mask = -1) {
      if ((words[word] & mask) != 0) {
        return word * Long.SIZE + Long.numberOfTrailingZeros(words[word] & mask);
      }
    }
    return -1;
  }
}
