package dev.gq.physical.pipeline;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.Arrays;

/**
 * Numbers the distinct values of some keys from 0, in the order in which they first come. Nodes are
 * found by their place rather than by a hash, so that near keys are near in memory.
 */
public abstract class KeyNumbers {
  public static KeyNumbers of(ValueType[] types, boolean areNodes) {
    if (areNodes && types.length == 1) {
      return new OfNodes();
    }
    return areNodes && types.length == 2 ? new OfPairs() : new OfValues(types);
  }

  /** The number of the key that cells which are up to date hold, or -1. */
  public abstract int find(Cell[] keys);

  /** As {@link #find} for each row of a batch. */
  public abstract void findAll(Vector[] keys, int size, int[] numbers);

  /** As {@link #find}, but a new key is added. */
  public abstract int add(Cell[] keys);

  /** As {@link #add} for each row of a batch. Their waits for memory overlap. */
  public abstract void addAll(Vector[] keys, int size, int[] numbers);

  /** Costs by the number of keys. */
  public abstract void clear();

  public abstract long bytes();

  /** 0 for null. */
  private static int place(Cell node) {
    return node.isNull ? 0 : (int) node.bits + 1;
  }

  /** An array by node, in pages that are made when they are first written. */
  private static final class OfNodes extends KeyNumbers {
    private static final int BITS = 10;
    private static final int MASK = (1 << BITS) - 1;

    /** Stands for all pages that have not been made. */
    private static final int[] BLANK = new int[MASK + 1];

    /** Each key's number plus one. */
    private int[][] pages = {};

    private final IntArrayList places = new IntArrayList();
    private long made;

    @Override
    public int find(Cell[] keys) {
      return find(place(keys[0]));
    }

    private int find(int place) {
      return place >>> BITS < pages.length ? pages[place >>> BITS][place & MASK] - 1 : -1;
    }

    @Override
    public int add(Cell[] keys) {
      return add(place(keys[0]));
    }

    private int add(int place) {
      int known = find(place);
      return known >= 0 ? known : append(place);
    }

    @Override
    public void findAll(Vector[] keys, int size, int[] numbers) {
      Vector nodes = keys[0];
      for (int row = 0; row < size; row++) {
        numbers[row] = find(nodes.node(row) + 1);
      }
    }

    @Override
    public void addAll(Vector[] keys, int size, int[] numbers) {
      Vector nodes = keys[0];
      findAll(keys, size, numbers);
      for (int row = 0; row < size; row++) {
        if (numbers[row] < 0) {
          numbers[row] = add(nodes.node(row) + 1);
        }
      }
    }

    private int append(int place) {
      int page = place >>> BITS;
      int before = pages.length;
      if (page >= before) {
        pages = Arrays.copyOf(pages, Math.max(page + 1, 2 * before));
        Arrays.fill(pages, before, pages.length, BLANK);
      }
      if (pages[page] == BLANK) {
        pages[page] = new int[MASK + 1];
        made++;
      }
      places.add(place);
      pages[page][place & MASK] = places.size();
      return places.size() - 1;
    }

    @Override
    public void clear() {
      for (int key = 0; key < places.size(); key++) {
        pages[places.getInt(key) >>> BITS][places.getInt(key) & MASK] = 0;
      }
      places.clear();
    }

    @Override
    public long bytes() {
      return Integer.BYTES * ((made << BITS) + places.elements().length);
    }
  }

  /**
   * A hash table of second nodes for each first one, all in one array. A table is a word with its
   * size above its mask, and then its slots, which hold a place plus one above a number.
   */
  private static final class OfPairs extends KeyNumbers {
    private static final int LEAST_SLOTS = 4;

    private final OfNodes firsts = new OfNodes();
    private final IntArrayList tables = new IntArrayList();
    private long[] words = {};
    private int used;
    private int size;

    /** Keeps the compiler from dropping the loads. */
    @SuppressWarnings("UnusedVariable")
    private long touched;

