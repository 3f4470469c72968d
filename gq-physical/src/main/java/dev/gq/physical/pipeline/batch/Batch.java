package dev.gq.physical.pipeline.batch;

import dev.gq.physical.pipeline.Frame;
import dev.gq.physical.pipeline.Value;
import dev.gq.physical.pipeline.Variable;
import dev.gq.physical.pipeline.Vector;
import dev.gq.physical.pipeline.value.Cached;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/**
 * The rows that a {@link Stage} gives at a time. Each continues a row of the parent batch, whose
 * variables are copied only if they are read.
 */
public final class Batch {
  public final Frame frame;
  final @Nullable Batch parent;
  final boolean usesCodes;

  /** For each row, the parent's. */
  public final int[] rows = new int[Vector.SIZE];

  /** Those that the stage sets. */
  final List<Variable> variables = new ArrayList<>();

  /** The variables that always hold a node, of which readers may be told in advance. */
  final List<Variable> nodes = new ArrayList<>();

  /** The values that are kept for each of these rows. */
  final List<Cached> kept = new ArrayList<>();

  private final IdentityHashMap<Value, Column> columns = new IdentityHashMap<>();
  private final Variable position = new Variable(DataTypes.IntegerType);
  private @Nullable RowLoader loader;
  private int size;
  private long serial;

  public Batch(Frame frame, @Nullable Batch parent) {
    this(frame, parent, parent == null || parent.usesCodes);
  }

  private Batch(Frame frame, @Nullable Batch parent, boolean usesCodes) {
    this.frame = frame;
    this.parent = parent;
    this.usesCodes = usesCodes;
  }

  /** A batch of some of these rows, which computes the functions of texts from the texts. */
  Batch withoutCodes() {
    return new Batch(frame, this, false);
  }

  public int size() {
    return size;
  }

  /** Changes with the rows. */
  long serial() {
    return serial;
  }

  /** Announces new rows, and tells whether there are any. */
  public boolean fill(int count) {
    size = count;
    serial++;
    return count > 0;
  }

  /** The vector in which the stage puts a variable. */
  public Vector define(Variable variable) {
    variables.add(variable);
    return set(variable);
  }

  private Column set(Variable variable) {
    Column column =
        new Column(this, variable.type(), Column.Price.NONE) {
          @Override
          void fill(int count) {}
        };
    columns.put(variable, column);
    return column;
  }

  public Column column(Value value) {
    Column column = columns.get(value);
    if (column == null) {
      column = create(value);
      columns.put(value, column);
    }
    return column;
  }

  private Column create(Value value) {
    boolean isKept = value instanceof Cached;
    Batch owner = parent;
    while (owner != null && (isKept || value instanceof Variable) && !owner.owns(value)) {
      owner = owner.parent;
    }
    if (value instanceof Cached cached && (owner != null || owns(cached))) {
      return owner != null && owner.columns.containsKey(cached)
          ? inherit(value)
          : Columns.kept(this, cached, owner == null);
    }
    return value instanceof Variable && owner != null ? inherit(value) : Columns.of(this, value);
  }

  @SuppressWarnings("ReferenceEquality") // Values are told apart by identity.
  private boolean owns(Value value) {
    return value instanceof Cached
        ? kept.stream().anyMatch(own -> own == value)
        : columns.containsKey(value);
  }

  private Column inherit(Value value) {
    Column source = Objects.requireNonNull(parent).column(value);
    return new Column(this, value.type(), source.price) {
      @Override
      void fill(int count) {
        gather(source.compute(), rows, count);
      }
    };
  }

  /** For each row, the one of this batch or of an ancestor that it continues. */
  public Column positionsIn(Batch ancestor) {
    if (!ancestor.columns.containsKey(ancestor.position)) {
      Arrays.setAll(ancestor.set(ancestor.position).bits, row -> row);
    }
    return column(ancestor.position);
  }

  /** Sets the frame's cells to a row, so that any value can be computed for it. */
  public void load(int row) {
    if (loader == null) {
      loader = new RowLoader(this);
    }
    loader.load(row);
  }

  /** Gives this batch all the rows of its parent. */
  boolean fillLike(Batch all) {
    for (int row = 0; row < all.size; row++) {
      rows[row] = row;
    }
    return fill(all.size);
  }
}
