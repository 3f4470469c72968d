package dev.gq.compiler.analysis;

import dev.gq.compiler.diagnostic.Span;
import dev.gq.compiler.function.Operator;
import dev.gq.compiler.ir.Column;
import dev.gq.compiler.ir.Expr;
import dev.gq.compiler.type.Type;
import java.util.List;

/** Builds Boolean expressions that have no place in the source. */
public final class Predicates {
  private Predicates() {}

  /** Of one or more operands. */
  public static Expr and(List<Expr> operands) {
    return operands.size() == 1 ? operands.get(0) : call(Operator.AND, operands);
  }

  public static Expr not(Expr operand) {
    return call(Operator.NOT, List.of(operand));
  }

  public static Expr isNull(Expr operand) {
    return call(Operator.IS_NULL, List.of(operand));
  }

  public static Expr isTrue(Expr operand) {
    return call(Operator.COALESCE, List.of(operand, new Expr.Literal(false, Type.Scalar.BOOL)));
  }

  public static Expr isNotFalse(Expr operand) {
    return call(Operator.COALESCE, List.of(operand, new Expr.Literal(true, Type.Scalar.BOOL)));
  }

  public static Expr.Call equal(Column left, Column right) {
    return call(Operator.EQUAL, List.of(new Expr.Ref(left), new Expr.Ref(right)));
  }

  private static Expr.Call call(Operator operator, List<Expr> operands) {
    return new Expr.Call(operator, operands, Type.Scalar.BOOL, Span.NONE);
  }
}
