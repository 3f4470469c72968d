package dev.gq.physical.lookup;

import dev.gq.physical.adjacency.ReadCache;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Pages that are read when first asked for. A page has only final fields, so a thread may take one
 * from the array without a lock.
 */
abstract class Paged<P> extends ReadCache.Entry {
  /** Enough to hide the cost of starting a read, and few enough to leave other threads some. */
  private static final int MOST_PAGES = 64;

  private static final int PAGES_PER_MISS = 16;
  private static final int LONG_STRETCH = 8;

  private record Resident(int index, long bytes) {}

  private final @Nullable P[] pages;
  private final Deque<Resident> residents = new ArrayDeque<>();
  private final BitSet beingRead = new BitSet();
  private long misses;
  private volatile boolean wantsAll;

  Paged(Object key, @Nullable P[] pages) {
    super(key);
    this.pages = pages;
  }

  /** The pages from {@code first} up to but not including {@code end}. */
  abstract List<P> read(int first, int end);

  abstract long bytesOf(P page);

  /** Whether a few pages cost much less than all. */
  abstract boolean isPaged();

  /** An estimate, were all pages resident. */
  abstract long totalBytes();

  final P load(int index) {
    int ahead = aheadOfOthers(index);
    if (ahead >= 0) {
      readAround(ahead);
    }
    return readAround(index);
  }

  /** Starts to read all pages on another thread, if they would stay resident. */
  public final void readAhead() {
    if (totalBytes() <= ReadCache.mostAtOnce() && hasUnread()) {
      wantsAll = true;
      Thread reader = new Thread(this::loadAll, "gq-read-ahead");
      reader.setDaemon(true);
      // Whoever needs a page that cannot be read meets the error again.
      reader.setUncaughtExceptionHandler((thread, failure) -> {});
      reader.start();
    }
  }

  private void loadAll() {
    IntStream.range(0, pages.length).filter(index -> pages[index] == null).forEach(this::load);
  }

  private synchronized boolean hasUnread() {
    return beingRead.isEmpty() && IntStream.range(0, pages.length).anyMatch(this::isMissing);
  }

  /** Where another thread is reading a long stretch, what follows it is read in the meantime. */
  private synchronized int aheadOfOthers(int index) {
    int end = beingRead.nextClearBit(index);
    return end - index >= LONG_STRETCH
            && end < pages.length
            && isMissing(end)
            && totalBytes() <= ReadCache.mostAtOnce()
        ? end
        : -1;
  }

  private P readAround(int index) {
    int first;
    int end;
    synchronized (this) {
      awaitOthers(index);
      P known = pages[index];
      if (known != null) {
        return known;
      }
      int most = ReadAllowance.take() && isPaged() ? 1 : mostPages();
      int start = index - index % most;
      int stop = start + most;
      misses++;
      if (isPaged() && !haveMissesPiledUp()) {
        // A pass in key order doubles its reads.
        start = index;
        stop = index + residentBefore(index, most);
      }
      first = index;
      while (first > start && isMissing(first - 1)) {
        first--;
      }
      end = index + 1;
      while (end < Math.min(pages.length, stop) && isMissing(end)) {
        end++;
      }
      beingRead.set(first, end);
    }
    try {
      List<P> read = read(first, end);
      install(first, read);
      return read.get(index - first);
    } finally {
      synchronized (this) {
        beingRead.clear(first, end);
        notifyAll();
      }
    }
  }

  private int mostPages() {
    double fitting = (double) pages.length * ReadCache.mostAtOnce() / Math.max(1, totalBytes());
    return (int) Math.max(1, Math.min(isPaged() ? MOST_PAGES : pages.length, fitting));
  }

  /** Whether single pages have cost a good part of what all would, and all would stay resident. */
  private boolean haveMissesPiledUp() {
    return (wantsAll || misses > Math.max(1, pages.length / PAGES_PER_MISS))
        && totalBytes() <= ReadCache.mostAtOnce();
  }

  private int residentBefore(int index, int most) {
    int count = 0;
    while (count < Math.min(index, most) && !isMissing(index - count - 1)) {
      count++;
    }
    return count;
  }

  private boolean isMissing(int index) {
    return pages[index] == null && !beingRead.get(index);
  }

  private synchronized void awaitOthers(int index) {
    try {
      while (beingRead.get(index)) {
        wait();
      }
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      throw new CancellationException("The look-up was interrupted");
    }
  }

  private void install(int first, List<P> read) {
    ReadCache.INSTANCE.grow(
        this,
        read.stream().mapToLong(this::bytesOf).sum(),
        () -> {
          for (int i = 0; i < read.size(); i++) {
            pages[first + i] = read.get(i);
            residents.add(new Resident(first + i, bytesOf(read.get(i))));
          }
        });
  }

  @Override
  protected final long drop(long wanted) {
    long dropped = 0;
    while (dropped < wanted && !residents.isEmpty()) {
      Resident oldest = residents.remove();
      pages[oldest.index()] = null;
      dropped += oldest.bytes();
    }
    return dropped;
  }
}
