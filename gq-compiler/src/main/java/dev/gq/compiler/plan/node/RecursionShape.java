package dev.gq.compiler.plan.node;

import dev.gq.compiler.analysis.SemiNaive;
import dev.gq.compiler.analysis.Terms;
import dev.gq.compiler.ir.Column;
import dev.gq.compiler.ir.Expr;
import dev.gq.compiler.ir.Term;
import dev.gq.compiler.type.Type;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/**
 * What look-ups need to know of a recursion, before or after its patterns are ordered.
 *
 * @param isLinear whether each step starts from the last round's rows, and reads no others
 * @param copied the keys that every step of a lone linear head passes on unchanged. Rows that
 *     differ in them never meet.
 */
public record RecursionShape(Term.Fix fix, boolean isLinear, List<Column> copied) {
  public static RecursionShape of(Term.Fix fix) {
    List<SemiNaive.DeltaStep> steps =
        fix.heads().stream().flatMap(head -> SemiNaive.of(fix, head).steps().stream()).toList();
    boolean isLinear =
        steps.stream()
            .allMatch(step -> Terms.openReferences(step.term()).size() == 1 && leads(step.term()));
    List<Column> keys = fix.heads().get(0).body().keys();
    List<Column> copied =
        IntStream.range(
                0, isLinear && fix.heads().size() == 1 && !steps.isEmpty() ? keys.size() : 0)
            .filter(key -> steps.stream().allMatch(step -> copies(step, key, keys.get(key))))
            .mapToObj(keys::get)
            .toList();
    return new RecursionShape(fix, isLinear, copied);
  }

  /** The most rows that are held at once, which is infinite unless the other keys are nodes. */
  public double mostHeld(ToLongFunction<Column> keyBound) {
    return most(copied, keyBound);
  }

  /** Likewise of the whole result. */
  public double mostRows(ToLongFunction<Column> keyBound) {
    return most(List.of(), keyBound);
  }

  private double most(List<Column> fixed, ToLongFunction<Column> keyBound) {
    double all = 0;
    for (Term.Fix.Head head : fix.heads()) {
      double rows = 1;
      for (Column key : head.body().keys()) {
        if (!fixed.contains(key)) {
          rows *=
              key.type() instanceof Type.Node
                  ? keyBound.applyAsLong(key) + 1.0
                  : Double.POSITIVE_INFINITY;
        }
      }
      all += rows;
    }
    return all;
  }

  private static boolean leads(Term rows) {
    Term term = Spine.source(rows);
    if (term instanceof Term.Union union) {
      return union.arms().stream().allMatch(RecursionShape::leads);
    } else if (term instanceof Pattern pattern) {
      return pattern.steps().stream()
          .anyMatch(
              step ->
                  step instanceof Step.From from
                      && from.kind() == Term.Correlate.Kind.INNER
                      && leads(from.relation()));
    }
    return term instanceof Term.RecRef;
  }

  private static boolean copies(SemiNaive.DeltaStep step, int position, Column key) {
    Set<Column> copies = new HashSet<>(Set.of(step.delta().output().get(position)));
    addCopies(step.term(), copies);
    return copies.contains(key);
  }

  /** Adds the columns that in every row are the same as those that are known to be. */
  private static void addCopies(Term term, Set<Column> copies) {
    if (term instanceof Pattern pattern) {
      addCopies(pattern.meaning(), copies);
    } else if (term instanceof Term.Union union) {
      union.arms().forEach(arm -> addCopies(arm, copies));
      IntStream.range(0, union.output().size())
          .filter(
              at -> union.arms().stream().allMatch(arm -> copies.contains(arm.output().get(at))))
          .forEach(at -> copies.add(union.output().get(at)));
    }
    Spine.input(term).ifPresent(input -> addCopies(input, copies));
    if (term instanceof Term.Correlate join && join.kind() == Term.Correlate.Kind.INNER) {
      addCopies(join.inner(), copies);
    } else if (term instanceof Term.Project project) {
      for (Term.Project.Item item : project.items()) {
        if (item.value() instanceof Expr.Ref ref && copies.contains(ref.column())) {
          copies.add(item.column());
        }
      }
    }
  }
}
