package dev.gq.physical.scan;

import dev.gq.physical.adjacency.Capacity;
import dev.gq.physical.spark.PinnedScan;
import dev.gq.physical.table.StoredTable;
import dev.gq.physical.table.TableLayout;
import dev.gq.physical.table.TableLayout.Column;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.read.Batch;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.Statistics;
import org.apache.spark.sql.connector.read.SupportsReportStatistics;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.lance.ipc.ScanOptions;

/**
 * A columnar scan of a pinned table. Scans that read the same thing are equal, which lets Spark
 * reuse the exchanges above them.
 *
 * @param conjuncts the pushed filters, in Lance's dialect; Spark does not check them again
 */
public record LanceScan(
    StoredTable table, List<Column> columns, List<String> conjuncts, long estimatedRows)
    implements SupportsReportStatistics, Batch, PartitionReaderFactory, PinnedScan {

  /** What Spark adds to each row of a broadcast or a shuffle. */
  private static final int ROW_OVERHEAD = 8;

  /** The whole pushed filter. */
  public Optional<String> filter() {
    return conjuncts.isEmpty() ? Optional.empty() : Optional.of(String.join(" AND ", conjuncts));
  }

  @Override
  public long mostRows() {
    return table.rowCount();
  }

  @Override
  public StructType readSchema() {
    return LanceTable.schemaOf(columns);
  }

  @Override
  public String description() {
    return "LanceScan %s, PushedFilters: [%s]".formatted(table, String.join(", ", conjuncts));
  }

  @Override
  public Statistics estimateStatistics() {
    long bytes = (long) (estimatedRows * (ROW_OVERHEAD + width()));
    return new Estimate(OptionalLong.of(Math.max(1, bytes)), OptionalLong.of(estimatedRows));
  }

  @Override
  public Batch toBatch() {
    return this;
  }

  @Override
  public ColumnarSupportMode columnarSupportMode() {
    return ColumnarSupportMode.SUPPORTED;
  }

  @Override
  public InputPartition[] planInputPartitions() {
    Capacity capacity = Capacity.of(SparkSession.active().sparkContext());
    return FragmentGroup.pack(table.fragments(), ROW_OVERHEAD + width(), capacity)
        .toArray(InputPartition[]::new);
  }

  @Override
  public PartitionReaderFactory createReaderFactory() {
    return this;
  }

  @Override
  public boolean supportColumnarReads(InputPartition partition) {
    return true;
  }

  @Override
  public PartitionReader<InternalRow> createReader(InputPartition partition) {
    throw new UnsupportedOperationException("A Lance scan is columnar");
  }

  @Override
  public PartitionReader<ColumnarBatch> createColumnarReader(InputPartition partition) {
    List<String> names = columns.stream().map(Column::name).toList();
    // Lance cannot count rows without reading some column.
    ScanOptions.Builder options =
        LanceReader.options(table, names.isEmpty() ? List.of(TableLayout.KEY) : names)
            .fragmentIds(((FragmentGroup) partition).ids());
    filter().ifPresent(options::filter);
    return new LanceReader(table, options.build(), names);
  }

  private double width() {
    return columns.stream().mapToDouble(column -> table.width(column.name())).sum();
  }

  private record Estimate(OptionalLong sizeInBytes, OptionalLong numRows) implements Statistics {}
}
