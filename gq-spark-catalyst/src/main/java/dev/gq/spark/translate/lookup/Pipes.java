package dev.gq.spark.translate.lookup;

import dev.gq.compiler.analysis.Counts;
import dev.gq.compiler.analysis.FreeColumns;
import dev.gq.compiler.analysis.Terms;
import dev.gq.compiler.function.Operator;
import dev.gq.compiler.ir.Column;
import dev.gq.compiler.ir.Expr;
import dev.gq.compiler.ir.SortKey;
import dev.gq.compiler.ir.Term;
import dev.gq.compiler.plan.node.EdgeScan;
import dev.gq.compiler.plan.node.Feed;
import dev.gq.compiler.plan.node.Intersect;
import dev.gq.compiler.plan.node.ListUnion;
import dev.gq.compiler.plan.node.Lookups;
import dev.gq.compiler.plan.node.Passing;
import dev.gq.compiler.plan.node.Probe;
import dev.gq.compiler.plan.node.Seek;
import dev.gq.compiler.plan.node.Split;
import dev.gq.compiler.plan.node.Spread;
import dev.gq.compiler.plan.node.Stepped;
import dev.gq.compiler.plan.node.Subtraction;
import dev.gq.compiler.type.Type;
import dev.gq.physical.pipeline.Gathering;
import dev.gq.physical.pipeline.Pipe;
import dev.gq.physical.pipeline.Value;
import dev.gq.physical.pipeline.Variable;
import dev.gq.physical.pipeline.flow.Append;
import dev.gq.physical.pipeline.flow.Deal;
import dev.gq.physical.pipeline.flow.Given;
import dev.gq.physical.pipeline.flow.Items;
import dev.gq.physical.pipeline.flow.Keep;
import dev.gq.physical.pipeline.flow.Nest;
import dev.gq.physical.pipeline.flow.Refresh;
import dev.gq.physical.pipeline.flow.Start;
import dev.gq.physical.pipeline.flow.Weigh;
import dev.gq.physical.pipeline.group.GroupBy;
import dev.gq.physical.pipeline.group.SortBy;
import dev.gq.physical.pipeline.hash.HashJoin;
import dev.gq.physical.pipeline.recursion.Recursion;
import dev.gq.physical.pipeline.value.All;
import dev.gq.physical.pipeline.value.Blocks;
import dev.gq.physical.pipeline.value.Cached;
import dev.gq.physical.pipeline.value.Constant;
import dev.gq.physical.pipeline.value.Remembered;
import dev.gq.spark.translate.relation.Context;
import dev.gq.spark.translate.scalar.Limits;
import dev.gq.spark.translate.scalar.ValueOrder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/** Translates the body of look-ups to pipes, and binds each column to a value. */
final class Pipes implements Term.Visitor<Pipe> {
  /** Each nested pipe takes room on the stack, above all when it is serialized. */
  private static final int MOST_NESTED_TESTS = 4;

  private final Context context;
  private final Values values;
  private final Sources sources;
  private final Traversals traversals;
  private final IdentityHashMap<Term, Gathering> gatherings = new IdentityHashMap<>();
  private final Fixpoints fixpoints;
  private final Set<Expr> repeats = Collections.newSetFromMap(new IdentityHashMap<>());
  private final List<Value> defined = new ArrayList<>();
  private final Map<Column, Attribute> fed;
  private final Lookups.Place place;

  /** How many rows the present row of the chain being translated stands for, if not one. */
  private @Nullable Variable weight;

  private int numbers;

  /** {@code fed} has the attributes of the columns of a {@link Feed}, in order. */
  Pipes(Context context, Map<Column, Attribute> fed, Lookups.Place place) {
    this.place = place;
    this.context = context;
    this.fed = fed;
    this.values = new Values(context.tables(), this::block, this::numbers);
    this.sources = new Sources(context, values);
    this.traversals = new Traversals(values, this::numbers, term -> apart(() -> term.accept(this)));
    this.fixpoints =
        new Fixpoints(context, values, term -> apart(() -> term.accept(this)), this::define);
  }

