package dev.gq.physical.pipeline.value;

import dev.gq.physical.pipeline.Cell;
import dev.gq.physical.pipeline.Frame;
import dev.gq.physical.pipeline.Value;
import dev.gq.physical.pipeline.Vector;
import java.io.Serializable;
import org.apache.spark.sql.types.DataType;

/** A function of the bits of two values of fixed size; null if either is. */
public record Applied(DataType type, Body body, Value left, Value right, boolean canFail)
    implements Value {

  /** The function. */
  public interface Body extends Serializable {
    long apply(long left, long right);

    /** Sets the bits of the rows that are not null. */
    void applyAll(long[] left, long[] right, Vector into, int size);

    /** Whether it has one operand, and never gives less for a greater one. */
    boolean keepsOrder();
  }

  /** Of one value, which the body gets twice. */
  public Applied(DataType type, Body body, Value operand, boolean canFail) {
    this(type, body, operand, operand, canFail);
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // Values are told apart by identity.
  public Cell create(Frame frame) {
    Cell first = frame.cell(left);
    Cell second = frame.cell(right);
    return new Cell() {
      @Override
      public void compute() {
        first.compute();
        if (!first.isNull && second != first) {
          second.compute();
        }
        isNull = first.isNull || second.isNull;
        bits = isNull ? 0 : body.apply(first.bits, second.bits);
      }
    };
  }
}
