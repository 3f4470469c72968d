package dev.gq.compiler.plan.node;

import dev.gq.compiler.analysis.Counts;
import dev.gq.compiler.ir.Column;
import dev.gq.compiler.ir.Expr;
import dev.gq.compiler.ir.Rewriter;
import dev.gq.compiler.ir.Term;
import dev.gq.compiler.type.Type;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/**
 * A term that runs as nested look-ups in neighbour lists and columns, with no join and no shuffle.
 * It reads no enclosing row.
 *
 * @param unplanned the same rows before any choice was made
 * @param fallback how to plan {@code unplanned} anew, should the body outgrow its limits
 * @param rows an estimate of the result's rows
 * @param cost an estimate of the work, in the units of {@code plan.cost}
 */
public record Lookups(
    Term body, Place place, double rows, double cost, Term unplanned, Optional<Level> fallback)
    implements Term.Planned {
  /** Where the body runs. */
  public enum Place {
    /** On the driver for a few steps, as its tables are larger than memory. */
    DRIVER_BRIEFLY,
    /**
     * Likewise, and for a few reads of storage, as its recursion may well reach most of a table.
     */
    DRIVER_WARILY,

    /** On the driver until that takes longer than a job would, as it cannot be shared out. */
    DRIVER,
    /** Likewise, and then in tasks. */
    DRIVER_FIRST,
    TASKS;

    public boolean hasTasks() {
      return this == DRIVER_FIRST || this == TASKS;
    }
  }

  /** What look-ups may be used for. Each level includes those before it. */
  public enum Level {
    NONE,
    /** Whatever holds a bounded number of rows. */
    STREAMS,
    /** Also groups, sorts, hash tables, and recursions of any size. */
    GROUPS,
    /** Also a try at the recursions for which the runner has a kernel. */
    RECURSIONS;

    public boolean includes(Level other) {
      return compareTo(other) >= 0;
    }
  }

  /**
   * The node by which a block's value is remembered, if it reads no other column, gives a value of
   * fixed size, and takes more than one look-up.
   */
  public static Optional<Column> rememberedBy(Expr block, Set<Column> reads) {
    boolean isSmall =
        block.type() instanceof Type.Scalar
            && block.type() != Type.Scalar.STRING
            && block.type() != Type.Scalar.U64;
    return isSmall && reads.size() == 1 && !isDegree(block)
        ? reads.stream().filter(column -> column.type() instanceof Type.Node).findAny()
        : Optional.empty();
  }

  /** Whether the length of one list answers the block. */
  public static boolean isDegree(Expr block) {
    Term rows = block instanceof Expr.Exists exists ? exists.term() : null;
    if (block instanceof Expr.Scalar value && Counts.countsRows(value.term().aggregates().get(0))) {
      rows = optionalPart(value.term().input()).orElse(value.term().input());
    }
    return rows instanceof Term.Expand hop
        && hop.bindsTo()
        && FilteredHop.isSingle(hop)
        && hop.input() instanceof Term.Unit;
  }

  /** The inner term, if the term is nothing but an optional part. */
  public static Optional<Term> optionalPart(Term term) {
    return term instanceof Term.Correlate join
            && join.kind() == Term.Correlate.Kind.OPTIONAL
            && join.outer() instanceof Term.Unit
        ? Optional.of(join.inner())
        : Optional.empty();
  }

  @Override
  public Term meaning() {
    return body;
  }

  @Override
  public Term rewriteParts(Rewriter rewriter) {
    return withBody(rewriter.rewrite(body));
  }

  public Lookups withBody(Term other) {
    return new Lookups(other, place, rows, cost, unplanned, fallback);
  }

  @Override
  public String describe(Printer printer) {
    printer.child("", body);
    return String.format(
        Locale.ROOT,
        "Lookups (%s), about %.0f rows",
        place.name().toLowerCase(Locale.ROOT).replace('_', ' '),
        Math.ceil(rows));
  }
}
