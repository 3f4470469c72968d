package dev.gq.physical.adjacency;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;

/** What this JVM keeps of stored tables. What was used least recently goes first. */
public final class ReadCache implements MemoryBudget.Evictable {
  public static final ReadCache INSTANCE = new ReadCache();

  /** What an entry costs while it holds no data: mostly its table's type and layout. */
  private static final long ENTRY_BYTES = 16 << 10;

  static {
    MemoryBudget.EXECUTOR.register(INSTANCE);
  }

  /** Data that can be read again. It changes size only under the cache's lock. */
  public abstract static class Entry {
    private Object key;
    private long bytes;

    protected Entry(Object key) {
      this.key = key;
    }

    /** Drops at least that much, or all, and returns how much it dropped. */
    protected abstract long drop(long wanted);
  }

  private final Map<Object, Entry> entries = new LinkedHashMap<>(16, 0.75f, true);
  private long bytes;

  private ReadCache() {}

  /** The most that one read may bring in, so that it does not push out the others of its query. */
  public static long mostAtOnce() {
    return MemoryBudget.EXECUTOR.limit() / 4;
  }

  /** The entry of that key. Making one must be cheap: it reads its data when asked. */
  public <E extends Entry> E get(Object key, Class<E> kind, Supplier<E> make) {
    E entry;
    synchronized (this) {
      Entry known = entries.get(key);
      if (known != null) {
        return kind.cast(known);
      }
      entry = make.get();
      admit(entry);
    }
    MemoryBudget.EXECUTOR.trim();
    return entry;
  }

  /** Runs {@code install}, which gives the entry that many more bytes, and makes room for them. */
  public void grow(Entry entry, long more, Runnable install) {
    synchronized (this) {
      // A task may still use an entry that has been dropped. If another has taken its place, both
      // stay, or each would keep emptying the other.
      Entry known = entries.get(entry.key);
      if (!entry.equals(known)) {
        entry.key = known == null ? entry.key : new Object();
        admit(entry);
      }
      install.run();
      entry.bytes += more;
      bytes += more;
    }
    MemoryBudget.EXECUTOR.trim();
  }

  private void admit(Entry entry) {
    entries.put(entry.key, entry);
    bytes += ENTRY_BYTES;
  }

  @Override
  public synchronized long bytes() {
    return bytes;
  }

  @Override
  public synchronized void evict(long wanted) {
    long goal = bytes - wanted;
    for (Iterator<Entry> oldest = entries.values().iterator(); bytes > goal && oldest.hasNext(); ) {
      Entry entry = oldest.next();
      long dropped = entry.drop(bytes - goal);
      entry.bytes -= dropped;
      bytes -= dropped;
      if (entry.bytes == 0) {
        oldest.remove();
        bytes -= ENTRY_BYTES;
      }
    }
  }
}
