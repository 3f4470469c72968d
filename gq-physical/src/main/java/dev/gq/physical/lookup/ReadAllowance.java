package dev.gq.physical.lookup;

import java.util.function.Supplier;

/**
 * Bounds what a try wastes on storage if it turns out to need most of a table. While it holds,
 * pages are read one at a time.
 */
public final class ReadAllowance {
  /** The nodes of a frontier seldom lie closer together than this many to a page. */
  private static final int NODES_PER_READ = 16;

  private static final ThreadLocal<ReadAllowance> HELD = new ThreadLocal<>();

  private final int reads;
  private final Supplier<RuntimeException> exceeded;
  private int used;

  public ReadAllowance(int reads, Supplier<RuntimeException> exceeded) {
    this.reads = reads;
    this.exceeded = exceeded;
  }

  /** Holds for what this thread reads in the meantime. */
  public void during(Runnable work) {
    ReadAllowance enclosing = HELD.get();
    HELD.set(this);
    try {
      work.run();
    } finally {
      HELD.set(enclosing);
    }
  }

  /** Gives up at once if pages have been missing, and so many nodes will need too many more. */
  public void expect(long nodes) {
    if (used > 0 && nodes > (long) NODES_PER_READ * (reads - used + 1)) {
      throw exceeded.get();
    }
  }

  /** Counts a read, and tells whether an allowance holds. */
  static boolean take() {
    ReadAllowance held = HELD.get();
    if (held != null && held.used++ >= held.reads) {
      throw held.exceeded.get();
    }
    return held != null;
  }
}
