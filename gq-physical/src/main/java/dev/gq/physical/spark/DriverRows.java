package dev.gq.physical.spark;

import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;

/** A logical plan that may have its rows at hand sooner than Spark could plan it. */
public interface DriverRows {
  /** All rows, if the driver can compute them sooner without a job. */
  Optional<List<InternalRow>> rowsOnDriver();

  /** Whether the rows follow from one set of seeds, so that at best one task computes them. */
  default boolean hasOneSource() {
    return false;
  }

  /** The rows of a DataFrame that is just such a plan. */
  static Optional<List<InternalRow>> of(Dataset<Row> frame) {
    return frame.queryExecution().analyzed() instanceof DriverRows plan
        ? SparkInternals.withActive(frame.sparkSession(), plan::rowsOnDriver)
        : Optional.empty();
  }
}
