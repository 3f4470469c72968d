package dev.gq.physical.pipeline.recursion;

import dev.gq.physical.pipeline.Cell;
import dev.gq.physical.pipeline.Cursor;
import dev.gq.physical.pipeline.Frame;
import dev.gq.physical.pipeline.KeyNumbers;
import dev.gq.physical.pipeline.NodeSet;
import dev.gq.physical.pipeline.Table;
import dev.gq.physical.pipeline.ValueType;
import dev.gq.physical.pipeline.Vector;
import java.util.List;

/**
 * The rows of a head, for one value of its copied keys. While a round adds to them, its steps read
 * them as the round before left them.
 */
final class HeadState {
  /** How many rows may be added before the memory is counted again. */
  private static final int COUNTED_EVERY = 256;

  private final Frame frame;
  private final KeyNumbers numbers;
  private final int width;
  private final Table keys;
  private final BestValues[] bests;

  /** The rows from this one on were added by the present round. */
  private int published;

  /** Likewise for the last round. */
  private int firstNews;

  /** The older rows that the present round has improved, and those of the last round. */
  private NodeSet improving = new NodeSet();

  private NodeSet improved = new NodeSet();
  private long held;

  HeadState(Head head, Frame frame) {
    this.frame = frame;
    List<Head.Key> moving = head.keys().stream().filter(key -> !key.isCopied()).toList();
    numbers = KeyNumbers.of(typesOf(moving), moving.stream().allMatch(Head.Key::isNode));
    width = head.keys().size();
    keys = new Table(typesOf(head.keys()));
    bests = new BestValues[head.bests().size()];
    for (int best = 0, column = width; best < bests.length; column += bests[best++].width()) {
      bests[best] = new BestValues(head.bests().get(best), column, frame);
    }
  }

  static ValueType[] typesOf(List<Head.Key> keys) {
    return keys.stream().map(key -> new ValueType(key.type())).toArray(ValueType[]::new);
  }

  int size() {
    return published;
  }

  /** How many rows there were before the last round. */
  int olderSize() {
    return firstNews;
  }

  /** How many rows the last round added or improved. */
  int newsSize() {
    return published - firstNews + improved.size();
  }

  /** How many of those were there before. */
  int improvedSize() {
    return improved.size();
  }

  /** The number of one of those rows. */
  int news(int index) {
    return index < improved.size() ? improved.get(index) : firstNews + index - improved.size();
  }

  void get(int row, Cell[] into) {
    for (int key = 0; key < width; key++) {
      keys.get(row, key, into[key]);
    }
    for (BestValues best : bests) {
      best.get(row, into);
    }
  }

  /** Copies a stretch of rows. */
  void get(int row, int count, Vector[] into, int at) {
    for (int key = 0; key < width; key++) {
      keys.copy(row, count, key, into[key], at);
    }
    for (BestValues best : bests) {
      best.get(row, count, into, at);
    }
  }

  /** Likewise of the {@link #news}. */
  void getNews(int index, int count, Vector[] into, int at) {
    int scattered = Math.max(0, Math.min(count, improved.size() - index));
    for (int done = 0; done < scattered; done++) {
      get(news(index + done), 1, into, at + done);
    }
    if (scattered < count) {
      get(news(index + scattered), count - scattered, into, at + scattered);
    }
  }

  void clear() {
    numbers.clear();
    keys.clear();
    for (BestValues best : bests) {
      best.clear();
    }
    improving.clear();
    improved.clear();
    published = 0;
    firstNews = 0;
  }

  void takeAll(Candidates candidates) {
    candidates.batching.run(this::takeBatches, () -> takeEach(candidates));
  }

  private void takeBatches(Candidates.Batches batches) {
    int[] rows = batches.numbers;
    for (batches.rows.open(); batches.next(); ) {
      int size = batches.rows.out.size();
      numbers.addAll(batches.moving, size, rows);
      int added = 0;
      for (int at = 0, next = keys.size(); at < size; at++) {
        batches.chosen[added] = at;
        added += rows[at] == next + added ? 1 : 0;
      }
      keys.addAll(batches.all, batches.chosen, added);
      for (BestValues best : bests) {
        for (int row = 0; row < added; row++) {
          best.addRow();
        }
        best.offerAll(rows, batches.all, size, this::noteImproved);
      }
      countMemory();
    }
  }

  private void takeEach(Candidates candidates) {
    Cursor rows = candidates.rows;
    for (rows.open(); rows.next(); ) {
      candidates.compute();
      int row = numbers.add(candidates.moving);
      if (row == keys.size()) {
        append(candidates.all);
      }
      for (BestValues best : bests) {
        if (best.offer(row, candidates.all)) {
          noteImproved(row);
        }
      }
    }
  }

  private void noteImproved(int row) {
    if (row < published) {
      improving.add(row);
    }
  }

  /** Ends a round, and gives the number of rows that it changed. */
  int publish() {
    NodeSet free = improved;
    improved = improving;
    improving = free;
    improving.clear();
    firstNews = published;
    published = keys.size();
    for (BestValues best : bests) {
      for (int index = 0, size = newsSize(); index < size; index++) {
        best.publish(news(index));
      }
    }
    return newsSize();
  }

  private void append(Cell[] candidate) {
    int row = keys.add();
    keys.set(row, candidate);
    for (BestValues best : bests) {
      best.addRow();
    }
    if (row % COUNTED_EVERY == COUNTED_EVERY - 1) {
      countMemory();
    }
  }

  private void countMemory() {
    long bytes = numbers.bytes() + keys.bytes();
    for (BestValues best : bests) {
      bytes += best.bytes();
    }
    frame.hold(bytes - held);
    held = bytes;
  }
}
