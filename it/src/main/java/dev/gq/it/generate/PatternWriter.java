package dev.gq.it.generate;

import dev.gq.compiler.type.Type;
import dev.gq.compiler.type.Type.Scalar;
import java.util.List;

/** Writes the elements and the {@code where} of a match or a block. */
final class PatternWriter {
  private final Author author;
  private final Dice dice;

  PatternWriter(Author author, Dice dice) {
    this.author = author;
    this.dice = dice;
  }

  /** Gives a nested match a small pattern, which mostly starts from a node around it. */
  Match filled(Match match) {
    fill(match, dice.between(0, 2));
    return match;
  }

  /** Adds a first element, up to {@code extras} further constructs, and perhaps conditions. */
  void fill(Match match, int extras) {
    int left = extras;
    if (left > 0 && dice.percent(30) && author.afford()) {
      left--;
      source(match);
    } else if (dice.percent(10) && author.afford()) {
      boolean known = !match.nodes().isEmpty() && dice.percent(75);
      Variable first = known ? dice.pick(match.nodes()) : bind(match, author.nodeType());
      author.triples.chain(match, first, dice.percent(55));
    } else if (!match.nodes().isEmpty() && dice.percent(75)) {
      author.triples.any(match, dice.pick(match.nodes()));
    } else if (dice.percent(8)) {
      bind(match, new Type.Edge(List.of(dice.pick(RandomGraph.SCHEMA.edges()).name())));
    } else {
      bind(match, author.nodeType());
    }
    boolean block = left > 0 && dice.percent(25) && author.afford();
    for (left -= block ? 1 : 0; left > 0 && author.afford(); left--) {
      element(match);
      // What is left over goes into nested reads and blocks.
      left -= dice.between(0, 1);
    }
    if (dice.percent(55)) {
      author.conditions.restrict(match);
    }
    if (block) {
      match.require(author.conditions.block(match));
    }
  }

  /** A block with a small pattern, which may narrow a set around it. */
  Match block(Match around) {
    List<Variable> people =
        around.block().nodes().stream().filter(node -> node.type().equals(Author.PERSON)).toList();
    if (people.size() > 1 && dice.percent(40)) {
      Match tied = around.block();
      author.triples.bridge(tied, people.get(0), dice.pick(people.subList(1, people.size())));
      if (dice.percent(40)) {
        author.conditions.restrict(tied);
      }
      return tied;
    }
    List<Variable> sets =
        around.visible().stream()
            .filter(each -> each.type() instanceof Type.Node node && node.isSet())
            .toList();
    if (sets.isEmpty() || dice.percent(65)) {
      return filled(around.block());
    }
    Variable wide = dice.pick(sets);
    boolean byTriple = wide.type().equals(Author.THING) && dice.percent(30);
    Type.Node type = byTriple ? Author.PERSON : author.within((Type.Node) wide.type());
    Match block = around.block(wide, new Variable(wide.name(), type, false));
    block.add(wide + (byTriple ? " knows $_" : ": " + type));
    return filled(block);
  }

  /** Binds a new variable to every node, or every edge, of a type. */
  Variable bind(Match match, Type type) {
    Variable variable = author.variable(type);
    Object name = type instanceof Type.Edge edge ? edge.names().get(0) : type;
    if (type instanceof Type.Node && !type.equals(Author.THING) && dice.percent(6)) {
      String wide = dice.oneOf("%s: Thing", "from { match { %1$s: Thing } return { %1$s } }");
      match.add(wide.formatted(variable));
    }
    match.add(variable + ": " + name, variable);
    return variable;
  }

  /** A node of the match's own, which is bound if there is none. */
  Variable node(Match match, Type type) {
    List<Variable> known = match.own().stream().filter(each -> each.type().equals(type)).toList();
    return known.isEmpty() ? bind(match, type) : dice.pick(known);
  }

  /** Names a relation, and gives the name. */
  String let(Match match, String relation) {
    String name = "$" + author.name("r");
    match.add("let " + name + " = " + relation);
    return name;
  }

  private void element(Match match) {
    int kind = dice.between(0, 21);
    if (kind > 19) {
      author.functions.unnest(match);
    } else if (kind < 6 && !match.nodes().isEmpty()) {
      author.triples.any(match, dice.pick(match.nodes()));
    } else if (kind < 7) {
      bind(match, author.nodeType());
    } else if (kind < 10) {
      Match inner = block(match);
      List<Variable> added = inner.own().stream().map(each -> each.withOptional(true)).toList();
      match.add("optional " + inner.asBlock(), added);
    } else if (kind < 12) {
      Scalar type = author.samples.scalarType();
      String value =
          dice.percent(40)
              ? author.aggregates.block(type, match)
              : author.values.value(type, match, 1);
      Variable variable = author.variable(type);
      match.add("let " + variable + " = " + value, variable);
    } else {
      source(match);
    }
  }

  /** Adds a {@code from} of any kind. */
  private void source(Match match) {
    switch (dice.between(0, 17)) {
      case 0, 1, 2, 3, 4 -> author.reads.inline(match);
      case 5, 6 -> author.reads.union(match);
      case 7, 8 -> author.reads.call(match);
      case 9, 10, 11 -> new RecursionWriter(author, dice).call(match);
      case 12, 13, 14, 15 -> author.rankings.ranking(match);
      case 16 -> new CheapestWriter(author, dice).cheapest(match);
      default -> new AlgorithmWriter(author, dice).algorithm(match);
    }
  }
}
