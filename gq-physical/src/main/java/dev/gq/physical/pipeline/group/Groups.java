package dev.gq.physical.pipeline.group;

import dev.gq.physical.pipeline.Cell;
import dev.gq.physical.pipeline.DistinctRows;
import dev.gq.physical.pipeline.Frame;
import dev.gq.physical.pipeline.ValueType;
import dev.gq.physical.pipeline.Vector;
import java.io.Serializable;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The groups of a {@link Grouping} so far. Only they are serialized. */
final class Groups implements Serializable {
  private static final long serialVersionUID = 1;

  /** How many rows may come before the memory is counted again. */
  private static final int COUNTED_EVERY = 256;

  private DistinctRows index;
  private final Accumulator[] states;
  private final transient Frame frame;
  private final transient Cell[] keys;
  private final transient Cell[] arguments;
  private final transient ValueType[] types;
  private transient int[] numbers = {};

  private transient int last;
  private transient int rows;
  private transient long held;

  Groups(Grouping grouping, Frame frame) {
    this.types = ValueType.of(grouping.keys());
    this.index = new DistinctRows(types);
    this.states =
        grouping.aggregates().stream()
            .map(part -> part.state().create(frame))
            .toArray(Accumulator[]::new);
    this.frame = frame;
    this.keys = frame.cells(grouping.keys());
    this.arguments =
        grouping.aggregates().stream()
            .map(part -> part.argument() == null ? new Cell() : frame.cell(part.argument()))
            .toArray(Cell[]::new);
  }

  int size() {
    return index.rows().size();
  }

  void clear() {
    for (Accumulator state : states) {
      state.clear();
    }
    index.clear();
    last = -1;
  }

  /** Makes the one group that there is without keys, even over no rows. */
  void addSoleGroup() {
    last = groupOf(keys);
  }

  /** Takes the present row so many times. */
  void add(long times) {
    Cell.computeAll(keys);
    // Rows come clustered by the outer loops, which mostly give the keys.
    if (last < 0 || !index.rows().matches(last, keys)) {
      last = groupOf(keys);
    }
    for (int part = 0; part < states.length; part++) {
      Cell argument = arguments[part];
      argument.compute();
      if (!argument.isNull) {
        states[part].add(last, argument, times);
      }
    }
    if (++rows % COUNTED_EVERY == 0) {
      count();
    }
  }

  /** The groups of a batch of keys, valid until the next call. */
  int[] groupsOf(Vector[] values, int size) {
    if (numbers.length == 0) {
      numbers = new int[Vector.SIZE];
    }
    int before = size();
    index.addAll(values, size, numbers);
    addStates(size() - before);
    return numbers;
  }

  /** Starts so many groups that have no keys. Only {@link #get} may read them. */
  void addStates(int count) {
    for (Accumulator state : states) {
      for (int group = 0; group < count; group++) {
        state.addGroup();
      }
    }
  }

  /** Takes a batch of rows, with one vector of arguments for each aggregate. */
  void addAll(int[] groups, Vector[] values, long[] times, int size) {
    for (int part = 0; part < states.length; part++) {
      states[part].addAll(groups, values[part], times, size);
    }
    count();
  }

  boolean isBounded() {
    return Stream.of(states).allMatch(Accumulator::isBounded);
  }

  /** The other is not to be used afterwards. */
  void merge(Groups other) {
    int[] groups = size() == 0 ? takeKeysOf(other) : addKeysOf(other);
    for (int part = 0; part < states.length; part++) {
      states[part].merge(other.states[part], groups);
    }
    count();
  }

  private int[] takeKeysOf(Groups other) {
    index = other.index;
    addStates(size());
    return IntStream.range(0, size()).toArray();
  }

  private int[] addKeysOf(Groups other) {
    Vector[] theirs = Stream.of(types).map(Vector::new).toArray(Vector[]::new);
    int[] groups = new int[other.size()];
    for (int first = 0; first < groups.length; first += Vector.SIZE) {
      int size = Math.min(Vector.SIZE, groups.length - first);
      for (int key = 0; key < theirs.length; key++) {
        other.index.rows().get(first, size, key, theirs[key]);
      }
      System.arraycopy(groupsOf(theirs, size), 0, groups, first, size);
    }
    return groups;
  }

  /** Reads the keys, and then the aggregates. */
  void get(int group, Cell[] into) {
    for (int key = 0; key < keys.length; key++) {
      index.rows().get(group, key, into[key]);
    }
    for (int part = 0; part < states.length; part++) {
      states[part].get(group, into[keys.length + part]);
    }
  }

  private int groupOf(Cell[] values) {
    int before = size();
    int group = index.add(values);
    if (group == before) {
      addStates(1);
    }
    return group;
  }

  private void count() {
    long bytes = index.bytes();
    for (Accumulator state : states) {
      bytes += state.bytes();
    }
    frame.hold(bytes - held);
    held = bytes;
  }
}