    @Override
    public int find(Cell[] keys) {
      return find(firsts.find(keys), place(keys[1]) + 1);
    }

    @Override
    public void findAll(Vector[] keys, int count, int[] numbers) {
      firsts.findAll(keys, count, numbers);
      for (int row = 0; row < count; row++) {
        numbers[row] = find(numbers[row], keys[1].node(row) + 2);
      }
    }

    private int find(int first, int second) {
      long entry = first < 0 ? 0 : words[slot(tables.getInt(first), second)];
      return entry == 0 ? -1 : (int) entry;
    }

    @Override
    public int add(Cell[] keys) {
      return add(firsts.add(keys), place(keys[1]) + 1);
    }

    @Override
    public void addAll(Vector[] keys, int count, int[] numbers) {
      firsts.addAll(keys, count, numbers);
      int[] starts = tables.elements();
      long sum = 0;
      for (int row = 0, known = tables.size(); row < count; row++) {
        sum += numbers[row] < known ? words[starts[numbers[row]]] : 0;
      }
      touched += sum;
      for (int row = 0; row < count; row++) {
        numbers[row] = add(numbers[row], keys[1].node(row) + 2);
      }
    }

    private int add(int first, int second) {
      if (first == tables.size()) {
        tables.add(allocate(LEAST_SLOTS));
      }
      int table = tables.getInt(first);
      int slot = slot(table, second);
      if (words[slot] != 0) {
        return (int) words[slot];
      }
      words[slot] = (long) second << Integer.SIZE | size;
      long header = words[table] += 1L << Integer.SIZE;
      if (4 * (header >>> Integer.SIZE) > 3 * ((int) header + 1L)) {
        tables.set(first, moved(table));
      }
      return size++;
    }

    private int slot(int table, int second) {
      int mask = (int) words[table];
      int at = (second * 0x9E3779B9) >>> Integer.numberOfLeadingZeros(mask);
      for (long entry; (entry = words[table + 1 + at]) != 0 && entry >>> Integer.SIZE != second; ) {
        at = (at + 1) & mask;
      }
      return table + 1 + at;
    }

    /** The room of the old table stays unused, but is less than that of the new one. */
    private int moved(int old) {
      int slots = (int) words[old] + 1;
      int table = allocate(slots == LEAST_SLOTS ? 4 * slots : 2 * slots);
      words[table] += words[old] - (slots - 1);
      for (int at = old + 1; at <= old + slots; at++) {
        if (words[at] != 0) {
          words[slot(table, (int) (words[at] >>> Integer.SIZE))] = words[at];
        }
      }
      return table;
    }

    private int allocate(int slots) {
      int table = used;
      used = Math.addExact(used, 1 + slots);
      words = LongArrays.grow(words, used, table);
      words[table] = slots - 1L;
      return table;
    }

    @Override
    public void clear() {
      firsts.clear();
      tables.clear();
      Arrays.fill(words, 0, used, 0);
      used = 0;
      size = 0;
    }

    @Override
    public long bytes() {
      return firsts.bytes()
          + (long) Integer.BYTES * tables.size()
          + (long) Long.BYTES * words.length;
    }
  }

  private static final class OfValues extends KeyNumbers {
    private final DistinctRows rows;

    OfValues(ValueType[] types) {
      rows = new DistinctRows(types);
    }

    @Override
    public int find(Cell[] keys) {
      return rows.find(keys);
    }

    @Override
    public void findAll(Vector[] keys, int size, int[] numbers) {
      rows.findAll(keys, size, numbers);
    }

    @Override
    public int add(Cell[] keys) {
      return rows.add(keys);
    }

    @Override
    public void addAll(Vector[] keys, int size, int[] numbers) {
      rows.addAll(keys, size, numbers);
    }

    @Override
    public void clear() {
      rows.clear();
    }

    @Override
    public long bytes() {
      return rows.bytes();
    }
  }
}
