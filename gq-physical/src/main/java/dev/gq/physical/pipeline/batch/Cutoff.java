package dev.gq.physical.pipeline.batch;

import dev.gq.physical.pipeline.Cell;
import dev.gq.physical.pipeline.Value;

/** What the first key of a row has to be for it to get among the first rows of an order. */
public interface Cutoff {
  Value key();

  boolean isDescending();

  /** It only gets stricter until the rows start over. */
  boolean admits(Cell key);
}
