package dev.gq.physical.spark;

import java.io.Serializable;

/** A scan whose partitions never change their rows. Two are equal if they read the same. */
public interface PinnedScan extends Serializable {
  /** Unlike an estimate, this is never too low. */
  long mostRows();
}
