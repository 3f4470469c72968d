package dev.gq.it.differential;

import dev.gq.compiler.analysis.FreeColumns;
import dev.gq.compiler.analysis.Terms;
import dev.gq.compiler.ir.Aggregate;
import dev.gq.compiler.ir.Term;
import dev.gq.compiler.plan.node.Lookups;
import dev.gq.compiler.plan.node.Probe;
import dev.gq.compiler.plan.node.Subtraction;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Names the choices that the planner has made in a plan. */
final class Operators {
  private Operators() {}

  /** {@code byPlace} tells look-ups apart by where they run. */
  static Set<String> in(Term planned, boolean byPlace) {
    Set<String> found = new TreeSet<>();
    Terms.walk(
        planned,
        term -> true,
        term -> nameOf(term, byPlace).ifPresent(found::add),
        value -> Subtraction.of(value).ifPresent(counts -> found.add("subtraction")));
    return found;
  }

  private static Optional<String> nameOf(Term term, boolean byPlace) {
    if (term instanceof Lookups lookups && byPlace) {
      return Optional.of("Lookups " + lookups.place());
    } else if (term instanceof Probe probe && !FreeColumns.of(probe.table()).isEmpty()) {
      return Optional.of("Probe for each node");
    } else if (term instanceof Term.Group group
        && group.aggregates().stream().anyMatch(Aggregate::isOfSubtotals)) {
      return Optional.of("subtotals");
    }
    return term instanceof Term.Planned || term instanceof Term.Repeat
        ? Optional.of(term.getClass().getSimpleName())
        : Optional.empty();
  }
}
