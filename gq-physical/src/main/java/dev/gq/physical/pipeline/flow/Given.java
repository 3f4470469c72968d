package dev.gq.physical.pipeline.flow;

import dev.gq.physical.pipeline.Cell;
import dev.gq.physical.pipeline.Cursor;
import dev.gq.physical.pipeline.Frame;
import dev.gq.physical.pipeline.Pipe;
import dev.gq.physical.pipeline.ValueType;
import dev.gq.physical.pipeline.Variable;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** The given rows or, if there are none to give, those that the frame is fed. */
public record Given(@Nullable List<InternalRow> rows, List<Variable> columns) implements Pipe {
  @Override
  public Cursor create(Frame frame) {
    Cell[] cells = frame.cells(columns);
    ValueType[] types = ValueType.of(columns);
    int[] fields = rows == null ? frame.fedFields() : IntStream.range(0, cells.length).toArray();
    return new Cursor() {
      private Iterator<InternalRow> left = Collections.emptyIterator();

      @Override
      public void open() {
        left = rows == null ? frame.fed() : rows.iterator();
      }

      @Override
      public boolean next() {
        if (!left.hasNext()) {
          return false;
        }
        InternalRow row = left.next();
        for (int column = 0; column < cells.length; column++) {
          types[column].read(row, fields[column], cells[column]);
          if (types[column].isObject()) {
            // The next row may overwrite this one.
            cells[column].object = InternalRow.copyValue(cells[column].object);
          }
        }
        frame.spend(1);
        return true;
      }
    };
  }
}
