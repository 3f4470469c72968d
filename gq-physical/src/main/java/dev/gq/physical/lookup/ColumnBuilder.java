package dev.gq.physical.lookup;

import dev.gq.compiler.type.Type;
import dev.gq.compiler.type.Type.Scalar;
import dev.gq.physical.SparkTypes;
import dev.gq.physical.derive.Bits;
import it.unimi.dsi.fastutil.longs.Long2IntOpenCustomHashMap;
import it.unimi.dsi.fastutil.longs.LongHash;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Makes one page of a column from values in any order. */
final class ColumnBuilder {
  /** About what the JVM spends on a boxed value and the reference to it. */
  private static final int OBJECT_BYTES = 48;

  private static final int FEW_TEXTS = Pages.SIZE * 3 / 4;
  private static final int LONGEST_SHARED = 64;

  private final Type type;
  private final long[] present = new long[Pages.SIZE / Long.SIZE];
  private final long[] bits = new long[Pages.SIZE];
  private final Object @Nullable [] objects;
  private byte[] text = {};
  private int textLength;
  private long objectBytes;

  ColumnBuilder(Type type) {
    this.type = type;
    this.objects = Bits.fit(type) || type == Scalar.STRING ? null : new Object[Pages.SIZE];
  }

  void set(int slot, ColumnVector values, int row) {
    if (values.isNullAt(row)) {
      return;
    }
    present[slot >>> 6] |= 1L << slot;
    if (objects != null) {
      objects[slot] =
          type instanceof Type.ListOf list
              ? copy(values.getArray(row), SparkTypes.of(list.element()))
              : values.getDecimal(row, SparkTypes.U64.precision(), 0);
      objectBytes += OBJECT_BYTES;
    } else if (type == Scalar.STRING) {
      bits[slot] = append(values.getUTF8String(row));
    } else {
      bits[slot] = Bits.of((Scalar) type, values, row);
    }
  }

  private long append(UTF8String value) {
    int start = textLength;
    textLength = Math.addExact(start, value.numBytes());
    if (textLength > text.length) {
      text = Arrays.copyOf(text, Math.max(textLength, text.length * 2));
    }
    value.writeToMemory(text, (long) Platform.BYTE_ARRAY_OFFSET + start);
    return (long) start << Integer.SIZE | value.numBytes();
  }

  private ArrayData copy(ArrayData list, DataType element) {
    @Nullable Object[] items = new Object[list.numElements()];
    for (int i = 0; i < items.length; i++) {
      items[i] = list.isNullAt(i) ? null : InternalRow.copyValue(list.get(i, element));
      objectBytes += OBJECT_BYTES + (items[i] instanceof UTF8String item ? item.numBytes() : 0);
    }
    return new GenericArrayData(items);
  }

  KeyedColumn.Page build(Dictionary dictionary) {
    Dictionary.Codes coded =
        type == Scalar.STRING && dictionary.isWorthTrying() ? encode(dictionary) : null;
    if (coded != null) {
      return new KeyedColumn.Page(
          present, bits, false, new byte[0], coded.texts(), true, coded.bytes());
    }
    return new KeyedColumn.Page(
        present,
        bits,
        type.isFloat(),
        Arrays.copyOf(text, textLength),
        objects,
        false,
        textLength + objectBytes);
  }

  /** Replaces the texts by their codes, if they are few and short; else gives null. */
  private Dictionary.@Nullable Codes encode(Dictionary dictionary) {
    Long2IntOpenCustomHashMap known = new Long2IntOpenCustomHashMap(new ByText());
    known.defaultReturnValue(-1);
    List<UTF8String> distinct = new ArrayList<>();
    int[] places = new int[Pages.SIZE];
    for (int slot = 0; slot < Pages.SIZE; slot++) {
      if ((present[slot >>> 6] & 1L << slot) != 0) {
        if (distinct.size() == FEW_TEXTS || (int) bits[slot] > LONGEST_SHARED) {
          dictionary.noteRefusal();
          return null;
        }
        // The map takes 0 for a key of its own, which no text is once its bits are flipped.
        places[slot] = known.putIfAbsent(~bits[slot], distinct.size());
        if (places[slot] < 0) {
          places[slot] = distinct.size();
          distinct.add(UTF8String.fromBytes(text, startOf(bits[slot]), (int) bits[slot]));
        }
      }
    }
    Dictionary.Codes coded = dictionary.add(distinct).orElse(null);
    if (coded != null && !distinct.isEmpty()) {
      Arrays.setAll(bits, slot -> coded.codes()[places[slot]]);
    }
    return coded;
  }

  private static int startOf(long bits) {
    return (int) (bits >>> Integer.SIZE);
  }

  /** Compares the flipped bits of texts by their bytes, with no object for each. */
  private final class ByText implements LongHash.Strategy {
    @Override
    public int hashCode(long flipped) {
      int hash = 0;
      for (int index = 0; index < (int) ~flipped; index++) {
        hash = 31 * hash + text[startOf(~flipped) + index];
      }
      return hash;
    }

    @Override
    public boolean equals(long one, long other) {
      int length = (int) ~one;
      boolean isEqual = length == (int) ~other;
      for (int index = 0; isEqual && index < length; index++) {
        isEqual = text[startOf(~one) + index] == text[startOf(~other) + index];
      }
      return isEqual;
    }
  }
}