  List<Value> definitions() {
    return List.copyOf(defined);
  }

  Values values() {
    return values;
  }

  /** The pipe of a group, an order or a cut that has been translated. */
  Gathering gatheringOf(Term term) {
    return Objects.requireNonNull(gatherings.get(term));
  }

  @Override
  public Pipe unit(Term.Unit term) {
    return new Start();
  }

  @Override
  public Pipe recRef(Term.RecRef term) {
    return fixpoints.reference(term);
  }

  @Override
  public Pipe values(Term.Values term) {
    return sources.given(term);
  }

  @Override
  public Pipe scan(Term.Scan term) {
    return sources.scan(term, false);
  }

  @Override
  public Pipe unnest(Term.Unnest term) {
    return new Items(
        values.of(term.list()),
        values.define(term.item(), false),
        values.define(term.position(), false));
  }

  @Override
  public Pipe expand(Term.Expand term) {
    return traversals.expand(term.input().accept(this), term);
  }

  @Override
  public Pipe paths(Term.Paths term) {
    return traversals.paths(term.input().accept(this), term, false);
  }

  @Override
  public Pipe filter(Term.Filter term) {
    List<Expr> tests = new ArrayList<>();
    Term input = term;
    for (; input instanceof Term.Filter filter; input = filter.input()) {
      tests.addAll(0, Terms.conjuncts(filter.predicate()));
    }
    Pipe pipe = input.accept(this);
    if (tests.size() > MOST_NESTED_TESTS) {
      return new Keep(pipe, new All(tests.stream().map(values::of).toList()), false);
    }
    for (Expr test : tests) {
      pipe =
          test instanceof Expr.Call call && call.operator() == Operator.NOT
              ? new Keep(pipe, values.of(call.arguments().get(0)), true)
              : new Keep(pipe, values.of(test), false);
    }
    return pipe;
  }

  @Override
  public Pipe project(Term.Project term) {
    Pipe input = term.input().accept(this);
    return define(
        input,
        term.output(),
        term.items().stream().map(item -> values.value(item.value())).toList());
  }

  @Override
  public Pipe repeat(Term.Repeat term) {
    Pipe input = term.input().accept(this);
    Variable product = new Variable(DataTypes.LongType);
    Pipe pipe = new Weigh(input, weight, factor(term), product);
    weight = product;
    return pipe;
  }

  @Override
  public Pipe group(Term.Group term) {
    List<Value> factors = new ArrayList<>();
    Pipe input = weighed(term.input(), factors);
    Groupings groupings = new Groupings(values, term.keys(), term.aggregates());
    GroupBy groups = new GroupBy(input, factors, groupings.grouping());
    gatherings.put(term, groups);
    return define(groups, term.output(), groupings.results(groupings.grouping().columns()));
  }

  @Override
  public Pipe correlate(Term.Correlate term) {
    Pipe outer = term.outer().accept(this);
    Pipe inner = apart(() -> term.inner().accept(this));
    if (term.kind() == Term.Correlate.Kind.INNER) {
      return new Nest(outer, inner, null);
    }
    Variable matched = new Variable(DataTypes.BooleanType);
    term.inner().output().forEach(column -> values.mask(column, matched));
    return new Nest(outer, inner, matched);
  }

  @Override
  public Pipe union(Term.Union term) {
    if (term.arms().size() == 1) {
      Term arm = term.arms().get(0);
      Pipe rows = arm.accept(this);
      return define(
          rows, term.output(), arm.output().stream().<Expression>map(values::attribute).toList());
    }
    List<Append.Arm> arms = new ArrayList<>();
    boolean[] nullable = new boolean[term.output().size()];
    for (Term arm : term.arms()) {
      Pipe rows = arm.accept(this);
      List<Attribute> attributes = arm.output().stream().map(values::attribute).toList();
      arms.add(new Append.Arm(rows, attributes.stream().map(values::of).toList()));
      for (int index = 0; index < nullable.length; index++) {
        nullable[index] |= attributes.get(index).nullable();
      }
    }
    return new Append(
        arms,
        IntStream.range(0, nullable.length)
            .mapToObj(index -> values.define(term.output().get(index), nullable[index]))
            .toList());
  }

