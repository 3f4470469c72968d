package dev.gq.compiler.plan.node;

import dev.gq.compiler.analysis.Terms;
import dev.gq.compiler.ir.Expr;
import dev.gq.compiler.ir.Rewriter;
import dev.gq.compiler.ir.Term;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Each row beside the rows of a relation that is kept in a hash table. That is computed once or, if
 * it reads a node of the row, again whenever that node is another.
 *
 * @param keys equalities, each with an operand over the input first and one over the table second
 */
public record Probe(Term input, Term table, List<Expr.Call> keys) implements Chained {
  public Probe {
    keys = List.copyOf(keys);
  }

  @Override
  public Term withInput(Term other) {
    return new Probe(other, table, keys);
  }

  @Override
  public Term meaning() {
    return Terms.filter(new Term.Correlate(input, table, Term.Correlate.Kind.INNER), keys);
  }

  @Override
  public Term rewriteParts(Rewriter rewriter) {
    return new Probe(rewriter.rewrite(input), rewriter.rewrite(table), keys);
  }

  @Override
  public String describe(Printer printer) {
    printer.child("", input);
    printer.child("table", table);
    return "Probe " + keys.stream().map(printer::expr).collect(Collectors.joining(" and "));
  }
}
