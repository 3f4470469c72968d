package dev.gq.physical.lookup;

import dev.gq.physical.Settings;
import dev.gq.physical.adjacency.CachedValue;
import dev.gq.physical.adjacency.KeyShift;
import dev.gq.physical.derive.LongRows;
import dev.gq.physical.derive.Run;
import dev.gq.physical.derive.Zones;
import dev.gq.physical.scan.LanceReader;
import dev.gq.physical.table.StoredTable;
import dev.gq.physical.table.TableLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import org.lance.FragmentMetadata;
import org.lance.ipc.ScanOptions;

/**
 * Reads a range of a table. Zones lead to it in the fragments that the derived table covers; the
 * newer ones, or without a derived table all, are scanned.
 */
final class RangeReader {
  private record ZonesOf(StoredTable derived) {}

  /** Takes the entries of a run one by one. */
  interface Sink {
    void add(int by, int other, long edge);
  }

  private final StoredTable table;
  private final @Nullable StoredTable derived;
  private final Zones zones;
  private final List<FragmentMetadata> covered = new ArrayList<>();
  private final List<FragmentMetadata> newer = new ArrayList<>();

  RangeReader(StoredTable table) {
    this.table = table;
    this.derived = table.derived().orElse(null);
    this.zones = derived == null ? new Zones() : zonesOf(derived);
    for (FragmentMetadata fragment : table.fragments()) {
      (zones.covers(Zones.ROWS, fragment) ? covered : newer).add(fragment);
    }
  }

  static Zones zonesOf(StoredTable derived) {
    return CachedValue.get(new ZonesOf(derived), Zones::bytes, () -> Zones.read(derived));
  }

  /** Whether a range costs less than a scan of a large table. */
  static boolean isPaged(StoredTable table) {
    return table.derived().isPresent() || table.rowCount() < Settings.DERIVED_LEAST_ROWS;
  }

  /** At least the rows with a key from {@code low} up to {@code high}, each once. */
  void rows(List<String> columns, long low, long high, Consumer<ColumnarBatch> action) {
    find(table, Zones.ROWS, covered, columns, low, high, action);
    scan(table, newer, columns, Optional.of(between(TableLayout.KEY, low, high)), action);
  }

  /**
   * The entries with a first value from {@code low} up to {@code high}. A hashed run may also give
   * those of rows that have since changed.
   */
  void entries(Run run, long low, long high, boolean withEdges, Sink sink) {
    entries(run, new KeyShift.Stretch(low, high, 0), KeyShift.NONE, withEdges, sink);
  }

  /**
   * The entries of a stretch, with both values moved. Those that {@code others} lacks are skipped.
   */
  void entries(Run run, KeyShift.Stretch stretch, KeyShift others, boolean withEdges, Sink sink) {
    long low = stretch.low();
    long high = stretch.high();
    List<FragmentMetadata> scanned = table.fragments();
    if (zones.has(Zones.SOURCES) && run.equals(new Run.Adjacency(false))) {
      scanned = newer;
      find(
          table,
          Zones.SOURCES,
          covered,
          run.columns().subList(0, withEdges ? Run.WIDTH : Run.EDGE),
          low,
          high,
          batch -> give(entriesIn(batch, withEdges), stretch, others, null, sink));
    } else if (derived != null && zones.has(run.name())) {
      scanned = newer;
      KeySet live = run instanceof Run.Adjacency && hasLostRows() ? coveredKeys() : null;
      boolean readsEdges = withEdges || live != null;
      find(
          derived,
          run.name(),
          derived.fragments(),
          TableLayout.ENTRY.subList(0, readsEdges ? Run.WIDTH : Run.EDGE),
          low,
          high,
          batch -> give(entriesIn(batch, readsEdges), stretch, others, live, sink));
    }
    scan(
        table,
        scanned,
        run.columns(),
        run.foundBy().map(column -> between(column, low, high)),
        batch -> give(run.entries(batch), stretch, others, null, sink));
  }

