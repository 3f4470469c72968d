package dev.gq.spark.translate.scalar;

import dev.gq.physical.adjacency.KeyShift;
import dev.gq.physical.spark.Catalyst;
import dev.gq.physical.table.KeySpace;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GreaterThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.LessThan;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/** Expressions over the numbers that a {@link KeySpace} gives nodes. */
public final class NodeKeys {
  private NodeKeys() {}

  /** The node's number after the shift; null if that leaves it out. */
  public static Expression shift(Expression key, KeyShift shift) {
    return shift(key, shift, Catalyst.nullOf(DataTypes.LongType));
  }

  static Expression shift(Expression key, KeyShift shift, Expression otherwise) {
    Expression moved = move(key, shift);
    return shift.isTotal() ? moved : new If(isKept(key, shift), moved, otherwise);
  }

  /** For a node that the shift is known to keep. */
  public static Expression move(Expression key, KeyShift shift) {
    List<KeyShift.Stretch> stretches = shift.stretches();
    if (stretches.stream().allMatch(stretch -> stretch.distance() == 0)) {
      return key;
    }
    return Catalyst.add(
        key,
        choose(
            key,
            stretches,
            KeyShift.Stretch::high,
            stretch -> Catalyst.literal(stretch.distance())));
  }

  /** Whether the shift keeps the node; null for a null node. */
  public static Expression isKept(Expression key, KeyShift shift) {
    List<Expression> tests = new ArrayList<>();
    for (KeyShift.Stretch stretch : shift.stretches()) {
      Expression below = new LessThan(key, Catalyst.literal(stretch.high()));
      tests.add(
          stretch.low() == 0
              ? below
              : new And(new GreaterThanOrEqual(key, Catalyst.literal(stretch.low())), below));
    }
    return tests.isEmpty()
        ? new LessThan(key, Catalyst.literal(0))
        : Catalyst.balanced(tests, Or::new);
  }

  /** A value that depends on the node's type; null for a null node. */
  static Expression byType(
      Expression key, KeySpace space, DataType type, Function<String, Expression> value) {
    return space.members().isEmpty()
        ? Catalyst.nullOf(type)
        : Catalyst.unlessNull(
            key,
            choose(
                key, space.members(), KeySpace.Member::end, member -> value.apply(member.type())));
  }

  /** Searches ascending stretches by halves. */
  private static <T> Expression choose(
      Expression key, List<T> stretches, ToLongFunction<T> end, Function<T, Expression> value) {
    int middle = stretches.size() / 2;
    if (middle == 0) {
      return value.apply(stretches.get(0));
    }
    return new If(
        new LessThan(key, Catalyst.literal(end.applyAsLong(stretches.get(middle - 1)))),
        choose(key, stretches.subList(0, middle), end, value),
        choose(key, stretches.subList(middle, stretches.size()), end, value));
  }
}
