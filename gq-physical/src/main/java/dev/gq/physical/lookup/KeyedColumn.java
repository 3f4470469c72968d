package dev.gq.physical.lookup;

import dev.gq.compiler.type.Type;
import dev.gq.physical.adjacency.ReadCache;
import dev.gq.physical.derive.Bits;
import dev.gq.physical.table.StoredTable;
import dev.gq.physical.table.TableLayout;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** One column of a table, by the keys of its rows. Safe to share between threads. */
public final class KeyedColumn extends Paged<KeyedColumn.Page> {
  /** Any column but a vector or a blob. */
  public record Source(StoredTable table, String column) implements Serializable {
    /** An estimate, were all pages resident. */
    public long bytes() {
      double values = Bits.fit(type()) ? 0 : table.width(column) * table.rowCount();
      return Long.BYTES * table.keyBound() + (long) values;
    }

    /** Whether a page can be read without scanning a large table. */
    public boolean isPaged() {
      return RangeReader.isPaged(table);
    }

    public boolean isNullable() {
      return table.layout().column(column).nullable();
    }

    Type type() {
      return table.layout().column(column).type();
    }
  }

  /** The bits of the least and of the greatest value of a page, if any {@code exist}. */
  public record Extremes(long least, long greatest, boolean exist) {}

  /** The values of consecutive keys, each at {@code key & MASK}. A key without a row is null. */
  public static final class Page {
    private final long[] present;
    private final boolean hasNulls;

    /**
     * Each number less the least, in 2^width bits, so that more stay in the processor's caches. For
     * a String it is the code, or else the start in the text above the length.
     */
    private final long[] words;

    private final long least;
    private final int width;
    private final long mask;
    private final byte[] text;

    /** By code if the page has codes, and else by place. */
    private final Object @Nullable [] objects;

    private final boolean isCoded;
    private final long bytes;
    private final Extremes extremes;

    Page(
        long[] present,
        long[] bits,
        boolean areFloats,
        byte[] text,
        Object @Nullable [] objects,
        boolean isCoded,
        long objectBytes) {
      this.present = present;
      this.hasNulls = Arrays.stream(present).anyMatch(word -> word != -1);
      long low = Long.MAX_VALUE;
      long high = Long.MIN_VALUE;
      for (int i = 0; i < Pages.SIZE; i++) {
        if (!isNull(i)) {
          low = Math.min(low, bits[i]);
          high = Math.max(high, bits[i]);
        }
      }
      this.extremes = areFloats && low < 0 ? ofFloats(bits) : new Extremes(low, high, low <= high);
      int needed = Long.SIZE - Long.numberOfLeadingZeros((high - low) | 1);
      this.least = low;
      this.width = Integer.SIZE - Integer.numberOfLeadingZeros(needed - 1);
      this.mask = -1L >>> (Long.SIZE - (1 << width));
      this.words = new long[Pages.SIZE << width >>> 6];
      for (int i = 0; i < Pages.SIZE; i++) {
        words[i << width >>> 6] |= ((bits[i] - low) & mask) << (i << width);
      }
      this.text = text;
      this.objects = objects;
      this.isCoded = isCoded;
      this.bytes = (long) Long.BYTES * (present.length + words.length) + objectBytes;
    }

    /** The raw bits of negative floats run against their values. */
    private Extremes ofFloats(long[] bits) {
      LongUnaryOperator flip = raw -> raw ^ ((raw >> 63) & Long.MAX_VALUE);
      LongSummaryStatistics ranks =
          IntStream.range(0, Pages.SIZE)
              .filter(i -> !isNull(i))
              .mapToLong(i -> flip.applyAsLong(bits[i]))
              .summaryStatistics();
      return new Extremes(flip.applyAsLong(ranks.getMin()), flip.applyAsLong(ranks.getMax()), true);
    }

    /** Of a column whose values are their {@link #bits}. */
    public Extremes extremes() {
      return extremes;
    }

    public boolean hasNulls() {
      return hasNulls;
    }

    public boolean isNull(int i) {
      return hasNulls && (present[i >>> 6] & 1L << i) == 0;
    }

    /** Whether the bits of a String are a code, which it has on each such page of the column. */
    public boolean isCoded() {
      return isCoded;
    }

    /** A Bool as 0 or 1, a float as its raw bits, else Catalyst's number; anything for a null. */
    public long bits(int i) {
      int position = i << width;
      return least + (words[position >>> 6] >>> position & mask);
    }

    /** Reads what the value is found by, for a caller that wants it in the processor's cache. */
    public long touch(int i) {
      return (isNull(i) ? 1 : 0) + bits(i);
    }

    /** A String, U64 or list that is not null, as Catalyst holds it. Nobody may change it. */
    public Object object(int i) {
      long bits = bits(i);
      return objects != null
          ? objects[isCoded ? (int) bits : i]
          : UTF8String.fromBytes(text, (int) (bits >>> Integer.SIZE), (int) bits);
    }
  }

  private final @Nullable Page[] pages;

  private final Dictionary texts = new Dictionary();

  /** The latest of the equal sources, since the settings may give other credentials. */
  private volatile Source source;

  private KeyedColumn(Source source, @Nullable Page[] pages) {
    super(source, pages);
    this.pages = pages;
    this.source = source;
  }

  public static KeyedColumn of(Source source) {
    KeyedColumn column =
        ReadCache.INSTANCE.get(
            source,
            KeyedColumn.class,
            () -> new KeyedColumn(source, new Page[Pages.count(source.table().keyBound())]));
    column.source = source;
    return column;
  }

  /** The page of a key below the table's bound. */
  public Page page(int key) {
    Page page = pages[key >>> Pages.BITS];
    return page != null ? page : load(key >>> Pages.BITS);
  }

  @Override
  List<Page> read(int first, int end) {
    Source current = source;
    Type type = current.type();
    List<ColumnBuilder> builders =
        Stream.generate(() -> new ColumnBuilder(type)).limit(end - first).toList();
    new RangeReader(current.table())
        .rows(
            List.of(TableLayout.KEY, current.column()),
            Pages.firstKey(first),
            Pages.firstKey(end),
            batch -> {
              long[] keys = batch.column(0).getLongs(0, batch.numRows());
              ColumnVector values = batch.column(1);
              for (int row = 0; row < keys.length; row++) {
                int page = (int) (keys[row] >>> Pages.BITS);
                if (page >= first && page < end) {
                  builders.get(page - first).set((int) keys[row] & Pages.MASK, values, row);
                }
              }
            });
    return builders.stream().map(builder -> builder.build(texts)).toList();
  }

  @Override
  long bytesOf(Page page) {
    return page.bytes;
  }

  @Override
  boolean isPaged() {
    return source.isPaged();
  }

  @Override
  long totalBytes() {
    return source.bytes();
  }
}
