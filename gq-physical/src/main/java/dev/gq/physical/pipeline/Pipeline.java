package dev.gq.physical.pipeline;

import dev.gq.physical.spark.Iterators;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.jspecify.annotations.Nullable;

/**
 * A pipe, and the values that make up a row of its result.
 *
 * @param definitions values that others build on, the earliest first. Java serializes a record's
 *     fields by name, so these come first, and it never has to follow a long chain of them.
 * @param gathering the first pipe on the way that needs all rows. Tasks stop there.
 */
public record Pipeline(
    List<Value> definitions, Pipe rows, @Nullable Gathering gathering, List<Value> results)
    implements Serializable {
  /** Writing a row takes about as long as this many steps. */
  private static final int ROW_STEPS = 8;

  /** Each row is valid until the next is asked for. {@code atEnd} runs after the last. */
  public Iterator<InternalRow> stream(Frame frame, Runnable atEnd) {
    Cursor cursor = rows.create(frame);
    RowWriter writer = RowWriter.of(results, frame);
    cursor.open();
    return Iterators.generate(
        () -> {
          frame.spend(ROW_STEPS);
          if (cursor.next()) {
            return writer.write();
          }
          atEnd.run();
          return null;
        });
  }

  /** All rows, whose memory counts against the frame's limit. */
  public ArrayList<InternalRow> collect(Frame frame) {
    ArrayList<InternalRow> all = new ArrayList<>();
    stream(frame, () -> {})
        .forEachRemaining(
            row -> {
              frame.hold(64 + ((UnsafeRow) row).getSizeInBytes());
              all.add(row.copy());
            });
    return all;
  }

  /** What one task hands to {@link #finish}. */
  public Serializable share(Frame frame) {
    return gathering != null ? gathering.share(frame) : collect(frame);
  }

  /** The result, from the shares of all tasks. */
  public List<InternalRow> finish(List<? extends Serializable> shares, Frame frame) {
    if (gathering != null) {
      return collect(frame.merging(gathering, shares));
    }
    return shares.stream()
        .flatMap(share -> ((List<?>) share).stream())
        .map(InternalRow.class::cast)
        .toList();
  }
}
