package dev.gq.spark.translate.lookup;

import static dev.gq.physical.spark.ScalaInterop.list;
import static dev.gq.physical.spark.ScalaInterop.seq;

import dev.gq.compiler.function.AggregateFunction;
import dev.gq.compiler.ir.Column;
import dev.gq.compiler.ir.Expr;
import dev.gq.compiler.schema.EntityType;
import dev.gq.compiler.schema.NodeType;
import dev.gq.compiler.type.Type;
import dev.gq.physical.SparkTypes;
import dev.gq.physical.lookup.KeyedColumn;
import dev.gq.physical.pipeline.Reader;
import dev.gq.physical.pipeline.Value;
import dev.gq.physical.pipeline.ValueType;
import dev.gq.physical.pipeline.Variable;
import dev.gq.physical.pipeline.value.Compare;
import dev.gq.physical.pipeline.value.Constant;
import dev.gq.physical.pipeline.value.EachItem;
import dev.gq.physical.pipeline.value.Formula;
import dev.gq.physical.pipeline.value.Masked;
import dev.gq.physical.pipeline.value.Remembered;
import dev.gq.physical.pipeline.value.Stored;
import dev.gq.physical.spark.Catalyst;
import dev.gq.physical.spark.RuntimeCall;
import dev.gq.physical.table.StoredTable;
import dev.gq.physical.table.TableLayout;
import dev.gq.spark.translate.scalar.ExprTranslator;
import dev.gq.spark.translate.scalar.PlanTypes;
import dev.gq.spark.translate.scalar.Scope;
import dev.gq.spark.translate.scalar.Tables;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.GreaterThan;
import org.apache.spark.sql.catalyst.expressions.GreaterThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.InSet;
import org.apache.spark.sql.catalyst.expressions.LessThan;
import org.apache.spark.sql.catalyst.expressions.LessThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Size;
import org.apache.spark.sql.catalyst.expressions.StringPredicate;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.StringType;

/** Translates expressions to the values of a pipeline. Each attribute stands for one value. */
final class Values implements Scope {
  /** A longer list is searched as a set. */
  private static final int SHORT_LIST = 10;

  private static final Set<DataType> WHOLE_NUMBERS =
      Set.of(
          DataTypes.IntegerType, DataTypes.LongType, DataTypes.DateType, DataTypes.TimestampType);

  private static final Map<Class<?>, Integer> OUTCOMES =
      Map.of(
          EqualTo.class,
          Compare.EQUAL,
          LessThan.class,
          Compare.LESS,
          LessThanOrEqual.class,
          Compare.LESS | Compare.EQUAL,
          GreaterThan.class,
          Compare.GREATER,
          GreaterThanOrEqual.class,
          Compare.GREATER | Compare.EQUAL);

  private final Tables tables;
  private final IntUnaryOperator numbers;
  private final ExprTranslator translator;
  private final Map<ExprId, Value> values = new HashMap<>();
  private final Map<List<Object>, Attribute> stored = new HashMap<>();
  private final Map<ExprId, Attribute> pathLengths = new HashMap<>();
  private final Set<ExprId> blockValues = new HashSet<>();
  private Map<Column, Attribute> columns = new HashMap<>();

  Values(Tables tables, Function<Expr, Value> blocks, IntUnaryOperator numbers) {
    this.numbers = numbers;
    this.tables = tables;
    this.translator =
        new ExprTranslator(
            List.of(this),
            block -> {
              Attribute value = name(within(() -> blocks.apply(block)), canBeNull(block));
              blockValues.add(value.exprId());
              return value;
            });
  }

  @Override
  public Tables tables() {
    return tables;
  }

  @Override
  public boolean has(Column column) {
    return columns.containsKey(column);
  }

  @Override
  public Attribute attribute(Column column) {
    return Objects.requireNonNull(columns.get(column), () -> column + " is not in scope");
  }

  @Override
  public Expression value(Expr expr) {
    return translator.translate(expr);
  }

  @Override
  public Attribute add(Expression value) {
    return value instanceof Attribute attribute ? attribute : name(of(value), value.nullable());
  }

  @Override
  public Attribute stored(Attribute reference, Type type, String column) {
    return stored.computeIfAbsent(
        List.of(reference.exprId(), type, column),
        unread -> {
          List<KeyedColumn.Source> sources = new ArrayList<>();
          List<Long> tags = new ArrayList<>();
          for (EntityType member : tables.types(type)) {
            sources.add(new KeyedColumn.Source(tables.stored(member), column));
            tags.add(tables.start(type, member));
          }
          // A selector may match no type at all, and then no row either.
          TableLayout.Column layout =
              sources.isEmpty() ? null : sources.get(0).table().layout().column(column);
          DataType held =
              SparkTypes.of(
                  layout == null
                      ? tables.schema().readable(type).getOrDefault(column, Type.Scalar.STRING)
                      : layout.type());
          return name(
              new Stored(held, of(reference), sources, tags),
              reference.nullable() || layout == null || layout.nullable());
        });
  }

  @Override
  public Expression mapItems(Expression list, ItemMapping mapping) {
    Variable item = new Variable(((ArrayType) list.dataType()).elementType());
    return name(
        new EachItem(of(list), item, of(mapping.apply(this, name(item, true)))), list.nullable());
  }

  /** Whether the value is one that has a name already, and is cheap to get again. */
  boolean isNamed(Expression value) {
    return value instanceof Attribute attribute && !blockValues.contains(attribute.exprId());
  }

  Attribute name(Value value, boolean nullable) {
    Attribute attribute = Catalyst.attribute("value", value.type(), nullable);
    values.put(attribute.exprId(), value);
    return attribute;
  }

  void bind(Column column, Attribute attribute) {
    columns.put(column, attribute);
  }

