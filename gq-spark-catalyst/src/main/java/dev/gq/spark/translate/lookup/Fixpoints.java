package dev.gq.spark.translate.lookup;

import dev.gq.compiler.analysis.FreeColumns;
import dev.gq.compiler.analysis.SemiNaive;
import dev.gq.compiler.analysis.Terms;
import dev.gq.compiler.function.AggregateFunction;
import dev.gq.compiler.ir.Aggregate;
import dev.gq.compiler.ir.Column;
import dev.gq.compiler.ir.Expr;
import dev.gq.compiler.ir.Term;
import dev.gq.compiler.plan.node.RecursionShape;
import dev.gq.compiler.plan.node.Spine;
import dev.gq.compiler.plan.node.Stepped;
import dev.gq.compiler.type.Type;
import dev.gq.physical.adjacency.Capacity;
import dev.gq.physical.pipeline.Pipe;
import dev.gq.physical.pipeline.Value;
import dev.gq.physical.pipeline.Variable;
import dev.gq.physical.pipeline.hash.HashJoin;
import dev.gq.physical.pipeline.recursion.Head;
import dev.gq.physical.pipeline.recursion.Known;
import dev.gq.physical.pipeline.recursion.Recursion;
import dev.gq.spark.translate.relation.Context;
import dev.gq.spark.translate.relation.Recursions;
import dev.gq.spark.translate.scalar.GqFailure;
import dev.gq.spark.translate.scalar.PlanTypes;
import dev.gq.spark.translate.scalar.ValueOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/** Translates recursions, and the references to their rows, to pipes. */
final class Fixpoints {
  /** The seeds that a task holds may take this part of its memory. */
  private static final int SEED_SHARE = 4;

  /** Binds columns to expressions over a pipe's rows. */
  interface Definer {
    Pipe define(Pipe input, List<Column> columns, List<Expression> definitions);
  }

  /** A head whose rows the terms now being translated may read. */
  private record Open(Term.Group body, Known known, Recursion.Clock clock, int position) {}

  private final Context context;
  private final Values values;
  private final Function<Term, Pipe> pipes;
  private final Definer definer;
  private final Map<Integer, Open> open = new HashMap<>();

  /** The reference that reads only the last round's rows. */
  private Term.@Nullable RecRef delta;

  /** Those of the steps before, which have made all that follows from their last rows. */
  private List<Term.RecRef> done = List.of();

  /** The reference whose rows a hash table keeps from round to round. */
  private Term.@Nullable RecRef kept;

  Fixpoints(Context context, Values values, Function<Term, Pipe> pipes, Definer definer) {
    this.context = context;
    this.values = values;
    this.pipes = pipes;
    this.definer = definer;
  }

  /** {@code uncorrelated} is its use if it reads no enclosing row. */
  Pipe translate(Stepped stepped, Recursion.Use uncorrelated) {
    Term.Fix fix = stepped.written();
    Recursion.Clock clock =
        new Recursion.Clock(new Variable(DataTypes.LongType), new Variable(DataTypes.LongType));
    for (int position = 0; position < fix.heads().size(); position++) {
      Term.Fix.Head head = fix.heads().get(position);
      open.put(head.id(), new Open(head.body(), new Known(), clock, position));
    }
    Term.RecRef enclosing = delta;
    List<Term.RecRef> enclosingDone = done;
    List<Column> copied = RecursionShape.of(fix).copied();
    List<Head> heads =
        IntStream.range(0, fix.heads().size())
            .mapToObj(at -> head(fix.heads().get(at), stepped.heads().get(at), copied))
            .toList();
    delta = enclosing;
    done = enclosingDone;

    long rounds = fix.rounds().orElse(Long.MAX_VALUE);
    GqFailure exhausted = Recursions.exhausted(fix, rounds);
    int slots = Capacity.of(context.spark().sparkContext()).slots();
    return read(
        fix.result(),
        Known.Part.ALL,
        null,
        fix.output(),
        result ->
            new Recursion(
                Recursions.result(fix).name(),
                heads,
                result,
                clock,
                new Recursion.Budget(rounds, exhausted::create),
                FreeColumns.of(fix).isEmpty() ? uncorrelated : Recursion.Use.FOR_EACH_ROW,
                LookupTranslator.memory(context) / slots / SEED_SHARE));
  }

  Pipe reference(Term.RecRef reference) {
    Known.Part part =
        reference.equals(delta)
            ? Known.Part.NEWS
            : done.contains(reference) ? Known.Part.OLDER : Known.Part.ALL;
    Variable run = reference.equals(kept) ? opened(reference.head()).clock.run() : null;
    return read(reference.head(), part, run, reference.output(), rows -> rows);
  }

