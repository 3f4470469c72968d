package dev.gq.physical.pipeline.hash;

import dev.gq.physical.pipeline.Cell;
import dev.gq.physical.pipeline.Cursor;
import dev.gq.physical.pipeline.Frame;
import dev.gq.physical.pipeline.Pipe;
import dev.gq.physical.pipeline.Value;
import dev.gq.physical.pipeline.Variable;
import dev.gq.physical.pipeline.batch.Stage;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Each row beside those rows of a table that have its keys, none of them null. The table is built
 * when the first row comes.
 *
 * @param byNodes whether all keys are nodes
 * @param changes is given if the table has other rows at other times
 */
public record HashJoin(
    Pipe input,
    List<Value> keys,
    Pipe table,
    List<Value> tableKeys,
    List<Value> values,
    List<Variable> columns,
    boolean byNodes,
    @Nullable Changes changes)
    implements Pipe, Stage.Follower {
  /**
   * The table is read again when {@code version} has changed. The rows that it gave before are kept
   * unless {@code edition} has changed too.
   *
   * @param byRow whether they may change between two rows of the input
   */
  public record Changes(Value version, Value edition, boolean byRow) implements Serializable {}

  @Override
  public Cursor create(Frame frame) {
    return new Matches(this, frame);
  }

  @Override
  public Optional<Stage> after(Stage rows) {
    return changes != null && changes.byRow()
        ? Optional.empty()
        : Optional.of(new JoinStage(rows, this));
  }

  /** The table as this frame has it, for its cursors and its stages alike. */
  JoinTable tableIn(Frame frame) {
    return frame.own(this, JoinTable.class, () -> new JoinTable(this, frame));
  }

  private static final class Matches extends Cursor {
    private final Frame frame;
    private final Cursor input;
    private final Cell[] keys;
    private final Cell[] columns;
    private final JoinTable table;
    private int match;

    Matches(HashJoin join, Frame frame) {
      this.frame = frame;
      this.input = join.input.create(frame);
      this.keys = frame.cells(join.keys);
      this.columns = frame.cells(join.columns);
      this.table = join.tableIn(frame);
    }

    @Override
    public void open() {
      input.open();
      match = -1;
    }

    @Override
    public boolean next() {
      while (match < 0) {
        if (!input.next()) {
          return false;
        }
        table.update();
        match = table.first(keys);
      }
      frame.spend(1);
      table.rows().get(match, 0, columns);
      match = table.next(match);
      return true;
    }
  }
}