  private static LongRows entriesIn(ColumnarBatch batch, boolean withEdges) {
    long[] by = batch.column(Run.BY).getLongs(0, batch.numRows());
    long[] other = batch.column(Run.OTHER).getLongs(0, by.length);
    return new LongRows(
        by, other, withEdges ? batch.column(Run.EDGE).getLongs(0, by.length) : other);
  }

  private static void give(
      LongRows entries,
      KeyShift.Stretch stretch,
      KeyShift others,
      @Nullable KeySet live,
      Sink sink) {
    long low = stretch.low();
    long high = stretch.high();
    boolean moves = !others.movesNothing();
    long[] by = entries.column(Run.BY);
    long[] other = entries.column(Run.OTHER);
    long[] edges = entries.column(Run.EDGE);
    for (int row = 0; row < entries.size(); row++) {
      if (by[row] >= low && by[row] < high && (live == null || live.contains(edges[row]))) {
        long moved = moves ? others.apply(other[row]) : other[row];
        if (moved != KeyShift.ABSENT) {
          sink.add((int) (by[row] + stretch.distance()), (int) moved, edges[row]);
        }
      }
    }
  }

  private boolean hasLostRows() {
    long left = covered.stream().mapToLong(FragmentMetadata::getNumRows).sum();
    return left != Objects.requireNonNull(table.state().survey()).rows();
  }

  /** The keys of the rows that are as the derived table has them. */
  private KeySet coveredKeys() {
    return KeySet.cached(List.of(table, Objects.requireNonNull(derived)), () -> keys(covered));
  }

  /** The keys of some fragments of the table. */
  KeySet keys(List<FragmentMetadata> fragments) {
    KeySet keys = new KeySet(table.keyBound());
    List<FragmentMetadata> sparse = new ArrayList<>();
    for (FragmentMetadata fragment : fragments) {
      zones
          .firstOfDenseKeys(fragment)
          .ifPresentOrElse(
              first -> keys.addRange(first, first + fragment.getNumRows()),
              () -> sparse.add(fragment));
    }
    scan(
        table,
        sparse,
        List.of(TableLayout.KEY),
        Optional.empty(),
        batch -> Arrays.stream(batch.column(0).getLongs(0, batch.numRows())).forEach(keys::add));
    return keys;
  }

  private void find(
      StoredTable source,
      String run,
      List<FragmentMetadata> fragments,
      List<String> columns,
      long low,
      long high,
      Consumer<ColumnarBatch> action) {
    List<FragmentMetadata> whole = new ArrayList<>();
    for (FragmentMetadata fragment : fragments) {
      Zones.Stretch stretch = zones.find(run, fragment, low, high).orElse(null);
      if (stretch == null) {
        continue;
      }
      // Lance's offsets skip removed rows, any number of which may lie before the stretch.
      long start = Math.max(0, stretch.start() - fragment.getNumDeletions());
      if (start == 0 && stretch.end() >= fragment.getNumRows()) {
        whole.add(fragment);
      } else {
        ScanOptions.Builder options =
            LanceReader.options(source, columns)
                .fragmentIds(List.of(fragment.getId()))
                .offset(start)
                .limit(stretch.end() - start);
        LanceReader.forEach(source, options, columns, action);
      }
    }
    scan(source, whole, columns, Optional.empty(), action);
  }

  static void scan(
      StoredTable source,
      List<FragmentMetadata> fragments,
      List<String> columns,
      Optional<String> filter,
      Consumer<ColumnarBatch> action) {
    if (!fragments.isEmpty()) {
      ScanOptions.Builder options =
          LanceReader.options(source, columns)
              .fragmentIds(fragments.stream().map(FragmentMetadata::getId).toList());
      filter.ifPresent(options::filter);
      LanceReader.forEach(source, options, columns, action);
    }
  }

  private static String between(String column, long low, long high) {
    return "`%s` >= %s AND `%s` <= %s".formatted(column, low, column, high - 1);
  }
}
