package dev.gq.compiler.plan.node;

import dev.gq.compiler.ir.Column;
import dev.gq.compiler.ir.Rewriter;
import dev.gq.compiler.ir.Selector;
import dev.gq.compiler.ir.Term;
import java.util.Optional;

/**
 * The edges of one type, each with its ends, read from their table and not from neighbour lists.
 *
 * @param hop over a scan of the nodes that it starts from
 */
public record EdgeScan(Term.Expand hop) implements Term.Planned {
  /** The triple as the start of its pattern, if it names the edges of one table. */
  public static Optional<EdgeScan> of(Term.Expand triple) {
    return FilteredHop.isSingle(triple)
            && triple.edge().isPresent()
            && triple.selector().legs().size() == 1
            && !triple.from().equals(triple.to())
        ? Optional.of(new EdgeScan(triple.binding(true).withInput(new Term.Scan(triple.from()))))
        : Optional.empty();
  }

  public Column edge() {
    return hop.edge().orElseThrow();
  }

  public Selector.Leg leg() {
    return hop.selector().legs().get(0);
  }

  /** The end by which a loaded table is sorted. */
  public Column source() {
    return leg().reversed() ? hop.to() : hop.from();
  }

  public Column target() {
    return leg().reversed() ? hop.from() : hop.to();
  }

  @Override
  public Term meaning() {
    return hop;
  }

  @Override
  public Term rewriteParts(Rewriter rewriter) {
    return this;
  }

  @Override
  public String describe(Printer printer) {
    return "EdgeScan %s: %s from %s to %s".formatted(edge(), leg().edgeType(), source(), target());
  }
}
