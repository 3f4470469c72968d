package dev.gq.physical.lookup;

import dev.gq.compiler.schema.NodeType;
import dev.gq.compiler.type.Type.Scalar;
import dev.gq.physical.Settings;
import dev.gq.physical.adjacency.ReadCache;
import dev.gq.physical.derive.Bits;
import dev.gq.physical.derive.Run;
import dev.gq.physical.scan.LanceFilters;
import dev.gq.physical.table.StoredTable;
import dev.gq.physical.table.Survey;
import dev.gq.physical.table.TableLayout;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.sources.EqualTo;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Finds rows by the value of an integer, Bool, date, time or String column, in a hash table whose
 * buckets are lists of keys. That of a node's id is stored. For another column of a large table,
 * the first few look-ups ask Lance instead. Safe to share between threads.
 */
public final class KeyIndex extends Paged<NeighborLists.Page> {
  /** Hashing a column costs about as much as this many filtered scans of it. */
  private static final int SCANS_BEFORE_HASHING = 3;

  private record Key(KeyedColumn.Source source, Run.Hashed run) {}

  private final NeighborLists.@Nullable Page[] pages;
  private final Run.Hashed run;
  private final Scalar type;
  private final AtomicInteger scans = new AtomicInteger();
  private boolean hashes;

  /** The latest of the equal sources, since the settings may give other credentials. */
  private volatile KeyedColumn.Source source;

  private KeyedColumn values;

  private KeyIndex(Key key, NeighborLists.@Nullable Page[] pages, KeyedColumn values) {
    super(key, pages);
    this.pages = pages;
    this.run = key.run();
    this.type = (Scalar) key.source().type();
    this.source = key.source();
    this.values = values;
  }

  public static KeyIndex of(KeyedColumn.Source asked) {
    StoredTable table = asked.table();
    KeyedColumn.Source source =
        asked.column().equals(TableLayout.ID)
            ? new KeyedColumn.Source(table, table.layout().idProperty().name())
            : asked;
    Survey survey = table.state().survey();
    long rows = survey != null && isStored(source) ? survey.rows() : table.rowCount();
    Key key = new Key(source, Run.Hashed.of(table.layout().column(source.column()), rows));
    KeyedColumn values = KeyedColumn.of(source);
    KeyIndex index =
        ReadCache.INSTANCE.get(
            key,
            KeyIndex.class,
            () ->
                new KeyIndex(
                    key, new NeighborLists.Page[Pages.count(key.run().buckets() - 1)], values));
    index.source = source;
    index.values = values;
    return index;
  }

  private static boolean isStored(KeyedColumn.Source source) {
    StoredTable table = source.table();
    return table.type() instanceof NodeType
        && table.derived().isPresent()
        && source.column().equals(table.layout().idProperty().name());
  }

  /** The keys, ascending, of the rows with this value, as {@link KeyedColumn.Page#bits} has it. */
  public int[] find(long bits) {
    if (hashes || startsHashing()) {
      return probe(Bits.hash(bits), bits, null);
    }
    Object value =
        switch (type) {
          case BOOL -> bits != 0;
          case DATE -> LocalDate.ofEpochDay(bits);
          case DATE_TIME -> DateTimeUtils.microsToInstant(bits);
          default -> bits;
        };
    return scan(value, (column, row) -> Bits.of(type, column, row) == bits);
  }

  /** The keys, ascending, of the rows with this text. */
  public int[] find(UTF8String text) {
    if (type != Scalar.STRING) {
      OptionalLong number = TableLayout.numberOf(text);
      return number.isPresent() ? find(number.getAsLong()) : new int[0];
    }
    return hashes || startsHashing()
        ? probe(Bits.hash(text), 0, text)
        : scan(text.toString(), (column, row) -> text.equals(column.getUTF8String(row)));
  }

  private boolean startsHashing() {
    hashes =
        isPaged()
            || (scans.incrementAndGet() > SCANS_BEFORE_HASHING
                && totalBytes() + source.bytes() <= 2 * ReadCache.mostAtOnce());
    return hashes;
  }

  /** Looks for the text, or else for the bits. */
  private int[] probe(int hash, long bits, @Nullable UTF8String text) {
    int bucket = run.bucketOf(hash);
    NeighborLists.Page known = pages[bucket >>> Pages.BITS];
    NeighborLists.Page lists = known != null ? known : load(bucket >>> Pages.BITS);
    int start = lists.offsets[bucket & Pages.MASK];
    int[] keys = Arrays.copyOfRange(lists.targets, start, lists.offsets[(bucket & Pages.MASK) + 1]);
    int count = 0;
    for (int key : keys) {
      KeyedColumn.Page page = values.page(key);
      int i = key & Pages.MASK;
      if (!page.isNull(i) && (text != null ? text.equals(page.object(i)) : page.bits(i) == bits)) {
        keys[count++] = key;
      }
    }
    return count == keys.length ? keys : Arrays.copyOf(keys, count);
  }

  private interface Test {
    boolean holds(ColumnVector column, int row);
  }

  /** Lance cannot filter by every value exactly, so each row that it gives is tested. */
  private int[] scan(Object value, Test test) {
    StoredTable table = source.table();
    IntStream.Builder keys = IntStream.builder();
    RangeReader.scan(
        table,
        table.fragments(),
        run.columns(),
        LanceFilters.translate(table.layout(), new EqualTo(run.column().label(), value)),
        batch -> {
          for (int row = 0; row < batch.numRows(); row++) {
            if (!batch.column(0).isNullAt(row) && test.holds(batch.column(0), row)) {
              keys.add((int) batch.column(1).getLong(row));
            }
          }
        });
    return keys.build().sorted().toArray();
  }

  @Override
  List<NeighborLists.Page> read(int first, int end) {
    List<ListsBuilder> builders =
        Stream.generate(() -> new ListsBuilder(false)).limit(end - first).toList();
    new RangeReader(source.table())
        .entries(
            run,
            Pages.firstKey(first),
            Pages.firstKey(end),
            false,
            (bucket, key, none) ->
                builders.get((bucket >>> Pages.BITS) - first).add(bucket & Pages.MASK, key, 0));
    return builders.stream().map(ListsBuilder::build).toList();
  }

  @Override
  long bytesOf(NeighborLists.Page page) {
    return page.bytes();
  }

  @Override
  boolean isPaged() {
    return isStored(source) || source.table().rowCount() < Settings.DERIVED_LEAST_ROWS;
  }

  @Override
  long totalBytes() {
    return Integer.BYTES * (run.buckets() + source.table().rowCount());
  }
}
