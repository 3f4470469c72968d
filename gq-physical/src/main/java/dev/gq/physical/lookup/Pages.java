package dev.gq.physical.lookup;

/** A page holds {@code 1 << BITS} consecutive keys. */
public final class Pages {
  public static final int BITS = 12;
  public static final int MASK = (1 << BITS) - 1;

  static final int SIZE = 1 << BITS;

  private Pages() {}

  /** How many pages the keys below the bound take; at least one. */
  public static int count(long keyBound) {
    return Math.toIntExact((keyBound >>> BITS) + 1);
  }

  public static long firstKey(int page) {
    return (long) page << BITS;
  }
}
