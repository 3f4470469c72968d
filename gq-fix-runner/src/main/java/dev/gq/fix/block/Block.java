package dev.gq.fix.block;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.KryoSerializable;
import dev.gq.physical.spark.SparkInternals;
import java.io.Externalizable;
import java.io.IOException;
import java.io.ObjectInput;
import java.io.ObjectOutput;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Some rows, column by column: the form in which inputs, messages and results travel. Each row has
 * a node, and consecutive rows form runs that share a key. The other columns are empty when unused.
 * A block never changes once it is built.
 *
 * <p>Edges that come in stretches of one node may be <em>folded</em>, and then have no {@code
 * nodes}. Only those who ask for {@link Layout#folded} get such a block.
 */
public final class Block implements Externalizable, KryoSerializable, SparkInternals.Sized {
  private static final long serialVersionUID = 1;

  /** Nodes are below this. */
  public static final int NODE_LIMIT = Integer.MAX_VALUE - 16;

  private static final int ARRAY_OVERHEAD = 24;

  public long[][] keys = {};
  public int[] runEnds = {};
  public int[] nodes = {};
  public int[] targets = {};
  public long[] values = {};
  public boolean[] nulls = {};

  /** A label, a path or settings. */
  public long[][] extras = {};

  /** If the block is folded, the node of each stretch of rows and where it ends. */
  transient int[] stretchNodes = {};

  transient int[] stretchEnds = {};

  /** The bound, if whoever filled the columns has noted it. That spares a pass over cold memory. */
  transient int knownBound;

  public Block() {}

  /** Rows that share a key. The caller may fill the other columns before it shares the block. */
  static Block ofOneRun(long[] key, int[] nodes) {
    Block block = new Block();
    if (nodes.length > 0) {
      block.keys = new long[][] {key};
      block.runEnds = new int[] {nodes.length};
      block.nodes = nodes;
    }
    return block;
  }

  /** Folded edges that share no key. */
  static Block ofStretches(int[] nodes, int[] ends, int[] targets) {
    Block block = ofOneRun(Words.NONE, targets);
    block.nodes = new int[0];
    block.targets = targets;
    block.stretchNodes = nodes;
    block.stretchEnds = ends;
    return block;
  }

  boolean isFolded() {
    return stretchEnds.length > 0;
  }

  /** The same rows, each with its node. */
  public Block unfolded() {
    if (!isFolded()) {
      return this;
    }
    Block block = with(values, extras);
    int[] each = new int[size()];
    forEachStretch((node, from, to) -> Arrays.fill(each, from, to, node));
    block.nodes = each;
    block.knownBound = knownBound;
    return block;
  }

  /** All nodes and targets are below this. */
  public int bound() {
    return knownBound > 0 ? knownBound : Math.max(greatest(nodes), greatest(targets)) + 1;
  }

  public int size() {
    return Math.max(nodes.length, targets.length);
  }

  public int runStart(int run) {
    return run == 0 ? 0 : runEnds[run - 1];
  }

  public boolean isNull(int row) {
    return nulls.length > 0 && nulls[row];
  }

  /** Receives a row's position, and its key. */
  public interface RowVisitor {
    void visit(long[] key, int row);
  }

  public void forEach(RowVisitor visitor) {
    for (int run = 0, row = 0; run < keys.length; run++) {
      for (; row < runEnds[run]; row++) {
        visitor.visit(keys[run], row);
      }
    }
  }

  /** Receives consecutive rows that have one node. */
  public interface StretchVisitor {
    void visit(int node, int from, int to);
  }

  /** Unless the block is folded, each row is a stretch. */
  public void forEachStretch(StretchVisitor visitor) {
    for (int row = 0; row < nodes.length; row++) {
      visitor.visit(nodes[row], row, row + 1);
    }
    for (int at = 0, from = 0; at < stretchEnds.length; from = stretchEnds[at++]) {
      visitor.visit(stretchNodes[at], from, stretchEnds[at]);
    }
  }

  /** The same rows with other values and extras. */
  public Block with(long[] values, long[][] extras) {
    Block changed = new Block();
    changed.keys = keys;
    changed.runEnds = runEnds;
    changed.nodes = nodes;
    changed.targets = targets;
    changed.nulls = nulls;
    changed.values = values;
    changed.extras = extras;
    return changed;
  }

  /** The same edges, from target to node. */
  public Block reversed() {
    Block reversed = with(values, extras);
    reversed.nodes = targets;
    reversed.targets = nodes;
    return reversed;
  }

  /** The rows at a slice of ascending positions, for a block of at most one run. */
  public Block select(int[] rows, int from, int to) {
    if (to - from == size()) {
      return this;
    }
    Block selected = ofOneRun(keys[0], select(nodes, rows, from, to));
    selected.targets = select(targets, rows, from, to);
    selected.values = new long[values.length == 0 ? 0 : to - from];
    for (int i = 0; i < selected.values.length; i++) {
      selected.values[i] = values[rows[from + i]];
    }
    selected.nulls = new boolean[nulls.length == 0 ? 0 : to - from];
    for (int i = 0; i < selected.nulls.length; i++) {
      selected.nulls[i] = nulls[rows[from + i]];
    }
    selected.extras = new long[extras.length == 0 ? 0 : to - from][];
    Arrays.setAll(selected.extras, i -> extras[rows[from + i]]);
    return selected;
  }

  /** A hash of the rows that can be summed over blocks, in any order. */
  long digest() {
    if (isFolded()) {
      return unfolded().digest();
    }
    long sum = 0;
    for (int run = 0, row = 0; run < keys.length; run++) {
      long key = Words.hash(keys[run]);
      for (int end = runEnds[run]; row < end; row++) {
        long hash = Words.mix(key, Words.pair(nodes[row], targets.length > 0 ? targets[row] : 0));
        hash = values.length > 0 ? Words.mix(hash, values[row]) : hash;
        hash = extras.length > 0 ? Words.mix(hash, Words.hash(extras[row])) : hash;
        sum += isNull(row) ? Words.mix(hash, 1) : hash;
      }
    }
    return sum;
  }

  /**
   * Sizes are planned by this, since a block comes back unfolded from a disk or another executor.
   */
  long unfoldedSize() {
    return estimatedSize() + 4L * (size() - nodes.length - 2L * stretchEnds.length);
  }

  @Override
  public long estimatedSize() {
    long ints = (long) runEnds.length + nodes.length + targets.length + 2L * stretchEnds.length;
    return 8 * ARRAY_OVERHEAD
        + 4 * ints
        + 8L * values.length
        + nulls.length
        + size(keys)
        + size(extras);
  }

  @Override
  public void writeExternal(ObjectOutput out) throws IOException {
    ByteBuffer bytes = BlockCodec.encode(unfolded());
    out.writeInt(bytes.position());
    out.write(bytes.array(), bytes.arrayOffset(), bytes.position());
  }

  @Override
  public void readExternal(ObjectInput in) throws IOException {
    byte[] bytes = new byte[in.readInt()];
    in.readFully(bytes);
    BlockCodec.decode(bytes, this);
  }

  @Override
  public void write(Kryo kryo, com.esotericsoftware.kryo.io.Output out) {
    ByteBuffer bytes = BlockCodec.encode(unfolded());
    out.writeInt(bytes.position());
    out.writeBytes(bytes.array(), bytes.arrayOffset(), bytes.position());
  }

  @Override
  public void read(Kryo kryo, com.esotericsoftware.kryo.io.Input in) {
    BlockCodec.decode(in.readBytes(in.readInt()), this);
  }

  private static int[] select(int[] column, int[] rows, int from, int to) {
    int[] selected = new int[column.length == 0 ? 0 : to - from];
    for (int i = 0; i < selected.length; i++) {
      selected[i] = column[rows[from + i]];
    }
    return selected;
  }

  private static int greatest(int[] column) {
    int greatest = -1;
    for (int node : column) {
      greatest = Math.max(greatest, node);
    }
    return greatest;
  }

  private static long size(long[][] arrays) {
    long bytes = 0;
    for (long[] array : arrays) {
      bytes += ARRAY_OVERHEAD + 8L * array.length;
    }
    return bytes;
  }
}
