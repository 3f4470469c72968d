package dev.gq.compiler.plan;

import dev.gq.compiler.analysis.FreeColumns;
import dev.gq.compiler.analysis.Terms;
import dev.gq.compiler.ir.Term;
import dev.gq.compiler.plan.cost.Estimator;
import dev.gq.compiler.plan.cost.Statistics;
import dev.gq.compiler.plan.node.EdgeScan;
import dev.gq.compiler.plan.node.Feed;
import dev.gq.compiler.plan.node.GraphRecursion;
import dev.gq.compiler.plan.node.Intersect;
import dev.gq.compiler.plan.node.ListUnion;
import dev.gq.compiler.plan.node.Lookups;
import dev.gq.compiler.plan.node.Probe;
import dev.gq.compiler.plan.node.Seek;
import dev.gq.compiler.plan.node.Split;
import dev.gq.compiler.plan.node.Spread;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** What {@code explain} says of each operator: how many rows it expects, and why it is there. */
public final class Remarks {
  /** An estimate walks all that lies below its term, so a larger plan gets none. */
  private static final int MOST_TERMS = 300;

  private final Estimator estimator;
  private final IdentityHashMap<Term, Double> rows = new IdentityHashMap<>();

  public Remarks(Statistics statistics, Term planned) {
    estimator = new Estimator(statistics);
    if (Terms.all(planned).size() <= MOST_TERMS) {
      estimate(planned);
    }
  }

  /** Whether the term has the same rows wherever it stands. */
  public static boolean standsAlone(Term term) {
    return FreeColumns.of(term).isEmpty() && Terms.openReferences(term).isEmpty();
  }

  public List<String> on(Term term) {
    List<String> remarks = new ArrayList<>();
    Double expected = rows.get(term);
    if (expected != null && !(term instanceof Lookups)) {
      remarks.add(
          String.format(
              Locale.ROOT,
              "about %.0f rows%s",
              Math.ceil(expected),
              standsAlone(term) ? "" : " each time"));
    }
    reason(term).ifPresent(remarks::add);
    return remarks;
  }

  private void estimate(Term term) {
    // The statistics do not tell how far a recursion gets.
    if (Terms.all(term).stream()
        .noneMatch(part -> part instanceof Term.Fix || part instanceof Term.RecRef)) {
      rows.put(term, estimator.of(term, 1).rows());
    }
    Terms.parts(term).forEach(this::estimate);
  }

  private static Optional<String> reason(Term term) {
    if (term instanceof Lookups lookups) {
      return Optional.of(
          switch (lookups.place()) {
            case DRIVER_BRIEFLY -> "its tables exceed memory, but it should read little of them";
            case DRIVER_WARILY -> "its recursion may reach few nodes, and spare reading all edges";
            case DRIVER -> "it may end before a job could start";
            case DRIVER_FIRST -> "its tables fit memory, and it may end before a job could start";
            case TASKS -> "its tables fit memory, so nothing need be shuffled";
          });
    } else if (term instanceof Seek) {
      return Optional.of("a value finds the nodes without a scan");
    } else if (term instanceof Term.Scan) {
      return Optional.of("no cheaper start was found");
    } else if (term instanceof Intersect) {
      return Optional.of("it closes a cycle without listing the walks");
    } else if (term instanceof ListUnion || term instanceof Spread) {
      return Optional.of("only the distinct ends are read");
    } else if (term instanceof Term.Repeat) {
      return Optional.of("nothing reads that branch, so it is counted");
    } else if (term instanceof EdgeScan) {
      return Optional.of("their own values rule out edges before their ends are read");
    } else if (term instanceof Probe probe) {
      return Optional.of(
          FreeColumns.of(probe.table()).stream()
              .map(node -> "the other side is the same for each row of one " + node)
              .findAny()
              .orElse("the other side is the same for each row"));
    } else if (term instanceof Split) {
      return Optional.of("tasks share out the rows here");
    } else if (term instanceof Feed) {
      return Optional.of("Spark's operators compute these rows");
    } else if (term instanceof GraphRecursion) {
      return Optional.of("its step only moves values along edges");
    }
    return Optional.empty();
  }
}
