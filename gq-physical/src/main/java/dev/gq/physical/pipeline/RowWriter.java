package dev.gq.physical.pipeline;

import static dev.gq.physical.spark.ScalaInterop.seq;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.InterpretedUnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.codegen.GenerateUnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.codegen.UnsafeRowWriter;
import scala.collection.immutable.Seq;

/** Writes cells as Spark's rows. A row is valid until the next is written. */
interface RowWriter {
  UnsafeRow write();

  static RowWriter of(List<? extends Value> values, Frame frame) {
    Cell[] cells = frame.cells(values);
    ValueType[] types = ValueType.of(values);
    return Arrays.stream(types).allMatch(ValueType::isFlat)
        ? flat(cells, types)
        : new Projected(values, new CellRow(cells, types), frame.interpreted());
  }

  private static RowWriter flat(Cell[] cells, ValueType[] types) {
    UnsafeRowWriter row = new UnsafeRowWriter(cells.length);
    return () -> {
      row.reset();
      row.zeroOutNullBytes();
      for (int field = 0; field < cells.length; field++) {
        cells[field].compute();
        types[field].write(cells[field], row, field);
      }
      return row.getRow();
    };
  }

  /** Leaves nested values to Catalyst, which generates code once there have been many rows. */
  final class Projected implements RowWriter {
    private final CellRow cells;
    private final Seq<Expression> fields;
    private int interpreted;
    private UnsafeProjection projection;

    private Projected(List<? extends Value> values, CellRow cells, int interpreted) {
      this.cells = cells;
      this.fields =
          seq(
              IntStream.range(0, values.size())
                  .mapToObj(index -> new BoundReference(index, values.get(index).type(), true))
                  .toList());
      this.interpreted = interpreted;
      this.projection = InterpretedUnsafeProjection.createProjection(fields);
    }

    @Override
    public UnsafeRow write() {
      if (interpreted >= 0 && interpreted-- == 0) {
        projection = GenerateUnsafeProjection.generate(fields, false);
      }
      return projection.apply(cells);
    }
  }
}
