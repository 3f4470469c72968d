package dev.gq.spark.translate.lookup;

import dev.gq.compiler.ir.Column;
import dev.gq.compiler.ir.Expr;
import dev.gq.compiler.ir.Term;
import dev.gq.compiler.plan.node.EdgeScan;
import dev.gq.compiler.plan.node.Seek;
import dev.gq.compiler.schema.EdgeType;
import dev.gq.compiler.schema.EntityType;
import dev.gq.compiler.type.Type;
import dev.gq.physical.SparkTypes;
import dev.gq.physical.adjacency.KeyShift;
import dev.gq.physical.lookup.KeyedColumn;
import dev.gq.physical.pipeline.Pipe;
import dev.gq.physical.pipeline.Value;
import dev.gq.physical.pipeline.Variable;
import dev.gq.physical.pipeline.flow.Append;
import dev.gq.physical.pipeline.flow.Given;
import dev.gq.physical.pipeline.flow.Keep;
import dev.gq.physical.pipeline.flow.Nest;
import dev.gq.physical.pipeline.graph.Find;
import dev.gq.physical.pipeline.graph.Scan;
import dev.gq.physical.table.TableLayout;
import dev.gq.spark.translate.relation.Context;
import dev.gq.spark.translate.relation.RelationArguments;
import dev.gq.spark.translate.scalar.NodeKeys;
import dev.gq.spark.translate.scalar.Tables;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.DataTypes;

/** Translates the terms that read tables or the caller's rows, and have no input, to pipes. */
final class Sources {
  private final Context context;
  private final Values values;

  Sources(Context context, Values values) {
    this.context = context;
    this.values = values;
  }

  Pipe scan(Term.Scan term, boolean isDealt) {
    Tables tables = context.tables();
    Type type = term.entity().type();
    Variable reference = values.define(term.entity(), false);
    return eachMember(
        type,
        member -> new Scan(tables.stored(member), tables.start(type, member), reference, isDealt));
  }

  Pipe edges(EdgeScan scan, boolean isDealt) {
    Tables tables = context.tables();
    EdgeType type = tables.edgeType(scan.leg().edgeType());
    Variable edge = values.define(scan.edge(), false);
    Pipe rows = new Scan(tables.stored(type), tables.tag(type), edge, isDealt);
    for (boolean isTarget : List.of(false, true)) {
      Column node = isTarget ? scan.target() : scan.source();
      KeyShift shift = tables.shift(type, isTarget, (Type.Node) node.type());
      Attribute end =
          values.stored(
              values.attribute(scan.edge()),
              scan.edge().type(),
              isTarget ? TableLayout.TARGET : TableLayout.SOURCE);
      rows = shift.isTotal() ? rows : new Keep(rows, values.of(NodeKeys.isKept(end, shift)), false);
      values.bind(node, values.add(NodeKeys.move(end, shift)));
    }
    return rows;
  }

  Pipe seek(Seek seek) {
    String column = seek.stored() instanceof Expr.Property field ? field.name() : TableLayout.ID;
    return find(seek.node(), column, values.of(seek.sought()));
  }

  Pipe given(Term.Values term) {
    List<Variable> given = new ArrayList<>();
    term.output()
        .forEach(
            column -> given.add(new Variable(SparkTypes.of(RelationArguments.givenAs(column)))));
    Pipe pipe = new Given(RelationArguments.rows(context, term), given);
    for (int index = 0; index < given.size(); index++) {
      Column column = term.output().get(index);
      values.bind(column, values.name(given.get(index), true));
      pipe = column.type() instanceof Type.Node ? findGiven(pipe, term, column) : pipe;
    }
    return pipe;
  }

  private Pipe findGiven(Pipe rows, Term.Values term, Column node) {
    Attribute id = values.attribute(node);
    Variable matched = new Variable(DataTypes.BooleanType);
    Pipe found = new Nest(rows, find(node, TableLayout.ID, values.of(id)), matched);
    values.mask(node, matched);
    Expression exists = RelationArguments.requireNode(term, node, id, values.attribute(node));
    return new Keep(found, values.of(exists), false);
  }

  private Pipe find(Column node, String column, Value sought) {
    Tables tables = context.tables();
    Variable found = values.define(node, false);
    return eachMember(
        node.type(),
        member ->
            new Find(
                new KeyedColumn.Source(tables.stored(member), column),
                sought,
                found,
                tables.start(node.type(), member)));
  }

  /** The rows of each member in turn. They all set the same variables. */
  private Pipe eachMember(Type reference, Function<EntityType, Pipe> rows) {
    List<Pipe> members = context.tables().types(reference).stream().map(rows).toList();
    return members.size() == 1
        ? members.get(0)
        : new Append(
            members.stream().map(each -> new Append.Arm(each, List.of())).toList(), List.of());
  }
}
