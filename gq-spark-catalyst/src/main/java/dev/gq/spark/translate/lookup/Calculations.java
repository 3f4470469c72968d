package dev.gq.spark.translate.lookup;

import static dev.gq.physical.spark.ScalaInterop.list;

import dev.gq.compiler.diagnostic.Span;
import dev.gq.physical.pipeline.Value;
import dev.gq.physical.pipeline.value.Applied;
import dev.gq.physical.pipeline.value.Calculation;
import dev.gq.physical.pipeline.value.Choice;
import dev.gq.physical.pipeline.value.Constant;
import dev.gq.physical.pipeline.value.Junction;
import dev.gq.physical.spark.Kernel;
import dev.gq.physical.spark.RuntimeCall;
import dev.gq.spark.expression.Arithmetic;
import dev.gq.spark.expression.Routine;
import dev.gq.spark.expression.SortKeys;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Greatest;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.Least;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;

/** Finds the operators that have values of their own, and so need no generated code. */
final class Calculations {
  private static final Map<String, Calculation.Sign> SIGNS =
      Map.of(
          "add", Calculation.Sign.ADD,
          "subtract", Calculation.Sign.SUBTRACT,
          "multiply", Calculation.Sign.MULTIPLY);

  private Calculations() {}

  static Optional<Value> of(Expression value, Function<Expression, Value> operands) {
    return arithmetic(value, operands)
        .or(() -> onBits(value, operands))
        .or(() -> logic(value, operands));
  }

  /** A long that compares as the float does, to which -0.0 and 0.0 are equal. */
  static Value rank(Value number) {
    if (number instanceof Constant constant && constant.value() instanceof Number known) {
      return new Constant(DataTypes.LongType, rank(known.doubleValue()));
    }
    return new Applied(
        DataTypes.LongType,
        RoutineBody.rising((bits, span) -> rank(Double.longBitsToDouble(bits))),
        number.type() instanceof FloatType ? widened(number) : number,
        false);
  }

  private static long rank(double number) {
    return SortKeys.encode(number + 0.0);
  }

  private static Value widened(Value number) {
    return new Applied(
        DataTypes.DoubleType,
        RoutineBody.rising(
            (bits, span) -> Double.doubleToRawLongBits(Float.intBitsToFloat((int) bits))),
        number,
        false);
  }

  private static Optional<Value> logic(Expression value, Function<Expression, Value> operands) {
    if (value instanceof And both) {
      return Optional.of(
          new Junction(false, operands.apply(both.left()), operands.apply(both.right())));
    } else if (value instanceof Or either) {
      return Optional.of(
          new Junction(true, operands.apply(either.left()), operands.apply(either.right())));
    } else if (value instanceof In in && in.value() instanceof Attribute && in.list().nonEmpty()) {
      return list(in.list()).stream()
          .map(item -> operands.apply(new EqualTo(in.value(), item)))
          .reduce((left, right) -> new Junction(true, left, right));
    }
    return value instanceof If choice
        ? Optional.of(
            new Choice(
                value.dataType(),
                operands.apply(choice.predicate()),
                operands.apply(choice.trueValue()),
                operands.apply(choice.falseValue())))
        : Optional.empty();
  }

  private static Optional<Value> onBits(Expression value, Function<Expression, Value> operands) {
    DataType type = value.dataType();
    if (value instanceof Cast cast && type instanceof DoubleType && isWhole(cast.child())) {
      Applied.Body widen =
          RoutineBody.rising((whole, span) -> Double.doubleToRawLongBits((double) whole));
      return Optional.of(new Applied(type, widen, operands.apply(cast.child()), false));
    } else if (value instanceof Cast cast
        && type instanceof DoubleType
        && cast.child().dataType() instanceof FloatType) {
      return Optional.of(widened(operands.apply(cast.child())));
    } else if (value instanceof Cast cast && type instanceof LongType && isWhole(cast.child())) {
      return Optional.of(
          new Applied(
              type,
              RoutineBody.rising((whole, span) -> whole),
              operands.apply(cast.child()),
              false));
    } else if ((value instanceof Least || value instanceof Greatest)
        && isWhole(value)
        && list(value.children()).stream().noneMatch(Expression::nullable)) {
      Applied.Body pick =
          RoutineBody.ofTwo(
              value instanceof Least
                  ? (left, right, span) -> Math.min(left, right)
                  : (left, right, span) -> Math.max(left, right));
      return list(value.children()).stream()
          .map(operands)
          .reduce((left, right) -> new Applied(type, pick, left, right, false));
    } else if (value instanceof Not not) {
      return Optional.of(
          new Applied(
              type,
              RoutineBody.of((truth, span) -> 1 - truth),
              operands.apply(not.child()),
              false));
    }
    if (!(value instanceof RuntimeCall call) || call.kernel().nullable()) {
      return Optional.empty();
    }
    return body(call.kernel())
        .map(
            body -> {
              List<Value> given = call.inputs().stream().map(operands).toList();
              return new Applied(
                  type, body, given.get(0), given.get(given.size() - 1), call.kernel().canFail());
            });
  }

  private static Optional<Applied.Body> body(Kernel kernel) {
    if (kernel instanceof Routine routine) {
      return routine.body() instanceof Routine.OfLong || routine.body() instanceof Routine.OfLongs
          ? Optional.of(new RoutineBody(routine.body(), routine.span()))
          : Optional.empty();
    } else if (kernel instanceof RuntimeCall.Target target
        && target.method().equals("toI32")
        && target.context() instanceof Span span) {
      return Optional.of(new RoutineBody((Routine.OfLong) Arithmetic::toI32, span));
    } else if (kernel instanceof RuntimeCall.Target target
        && target.owner() == SortKeys.class
        && target.method().equals("encode")
        && !(target.dataType() instanceof ArrayType)) {
      return Optional.of(
          target.dataType() instanceof LongType
              ? RoutineBody.rising((bits, span) -> SortKeys.encode(Double.longBitsToDouble(bits)))
              : RoutineBody.rising(
                  (bits, span) -> SortKeys.encode(Float.intBitsToFloat((int) bits))));
    }
    return Optional.empty();
  }

  private static boolean isWhole(Expression value) {
    return value.dataType() instanceof LongType || value.dataType() instanceof IntegerType;
  }

  private static Optional<Value> arithmetic(
      Expression value, Function<Expression, Value> operands) {
    if (!(value instanceof RuntimeCall call && call.kernel() instanceof Routine routine)
        || !(value.dataType() instanceof LongType || value.dataType() instanceof DoubleType)) {
      return Optional.empty();
    }
    return Optional.ofNullable(SIGNS.get(routine.function()))
        .map(
            sign ->
                new Calculation(
                    value.dataType(),
                    sign,
                    operands.apply(call.children().apply(0)),
                    operands.apply(call.children().apply(1)),
                    checked(routine.body(), routine.span())));
  }

  @SuppressWarnings("unchecked") // The operands of a calculation have its type.
  private static Calculation.Checked checked(Routine.Body body, Span span) {
    return body instanceof Routine.OfLongs longs
        ? (left, right) -> longs.apply(left, right, span)
        : (left, right) ->
            ((Routine.Binary<Double, Double>) body)
                .apply(Double.longBitsToDouble(left), Double.longBitsToDouble(right), span);
  }
}
