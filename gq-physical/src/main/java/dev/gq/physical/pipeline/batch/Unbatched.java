package dev.gq.physical.pipeline.batch;

import dev.gq.physical.pipeline.Cursor;
import dev.gq.physical.pipeline.Frame;
import dev.gq.physical.pipeline.Pipe;

/** The input's rows, which are found in batches if they can be, and handed on one at a time. */
public record Unbatched(Pipe input) implements Pipe {
  @Override
  public Cursor create(Frame frame) {
    return new Stages(frame, null)
        .of(input)
        .<Cursor>map(Rows::new)
        .orElseGet(() -> input.create(frame));
  }

  private static final class Rows extends Cursor {
    private final Stage batches;
    private int given;
    private int size;

    Rows(Stage batches) {
      this.batches = batches;
    }

    @Override
    public void open() {
      batches.open();
      given = 0;
      size = 0;
    }

    @Override
    public boolean next() {
      if (given == size) {
        if (!batches.next()) {
          return false;
        }
        given = 0;
        size = batches.out.size();
      }
      batches.out.load(given++);
      return true;
    }
  }
}
