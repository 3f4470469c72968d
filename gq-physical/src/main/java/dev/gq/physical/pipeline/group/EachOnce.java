package dev.gq.physical.pipeline.group;

import dev.gq.physical.pipeline.Cell;
import dev.gq.physical.pipeline.DistinctRows;
import dev.gq.physical.pipeline.Table;
import dev.gq.physical.pipeline.ValueType;
import dev.gq.physical.pipeline.Vector;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/** Another aggregate, over each distinct value once. */
public final class EachOnce implements Accumulator {
  private static final long serialVersionUID = 1;

  private final Accumulator aggregate;
  private DistinctRows pairs;

  private final transient Cell[] pair = {new Cell(), new Cell()};

  private final ValueType type;
  private transient @Nullable Vector owners;
  private transient int[] numbers = {};

  public EachOnce(Accumulator aggregate, DataType type) {
    this.type = new ValueType(type);
    this.aggregate = aggregate;
    this.pairs = new DistinctRows(new ValueType(DataTypes.IntegerType), this.type);
  }

  @Override
  public void clear() {
    aggregate.clear();
    pairs.clear();
  }

  @Override
  public void addGroup() {
    aggregate.addGroup();
  }

  @Override
  public void add(int group, Cell value, long times) {
    pair[0].bits = group;
    pair[1].copy(value);
    int known = pairs.rows().size();
    if (pairs.add(pair) == known) {
      aggregate.add(group, value, 1);
    }
  }

  @Override
  public void addAll(int[] groups, Vector values, long[] times, int size) {
    if (owners == null) {
      owners = new Vector(new ValueType(DataTypes.IntegerType));
    }
    for (int row = 0; row < size; row++) {
      owners.bits[row] = groups[row];
    }
    addNew(owners, values, size);
  }

  @Override
  public void merge(Accumulator other, int[] groups) {
    EachOnce share = (EachOnce) other;
    if (pairs.rows().size() == 0
        && IntStream.range(0, groups.length).allMatch(at -> groups[at] == at)) {
      // The first share is taken over whole, as nothing reads it again.
      pairs = share.pairs;
      aggregate.merge(share.aggregate, groups);
      return;
    }
    Table theirs = share.pairs.rows();
    Vector renamed = new Vector(new ValueType(DataTypes.IntegerType));
    Vector values = new Vector(type);
    for (int first = 0; first < theirs.size(); first += Vector.SIZE) {
      int size = Math.min(Vector.SIZE, theirs.size() - first);
      theirs.get(first, size, 0, renamed);
      theirs.get(first, size, 1, values);
      for (int row = 0; row < size; row++) {
        renamed.bits[row] = groups[(int) renamed.bits[row]];
      }
      addNew(renamed, values, size);
    }
  }

  /** New pairs are numbered in the order of their first rows. */
  private void addNew(Vector groups, Vector values, int size) {
    int next = pairs.rows().size();
    numbers = IntArrays.ensureCapacity(numbers, size);
    pairs.addAll(new Vector[] {groups, values}, size, numbers);
    for (int row = 0; next < pairs.rows().size(); row++) {
      if (numbers[row] == next) {
        next++;
        values.get(row, pair[1]);
        if (!pair[1].isNull) {
          aggregate.add((int) groups.bits[row], pair[1], 1);
        }
      }
    }
  }

  @Override
  public void get(int group, Cell into) {
    aggregate.get(group, into);
  }

  @Override
  public long bytes() {
    return aggregate.bytes() + pairs.bytes();
  }
}
