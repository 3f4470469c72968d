package dev.gq.physical.pipeline.hash;

import dev.gq.physical.pipeline.Vector;
import dev.gq.physical.pipeline.batch.Batch;
import dev.gq.physical.pipeline.batch.Column;
import dev.gq.physical.pipeline.batch.Stage;

/** A {@link HashJoin} whose table stays the same for a whole batch. */
final class JoinStage extends Stage {
  private final Stage input;
  private final JoinTable table;
  private final Column[] keys;

  private final Vector[] columns;

  /** For each input row, the next row of the table that it is to meet, or -1. */
  private final int[] waiting = new int[Vector.SIZE];

  private final int[] matches = new int[Vector.SIZE];
  private int position;
  private int end;

  JoinStage(Stage input, HashJoin join) {
    super(new Batch(input.out.frame, input.out));
    this.input = input;
    this.table = join.tableIn(out.frame);
    this.keys = join.keys().stream().map(input.out::column).toArray(Column[]::new);

    this.columns = join.columns().stream().map(out::define).toArray(Vector[]::new);
  }

  @Override
  public void open() {
    input.open();
    position = 0;
    end = 0;
  }

  @Override
  public boolean next() {
    int size;
    while ((size = takeMatches()) == 0) {
      if (!input.next()) {
        return false;
      }
      findFirsts();
    }
    for (int column = 0; column < columns.length; column++) {
      table.rows().gather(matches, size, column, columns[column]);
    }
    out.frame.spend(size);
    return out.fill(size);
  }

  private void findFirsts() {
    table.update();
    position = 0;
    end = input.out.size();
    table.firsts(Column.computeAll(keys), end, waiting);
  }

  private int takeMatches() {
    int size = 0;
    while (position < end && size < Vector.SIZE) {
      int match = waiting[position];
      if (match < 0) {
        position++;
      } else {
        out.rows[size] = position;
        matches[size++] = match;
        waiting[position] = table.next(match);
      }
    }
    return size;
  }
}