  @Override
  public Pipe order(Term.Order term) {
    return sort(term, term, null);
  }

  @Override
  public Pipe cut(Term.Cut term) {
    return sort(term, term.input(), values.of(Limits.of(values, term.count(), term.span())));
  }

  private Pipe sort(Term term, Term.Order order, @Nullable Value limit) {
    Pipe input = order.input().accept(this);
    List<SortBy.Key> keys = new ArrayList<>();
    for (SortKey key : order.keys()) {
      Expression sorted = ValueOrder.sortKey(values, values.value(key.value()), key.value().type());
      keys.add(new SortBy.Key(values.of(sorted), key.descending(), key.nullsFirst()));
    }
    List<Value> kept = order.output().stream().map(values::of).toList();
    SortBy sort = new SortBy(input, keys, limit, kept, redefine(order.output()));
    gatherings.put(term, sort);
    return sort;
  }

  @Override
  public Pipe fix(Term.Fix term) {
    return planned(Stepped.of(term));
  }

  @Override
  public Pipe planned(Term.Planned term) {
    if (term instanceof Stepped recursion) {
      return fixpoints.translate(
          recursion, place.hasTasks() ? Recursion.Use.ALONE : Recursion.Use.ONCE);
    } else if (term instanceof Split split && split.dealsRecursion()) {
      return fixpoints.translate(Stepped.of((Term.Fix) split.input()), Recursion.Use.DEALT);
    } else if (term instanceof Split split && split.dealsPaths()) {
      Term.Paths paths = (Term.Paths) split.input();
      return traversals.paths(paths.input().accept(this), paths, true);
    } else if (term instanceof Split split && split.input() instanceof EdgeScan edges) {
      return sources.edges(edges, true);
    } else if (term instanceof EdgeScan edges) {
      return sources.edges(edges, false);
    } else if (term instanceof Split split) {
      return split.input() instanceof Term.Scan scan
          ? sources.scan(scan, true)
          : new Deal(split.input().accept(this));
    } else if (term instanceof Seek seek) {
      return sources.seek(seek);
    } else if (term instanceof Intersect intersect) {
      return traversals.intersect(intersect.input().accept(this), intersect);
    } else if (term instanceof ListUnion union) {
      return traversals.unite(union.input().accept(this), union);
    } else if (term instanceof Spread spread) {
      return traversals.spread(spread.input().accept(this), spread);
    } else if (term instanceof Passing) {
      return term.meaning().accept(this);
    } else if (term instanceof Probe probe) {
      return probe(probe);
    } else if (term instanceof Feed) {
      List<Variable> columns = new ArrayList<>();
      fed.forEach((column, attribute) -> columns.add(values.define(column, attribute.nullable())));
      return new Given(null, columns);
    }
    throw unplanned(term);
  }

  private Pipe probe(Probe probe) {
    Pipe input = probe.input().accept(this);
    List<Value> keys = probe.keys().stream().map(key -> values.of(key.arguments().get(0))).toList();
    Value node = FreeColumns.of(probe.table()).stream().findAny().map(values::of).orElse(null);
    HashJoin.Changes changes =
        node != null ? new HashJoin.Changes(node, node, true) : fixpoints.changesOf(probe.table());
    Pipe table = apart(() -> probe.table().accept(this));
    List<Column> columns = probe.table().output();
    return new HashJoin(
        input,
        keys,
        table,
        probe.keys().stream().map(key -> values.of(key.arguments().get(1))).toList(),
        columns.stream().map(values::of).toList(),
        redefine(columns),
        probe.keys().stream().allMatch(key -> key.arguments().get(1).type() instanceof Type.Node),
        changes);
  }

  @Override
  public Pipe score(Term.Score term) {
    throw unplanned(term);
  }