  /** Binds the column to a new variable. */
  Variable define(Column column, boolean nullable) {
    Variable variable = new Variable(PlanTypes.of(column.type()));
    bind(column, name(variable, nullable));
    return variable;
  }

  /** Binds the column anew, so that it is null unless its optional part has a row. */
  void mask(Column column, Variable matched) {
    bind(column, name(new Masked(matched, of(column)), true));
  }

  /** Binds the column to a path whose length is known without building it. */
  void bindPath(Column column, Value path, Variable length) {
    bind(column, name(path, false));
    pathLengths.put(attribute(column).exprId(), name(length, false));
  }

  /** The columns that the translation binds are forgotten afterwards. */
  <T> T within(Supplier<T> translation) {
    Map<Column, Attribute> enclosing = columns;
    columns = new HashMap<>(enclosing);
    T result = translation.get();
    columns = enclosing;
    return result;
  }

  Value of(Column column) {
    return of(attribute(column));
  }

  Value of(Expr expr) {
    return of(value(expr));
  }

  Value of(Expression expression) {
    Expression value = simplified(expression);
    if (value instanceof Attribute attribute) {
      return Objects.requireNonNull(values.get(attribute.exprId()));
    } else if (value instanceof Literal literal) {
      return new Constant(literal.dataType(), literal.value());
    }
    Optional<Value> direct =
        comparison(value).or(() -> Calculations.of(value, operand -> of(unwidened(operand))));
    if (direct.isPresent()) {
      return direct.get();
    }
    List<Value> operands = new ArrayList<>();
    return rememberedIfOfTexts(new Formula(bound(value, operands), operands));
  }

  /** A test of the texts of one node takes longer than finding its result in a small table. */
  @SuppressWarnings("ReferenceEquality") // Values are told apart by identity.
  private Value rememberedIfOfTexts(Formula formula) {
    List<Value> read =
        formula.operands().stream().filter(each -> !(each instanceof Constant)).toList();
    if (read.isEmpty() || !(read.get(0) instanceof Stored first) || first.tables().size() != 1) {
      return formula;
    }
    StoredTable table = first.tables().get(0).table();
    boolean pays =
        table.type() instanceof NodeType
            && first.tags().get(0) == 0
            && table.keyBound() <= Reader.LARGE_TABLE
            && first.type() instanceof StringType
            && !new ValueType(formula.type()).isObject()
            && read.stream()
                .allMatch(
                    each -> each instanceof Stored own && own.reference() == first.reference());
    return pays
        ? new Remembered(numbers.applyAsInt(1), first.reference(), (int) table.keyBound(), formula)
        : formula;
  }

  private Optional<Value> comparison(Expression value) {
    if (value instanceof Not not) {
      return comparison(not.child())
          .map(Compare.class::cast)
          .map(test -> new Compare(test.left(), test.right(), ~test.outcomes()));
    }
    Integer outcomes = OUTCOMES.get(value.getClass());
    if (outcomes == null) {
      return Optional.empty();
    }
    BinaryComparison test = (BinaryComparison) value;
    DataType type = test.left().dataType();
    if (type.equals(DataTypes.DoubleType) || type.equals(DataTypes.FloatType)) {
      return Optional.of(
          new Compare(
              Calculations.rank(of(test.left())), Calculations.rank(of(test.right())), outcomes));
    }
    return WHOLE_NUMBERS.contains(type)
            || (value instanceof EqualTo && type.equals(DataTypes.StringType))
        ? Optional.of(
            new Compare(of(unwidened(test.left())), of(unwidened(test.right())), outcomes))
        : Optional.empty();
  }

  /** A cell holds an int as a long already. */
  private static Expression unwidened(Expression value) {
    return value instanceof Cast cast
            && cast.dataType() instanceof LongType
            && cast.child().dataType() instanceof IntegerType
        ? cast.child()
        : value;
  }

  /** The few of Catalyst's rewrites that matter here, as no optimizer sees these expressions. */
  private Expression simplified(Expression value) {
    if (value instanceof Coalesce choice && !choice.children().head().nullable()) {
      return simplified(choice.children().head());
    } else if (value instanceof Cast cast && cast.child() instanceof Literal) {
      return new Literal(cast.eval(InternalRow.empty()), cast.dataType());
    } else if (value instanceof Size size
        && size.child() instanceof GetStructField field
        && field.ordinal() == 1
        && field.child() instanceof Attribute path) {
      return Objects.requireNonNullElse(pathLengths.get(path.exprId()), value);
    } else if (value instanceof In in && in.list().size() > SHORT_LIST) {
      List<Object> items =
          list(in.list()).stream().map(item -> item.eval(InternalRow.empty())).toList();
      return new InSet(in.value(), seq(items).toSet());
    }
    return value;
  }

  private Expression bound(Expression written, List<Value> operands) {
    Expression value = simplified(written);
    if (value instanceof Attribute) {
      return operand(value, operands);
    }
    // A constant in the generated code would have it compiled anew for each parameter, and for
    // each of many conjuncts that differ in nothing else.
    boolean takesAny =
        value instanceof BinaryComparison
            || value instanceof RuntimeCall
            || value instanceof StringPredicate;
    return Catalyst.mapChildren(
        value,
        child ->
            takesAny && simplified(child) instanceof Literal
                ? operand(child, operands)
                : bound(child, operands));
  }

  private Expression operand(Expression value, List<Value> operands) {
    operands.add(of(value));
    return new BoundReference(operands.size() - 1, value.dataType(), true);
  }

  private static boolean canBeNull(Expr block) {
    return block instanceof Expr.Scalar value
        && value.term().aggregates().get(0).kind() != AggregateFunction.COUNT;
  }
}
