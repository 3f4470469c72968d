package dev.gq.physical.pipeline.value;

import dev.gq.physical.pipeline.Cell;
import dev.gq.physical.pipeline.Frame;
import dev.gq.physical.pipeline.Texts;
import dev.gq.physical.pipeline.Value;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Compares two integers, dates, times or references, or tests two texts for equality. These are the
 * commonest tests by far, and need no generated code.
 *
 * @param outcomes those of {@link #LESS}, {@link #EQUAL} and {@link #GREATER} that make it true
 */
public record Compare(Value left, Value right, int outcomes) implements Value {
  public static final int LESS = 1;
  public static final int EQUAL = 2;
  public static final int GREATER = 4;

  /** The outcomes of the same test with its operands swapped. */
  public int mirroredOutcomes() {
    int swapped = ((outcomes & LESS) != 0 ? GREATER : 0) | ((outcomes & GREATER) != 0 ? LESS : 0);
    return swapped | (outcomes & EQUAL);
  }

  @Override
  public DataType type() {
    return DataTypes.BooleanType;
  }

  @Override
  public Cell create(Frame frame) {
    Cell first = frame.cell(left);
    Cell second = frame.cell(right);
    boolean isText = left.type() instanceof StringType;
    return new Cell() {
      @Override
      public void compute() {
        first.compute();
        isNull = first.isNull;
        if (!isNull) {
          second.compute();
          isNull = second.isNull;
        }
        if (!isNull) {
          int order =
              isText ? differ(first.object, second.object) : Long.compare(first.bits, second.bits);
          bits = outcomes >> (order + 1) & 1;
        }
      }
    };
  }

  private static int differ(@Nullable Object left, @Nullable Object right) {
    return left instanceof UTF8String one
            && right instanceof UTF8String other
            && Texts.equal(one, other)
        ? 0
        : 1;
  }
}
