package dev.gq.physical.pipeline.batch;

import dev.gq.physical.pipeline.Frame;
import dev.gq.physical.pipeline.Pipe;
import java.util.Optional;

/**
 * Steps through the rows of a pipe a batch at a time. Each loop then does one thing to many rows,
 * which spares a call for each, and lets their waits for memory overlap.
 */
public abstract class Stage {
  public final Batch out;

  protected Stage(Batch out) {
    this.out = out;
  }

  /** Starts over, for the enclosing rows as they are now. */
  public abstract void open();

  /** Fills the batch with at least one row. Once it is false, only {@link #open} may follow. */
  public abstract boolean next();

  /** A pipe of another package that can give its rows for each of a batch of enclosing rows. */
  public interface Factory {
    Optional<Stage> createFor(Frame frame, Batch enclosing);
  }

  /** A pipe of another package that continues the rows of its input. */
  public interface Follower {
    Pipe input();

    Optional<Stage> after(Stage input);
  }
}
