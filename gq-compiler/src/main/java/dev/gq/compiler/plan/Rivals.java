package dev.gq.compiler.plan;

import dev.gq.compiler.analysis.FreshColumns;
import dev.gq.compiler.ir.Term;
import dev.gq.compiler.plan.cost.Estimator;
import dev.gq.compiler.plan.node.Lookups;
import dev.gq.compiler.plan.node.Seek;
import dev.gq.compiler.plan.node.Spine;
import dev.gq.compiler.plan.order.KeptBlocks;
import dev.gq.compiler.plan.order.SortKeyStart;
import java.util.Optional;
import java.util.function.Function;

/**
 * Weighs costly look-ups against other forms of their term, which no search for an order reaches.
 *
 * @param plans plans a form, if look-ups can run it
 */
record Rivals(Function<Term, Optional<Lookups>> plans, Estimator estimator, FreshColumns fresh) {
  /** Less work takes no longer than planning again. */
  private static final double LEAST_COST = 1e6;

  /** A hash table takes memory, and every task builds it. */
  private static final double MOST_SHARE_IF_KEPT = 0.5;

  /**
   * The cost of a start from the sort key is that of the worst case, in which nothing is dropped.
   */
  private static final double MOST_TIMES_IF_SORTED = 4;

  private static final int MOST_KEPT_BLOCKS = 3;

  private record Form(Term term, Lookups plan) {}

  /** {@code plan} is that of the term as it stands. */
  Lookups best(Term term, Lookups plan) {
    Form best = new Form(term, plan);
    for (int kept = 0; kept < MOST_KEPT_BLOCKS && best.plan.cost() > LEAST_COST; kept++) {
      Optional<Form> cheaper = withBlockKept(best);
      if (cheaper.isEmpty()) {
        break;
      }
      best = cheaper.get();
    }
    // Few of the starts of a scan would lead to the nodes that a value finds.
    boolean isPinned = Spine.source(best.plan.body()) instanceof Seek;
    return best.plan.cost() > LEAST_COST && !isPinned
        ? fromSortKey(best).orElse(best.plan)
        : best.plan;
  }

  private Optional<Form> withBlockKept(Form form) {
    Optional<Form> best = Optional.empty();
    for (Term other : KeptBlocks.in(form.term, fresh)) {
      double most = MOST_SHARE_IF_KEPT * best.orElse(form).plan.cost();
      Optional<Lookups> plan = plans.apply(other).filter(each -> each.cost() < most);
      best = plan.isPresent() ? Optional.of(new Form(other, plan.get())) : best;
    }
    return best;
  }

  private Optional<Lookups> fromSortKey(Form form) {
    return SortKeyStart.in(form.term, estimator)
        .filter(start -> !startsWith(form.plan, start.source()))
        .flatMap(
            start -> plans.apply(start.term()).filter(plan -> startsWith(plan, start.source())))
        .filter(plan -> plan.cost() <= MOST_TIMES_IF_SORTED * form.plan.cost());
  }

  private static boolean startsWith(Lookups plan, Term source) {
    return Spine.source(plan.body()).equals(source);
  }
}
