package dev.gq.physical.pipeline.batch;

import dev.gq.physical.lookup.KeyedColumn;
import dev.gq.physical.lookup.Pages;
import dev.gq.physical.pipeline.Value;
import dev.gq.physical.pipeline.ValueType;
import dev.gq.physical.pipeline.graph.Scan;
import dev.gq.physical.pipeline.value.Applied;
import dev.gq.physical.pipeline.value.Compare;
import dev.gq.physical.pipeline.value.Stored;
import java.util.Optional;
import java.util.function.LongUnaryOperator;

/**
 * A value of a scan's rows whose range on each page is known: a number that is stored, or rises
 * with one.
 */
record PageBounds(KeyedColumn column, boolean isNullable, LongUnaryOperator function) {
  @SuppressWarnings("ReferenceEquality") // Values are told apart by identity.
  static Optional<PageBounds> of(Value value, Scan scan) {
    if (value instanceof Applied applied && applied.body().keepsOrder()) {
      return of(applied.left(), scan).map(inner -> inner.under(applied.body()));
    } else if (value instanceof Stored stored
        && stored.reference() == scan.reference()
        && stored.tables().size() == 1
        && !new ValueType(stored.type()).isObject()) {
      KeyedColumn.Source source = stored.tables().get(0);
      return Optional.of(
          new PageBounds(
              KeyedColumn.of(source), source.isNullable(), LongUnaryOperator.identity()));
    }
    return Optional.empty();
  }

  KeyedColumn.Extremes on(int page) {
    KeyedColumn.Extremes stored = column.page(page << Pages.BITS).extremes();
    return new KeyedColumn.Extremes(
        function.applyAsLong(stored.least()),
        function.applyAsLong(stored.greatest()),
        stored.exist());
  }

  boolean mayBeNullOn(int page) {
    return isNullable && column.page(page << Pages.BITS).hasNulls();
  }

  /**
   * Whether a value of the page may compare with the number as the {@link Compare#outcomes} ask.
   */
  boolean mayCompare(int page, int outcomes, long number) {
    KeyedColumn.Extremes range = on(page);
    int possible =
        (range.least() < number ? Compare.LESS : 0)
            | (range.least() <= number && number <= range.greatest() ? Compare.EQUAL : 0)
            | (range.greatest() > number ? Compare.GREATER : 0);
    return range.exist() && (possible & outcomes) != 0;
  }

  private PageBounds under(Applied.Body body) {
    return new PageBounds(column, isNullable, function.andThen(bits -> body.apply(bits, bits)));
  }
}
