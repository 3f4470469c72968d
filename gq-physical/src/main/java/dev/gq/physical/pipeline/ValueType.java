package dev.gq.physical.pipeline;

import dev.gq.physical.spark.ScalaInterop;
import java.io.Serializable;
import java.util.Comparator;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.Murmur3Hash;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.expressions.codegen.UnsafeRowWriter;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.TypeUtils;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Moves the values of one Spark type in and out of cells, and compares them. */
public final class ValueType implements Serializable {
  private static final long serialVersionUID = 1;

  /** Integers and Booleans are held as longs, and floats as their raw bits. */
  private enum Form {
    BOOLEAN,
    INT,
    LONG,
    FLOAT,
    DOUBLE,
    OBJECT
  }

  private final DataType type;
  private final Form form;
  private transient @Nullable Comparator<Object> order;
  private transient @Nullable Expression hash;

  public ValueType(DataType type) {
    this.type = type;
    this.form = formOf(type);
  }

  public static ValueType[] of(List<? extends Value> values) {
    return values.stream().map(value -> new ValueType(value.type())).toArray(ValueType[]::new);
  }

  public boolean isObject() {
    return form == Form.OBJECT;
  }

  boolean isText() {
    return type instanceof StringType;
  }

  /** The cell's value as Catalyst has it. */
  public @Nullable Object box(Cell cell) {
    if (cell.isNull) {
      return null;
    }
    return switch (form) {
      case BOOLEAN -> cell.bits != 0;
      case INT -> (int) cell.bits;
      case LONG -> cell.bits;
      case FLOAT -> Float.intBitsToFloat((int) cell.bits);
      case DOUBLE -> Double.longBitsToDouble(cell.bits);
      case OBJECT -> cell.object;
    };
  }

  public void unbox(@Nullable Object value, Cell into) {
    into.isNull = value == null;
    if (value != null) {
      switch (form) {
        case BOOLEAN -> into.bits = (Boolean) value ? 1 : 0;
        case INT, LONG -> into.bits = ((Number) value).longValue();
        case FLOAT -> into.bits = Float.floatToRawIntBits((Float) value);
        case DOUBLE -> into.bits = Double.doubleToRawLongBits((Double) value);
        case OBJECT -> into.object = value;
      }
    }
  }

  public void read(SpecializedGetters row, int ordinal, Cell into) {
    into.isNull = row.isNullAt(ordinal);
    if (!into.isNull) {
      switch (form) {
        case BOOLEAN -> into.bits = row.getBoolean(ordinal) ? 1 : 0;
        case INT -> into.bits = row.getInt(ordinal);
        case LONG -> into.bits = row.getLong(ordinal);
        case FLOAT -> into.bits = Float.floatToRawIntBits(row.getFloat(ordinal));
        case DOUBLE -> into.bits = Double.doubleToRawLongBits(row.getDouble(ordinal));
        case OBJECT -> into.object = row.get(ordinal, type);
      }
    }
  }

  /** Whether {@link #write} takes this type. */
  boolean isFlat() {
    return form != Form.OBJECT || isText();
  }

  void write(Cell cell, UnsafeRowWriter row, int ordinal) {
    if (cell.isNull) {
      row.setNullAt(ordinal);
      return;
    }
    switch (form) {
      case BOOLEAN -> row.write(ordinal, cell.bits != 0);
      case INT, FLOAT -> row.write(ordinal, (int) cell.bits);
      case LONG, DOUBLE -> row.write(ordinal, cell.bits);
      case OBJECT -> row.write(ordinal, (UTF8String) cell.object);
    }
  }

  /** Orders two objects as Spark does. Floats have to come as their sort keys. */
  @SuppressWarnings("NullAway") // The callers have tested for null.
  public int compare(@Nullable Object left, @Nullable Object right) {
    if (left instanceof UTF8String one && right instanceof UTF8String other) {
      return Texts.compare(one, other);
    }
    // The tuples of `min_by` and its like seldom tie on their rank.
    int byRank =
        left instanceof InternalRow one && right instanceof InternalRow other
            ? compareRanks(one, other)
            : 0;
    if (byRank != 0) {
      return byRank;
    }
    if (order == null) {
      order = TypeUtils.getInterpretedOrdering(type);
    }
    return order.compare(left, right);
  }

  private int compareRanks(InternalRow one, InternalRow other) {
    if (one.numFields() == 0 || one.isNullAt(0) || other.isNullAt(0)) {
      return 0;
    }
    return switch (formOf(((StructType) type).fields()[0].dataType())) {
      case INT -> Integer.compare(one.getInt(0), other.getInt(0));
      case LONG -> Long.compare(one.getLong(0), other.getLong(0));
      default -> 0;
    };
  }

  /** Of an object; equal for those that {@link #compare} finds equal. */
  public long hash(@Nullable Object value) {
    if (value instanceof UTF8String text) {
      return Texts.hash(text);
    }
    if (hash == null) {
      hash = new Murmur3Hash(ScalaInterop.seq(List.of(new BoundReference(0, type, true))), 0);
    }
    return (Integer) hash.eval(new GenericInternalRow(new Object[] {value}));
  }

  /** Roughly the heap that an object takes. */
  public static long bytes(@Nullable Object value) {
    if (value instanceof UTF8String text) {
      return 56L + text.numBytes();
    }
    return value instanceof ArrayData items
        ? 56 + 40L * items.numElements()
        : value == null ? 0 : 128;
  }

  private static Form formOf(DataType type) {
    if (type instanceof BooleanType) {
      return Form.BOOLEAN;
    } else if (type instanceof IntegerType || type instanceof DateType) {
      return Form.INT;
    } else if (type instanceof LongType || type instanceof TimestampType) {
      return Form.LONG;
    } else if (type instanceof FloatType) {
      return Form.FLOAT;
    }
    return type instanceof DoubleType ? Form.DOUBLE : Form.OBJECT;
  }
}