  @Override
  public Pipe approxTopK(Term.ApproxTopK term) {
    throw unplanned(term);
  }

  @Override
  public Pipe fuse(Term.Fuse term) {
    throw unplanned(term);
  }

  @Override
  public Pipe algorithm(Term.Algorithm term) {
    throw unplanned(term);
  }

  private Value block(Expr block) {
    Value value = apart(() -> evaluated(block));
    Set<Column> reads = FreeColumns.of(block);
    if (fixpoints.varies(block)) {
      return value;
    } else if (reads.isEmpty()) {
      return new Cached(value);
    }
    return Lookups.rememberedBy(block, reads)
        .<Value>map(
            node ->
                new Remembered(
                    numbers(1),
                    values.of(node),
                    Math.toIntExact(context.statistics().keyBound(node)),
                    value))
        .orElse(value);
  }

  private Value evaluated(Expr block) {
    if (block instanceof Expr.Exists exists) {
      return new Blocks.Any(exists.term().accept(this));
    }
    Term.Group group = ((Expr.Scalar) block).term();
    if (!Counts.countsRows(group.aggregates().get(0))) {
      Pipe row = group(group);
      return new Blocks.Only(row, values.of(group.output().get(0)));
    }
    Optional<Term> optional = Lookups.optionalPart(group.input());
    if (optional.isEmpty() && Lookups.isDegree(block)) {
      return traversals.degree((Term.Expand) group.input());
    }
    List<Value> factors = new ArrayList<>();
    Pipe rows = weighed(optional.orElse(group.input()), factors);
    return new Blocks.Total(rows, factors, optional.isPresent() ? 1 : 0, repeats.contains(block));
  }

  private Value factor(Term.Repeat repeat) {
    return factor(repeat.times());
  }

  private Value factor(Expr times) {
    Subtraction counts = Subtraction.of(times).orElse(null);
    if (counts != null) {
      return new Blocks.Difference(
          factor(counts.all()),
          factor(counts.removed()),
          counts.direct().map(this::factor).orElse(null));
    }
    repeats.add(times);
    return values.of(times);
  }

  /** Ends a chain. Its weight so far, and its last repeats, are added to the factors. */
  private Pipe weighed(Term term, List<Value> factors) {
    if (term instanceof Term.Repeat repeat) {
      Pipe rows = weighed(repeat.input(), factors);
      factors.add(factor(repeat));
      return rows;
    }
    Pipe rows = term.accept(this);
    Stream.ofNullable(weight).forEach(factors::add);
    weight = null;
    return rows;
  }

  /** Binds the columns. What has to be computed is computed once for a row, if it is read. */
  private Pipe define(Pipe input, List<Column> columns, List<Expression> definitions) {
    List<Cached> computed = new ArrayList<>();
    for (int index = 0; index < columns.size(); index++) {
      Expression definition = definitions.get(index);
      Value value = values.of(definition);
      if (values.isNamed(definition) || value instanceof Variable || value instanceof Constant) {
        values.bind(columns.get(index), values.add(definition));
      } else {
        computed.add(new Cached(value));
        values.bind(
            columns.get(index),
            values.name(computed.get(computed.size() - 1), definition.nullable()));
      }
    }
    defined.addAll(computed);
    return computed.isEmpty() ? input : new Refresh(input, computed);
  }

  private List<Variable> redefine(List<Column> columns) {
    return columns.stream()
        .map(column -> values.define(column, values.attribute(column).nullable()))
        .toList();
  }

  /** Translates a chain of its own, whose rows start with no weight. */
  private <T> T apart(Supplier<T> translation) {
    Variable enclosing = weight;
    weight = null;
    T result = translation.get();
    weight = enclosing;
    return result;
  }

  private int numbers(int count) {
    numbers += count;
    return numbers - count;
  }

  private static IllegalArgumentException unplanned(Term term) {
    return new IllegalArgumentException("Look-ups cannot run " + term.getClass().getSimpleName());
  }
}
