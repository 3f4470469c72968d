package dev.gq.physical.pipeline.batch;

import dev.gq.physical.lookup.Pages;
import dev.gq.physical.pipeline.Cell;
import dev.gq.physical.pipeline.Frame;
import dev.gq.physical.pipeline.Value;
import dev.gq.physical.pipeline.Vector;
import dev.gq.physical.pipeline.graph.Scan;
import dev.gq.physical.pipeline.value.All;
import dev.gq.physical.pipeline.value.Cached;
import dev.gq.physical.pipeline.value.Compare;
import dev.gq.physical.pipeline.value.Constant;
import dev.gq.physical.spark.Lazy;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.List;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/** A {@link Scan} at the start of a chain. It leaves out what the rest of the chain would drop. */
final class ScanStage extends Stage {
  private final Scan scan;
  private final Scan.Keys keys;
  private final Vector references;

  ScanStage(Frame frame, Scan scan) {
    super(new Batch(frame, null));
    this.scan = scan;
    this.keys = scan.create(frame);
    this.references = out.define(scan.reference());
  }

  @Override
  public void open() {
    keys.open();
  }

  @Override
  public boolean next() {
    return out.fill(keys.take(references.bits));
  }

  /** Skips the pages on which no row passes the test, as far as their bounds tell. */
  void require(Value test) {
    if (test instanceof All all) {
      all.tests().forEach(this::require);
    } else if (test instanceof Compare compare) {
      require(compare.left(), compare.outcomes(), compare.right());
      require(compare.right(), compare.mirroredOutcomes(), compare.left());
    }
  }

  private void require(Value value, int outcomes, Value other) {
    if (other instanceof Constant constant && constant.value() instanceof Number number) {
      PageBounds.of(value, scan)
          .ifPresent(
              bounds ->
                  keys.visitOnly(page -> bounds.mayCompare(page, outcomes, number.longValue())));
    }
  }

  /** The rows that the cutoff admits, if the scanned row alone decides that. */
  @SuppressWarnings("ReferenceEquality") // Values are told apart by identity.
  Stage within(Cutoff cutoff) {
    Value key = cutoff.key() instanceof Cached cached ? cached.value() : cutoff.key();
    boolean isDecided =
        Dependence.of(List.of(key))
            .filter(
                read ->
                    read.stored().stream().allMatch(each -> each.reference() == scan.reference()))
            .isPresent();
    // The key is computed for rows that the chain may drop, and so must be cheap and safe.
    if (!isDecided || new Batch(out.frame, out).column(key).price != Column.Price.NONE) {
      return this;
    }
    PageBounds.of(key, scan).ifPresent(bounds -> visitBestFirst(bounds, cutoff));
    return Filters.admit(this, out.column(key), cutoff);
  }

  private void visitBestFirst(PageBounds bounds, Cutoff cutoff) {
    IntToLongFunction best =
        page -> cutoff.isDescending() ? bounds.on(page).greatest() : bounds.on(page).least();
    Lazy<int[]> order = new Lazy<>();
    keys.visitIn(place -> order.get(() -> pagesBy(best, cutoff.isDescending()))[place]);
    Cell missing = new Cell();
    missing.isNull = true;
    Cell bound = new Cell();
    keys.visitOnly(
        page -> {
          bound.bits = best.applyAsLong(page);
          return (bounds.on(page).exist() && cutoff.admits(bound))
              || (bounds.mayBeNullOn(page) && cutoff.admits(missing));
        });
  }

  private int[] pagesBy(IntToLongFunction best, boolean isDescending) {
    int[] pages = IntStream.range(0, Pages.count(scan.table().keyBound())).toArray();
    long[] ranks =
        IntStream.of(pages).mapToLong(best).map(bits -> isDescending ? ~bits : bits).toArray();
    IntArrays.mergeSort(pages, (one, other) -> Long.compare(ranks[one], ranks[other]));
    return pages;
  }
}