  /**
   * When the table of a hash join changes, if it reads the rows of a recursion. Call it just before
   * the table is translated.
   */
  HashJoin.@Nullable Changes changesOf(Term table) {
    List<Term.RecRef> references = Terms.openReferences(table);
    if (references.isEmpty()) {
      return null;
    }
    Term.RecRef first = references.get(0);
    Open head = opened(first.head());
    boolean onlyGrows =
        references.size() == 1
            && Spine.source(table).equals(first)
            && !first.equals(delta)
            && head.body.aggregates().isEmpty();
    kept = onlyGrows ? first : null;
    return new HashJoin.Changes(
        head.clock.round(), onlyGrows ? head.clock.run() : head.clock.round(), false);
  }

  /** Whether a block may have another value in each round. */
  boolean varies(Expr block) {
    Term rows = block instanceof Expr.Exists any ? any.term() : ((Expr.Scalar) block).term();
    return !open.isEmpty() && !Terms.openReferences(rows).isEmpty();
  }

  private Head head(Term.Fix.Head head, SemiNaive rounds, List<Column> copied) {
    Term.Group body = head.body();
    done = List.of();
    List<Head.Arm> bases = rounds.base().stream().map(base -> arm(base, body, null)).toList();
    List<Head.Arm> steps = new ArrayList<>();
    for (SemiNaive.DeltaStep step : rounds.steps()) {
      done = rounds.steps().stream().limit(steps.size()).map(SemiNaive.DeltaStep::delta).toList();
      steps.add(arm(step.term(), body, step.delta()));
    }
    return new Head(
        opened(head.id()).known,
        body.keys().stream()
            .map(
                key ->
                    new Head.Key(
                        typeOf(key), key.type() instanceof Type.Node, copied.contains(key)))
            .toList(),
        body.aggregates().stream().map(this::best).toList(),
        bases,
        steps);
  }

  private Head.Arm arm(Term term, Term.Group head, Term.@Nullable RecRef news) {
    delta = news;
    kept = null;
    Pipe rows = pipes.apply(term);
    List<Value> cells = new ArrayList<>();
    for (Column key : head.keys()) {
      cells.add(values.of(ValueOrder.exact(values.attribute(key), key.type())));
    }
    head.aggregates().forEach(each -> columns(each).forEach(part -> cells.add(values.of(part))));
    return new Head.Arm(rows, cells, news == null ? -1 : opened(news.head()).position);
  }

  private Head.Best best(Aggregate aggregate) {
    List<Expr> columns = columns(aggregate);
    Head.Witness witness = null;
    if (columns.size() > 1) {
      Type type = columns.get(1).type();
      Variable value = new Variable(PlanTypes.of(type));
      witness =
          new Head.Witness(
              value, values.of(ValueOrder.sortKey(values, values.name(value, false), type)));
    }
    return new Head.Best(
        PlanTypes.of(columns.get(0).type()),
        aggregate.kind().has(AggregateFunction.Trait.KEEPS_LEAST),
        witness);
  }

  /** The inverse of {@link #arm}. */
  private Pipe read(
      int id,
      Known.Part part,
      @Nullable Variable run,
      List<Column> output,
      Function<Known.Rows, Pipe> source) {
    Open head = opened(id);
    List<Variable> variables = new ArrayList<>();
    List<Expression> results = new ArrayList<>();
    for (Column key : head.body.keys()) {
      results.add(ValueOrder.restore(add(typeOf(key), variables), key.type()));
    }
    for (Aggregate aggregate : head.body.aggregates()) {
      List<Attribute> parts =
          columns(aggregate).stream()
              .map(each -> add(PlanTypes.of(each.type()), variables))
              .toList();
      results.add(parts.get(parts.size() - 1));
    }
    return definer.define(
        source.apply(new Known.Rows(head.known, part, run, variables)), output, results);
  }

  private Attribute add(DataType type, List<Variable> variables) {
    variables.add(new Variable(type));
    return values.name(variables.get(variables.size() - 1), true);
  }

  /** What ranks the rows, and then the value if that is another. */
  private static List<Expr> columns(Aggregate aggregate) {
    List<Expr> arguments = aggregate.arguments();
    return arguments.size() == 1 ? arguments : List.of(arguments.get(1), arguments.get(0));
  }

  private DataType typeOf(Column key) {
    Attribute any = values.name(new Variable(PlanTypes.of(key.type())), true);
    return ValueOrder.exact(any, key.type()).dataType();
  }

  private Open opened(int head) {
    return Objects.requireNonNull(open.get(head));
  }
}
