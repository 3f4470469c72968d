package dev.gq.it.generate;

import static dev.gq.it.generate.Author.CITY;
import static dev.gq.it.generate.Author.EITHER;
import static dev.gq.it.generate.Author.PERSON;
import static dev.gq.it.generate.Author.THING;

import dev.gq.compiler.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Writes triples: single hops, ranges, alternations and paths. */
final class TripleWriter {
  /** A selector, with the types that it joins and the edge types that it follows. */
  private record Route(Type.Node source, String selector, Type.Node target, Type.Edge edge) {
    Route(Type.Node source, String selector, Type.Node target, String edges) {
      this(source, selector, target, new Type.Edge(List.of(edges.split(" ", -1))));
    }

    /** Whether its direction depends on the types of both ends. */
    boolean needsTypedEnds() {
      return selector.equals("*") || !source.equals(target) || hasSet();
    }

    boolean hasSet() {
      return source.isSet() || target.isSet() || passesAnyType();
    }

    boolean canRange() {
      return source.equals(target) || (hasSet() && !selector.equals("*"));
    }

    /** The nodes of a path. */
    Type.Node through() {
      return passesAnyType() || target.equals(THING)
          ? THING
          : source.holds(target) ? source : target;
    }

    private boolean passesAnyType() {
      return edge.names().contains("Likes") || edge.names().contains("Backs");
    }
  }

  private static final List<Route> ROUTES =
      List.of(
          new Route(PERSON, "knows", PERSON, "Knows"),
          new Route(PERSON, "Knows", PERSON, "Knows"),
          new Route(PERSON, "follows", PERSON, "Follows"),
          new Route(PERSON, "<knows>", PERSON, "Knows"),
          new Route(PERSON, "<follows>", PERSON, "Follows"),
          new Route(PERSON, "(knows | follows)", PERSON, "Knows Follows"),
          new Route(PERSON, "<knows | follows>", PERSON, "Knows Follows"),
          new Route(PERSON, "*", PERSON, "Knows Follows Likes"),
          new Route(PERSON, "livesIn", CITY, "LivesIn"),
          new Route(PERSON, "(livesIn | hires)", CITY, "LivesIn Hires"),
          new Route(CITY, "hires", PERSON, "Hires"),
          new Route(CITY, "*", PERSON, "LivesIn Hires Likes Backs"),
          new Route(PERSON, "likes", PERSON, "Likes"),
          new Route(PERSON, "backs", CITY, "Backs"),
          new Route(PERSON, "likes", THING, "Likes"),
          new Route(THING, "<likes>", CITY, "Likes"),
          new Route(PERSON, "<backs | livesIn>", EITHER, "Backs LivesIn"),
          new Route(EITHER, "(backs | livesIn)", THING, "Backs LivesIn"),
          new Route(THING, "likes", THING, "Likes"),
          new Route(THING, "<likes>", THING, "Likes"),
          new Route(THING, "<backs>", THING, "Backs"),
          new Route(THING, "(knows | road | backs)", THING, "Knows Road Backs"),
          new Route(THING, "*", THING, "Knows Follows LivesIn Hires Road Likes Backs"),
          new Route(EITHER, "likes", EITHER, "Likes"),
          new Route(EITHER, "<livesIn>", EITHER, "LivesIn"),
          new Route(EITHER, "(livesIn | hires)", EITHER, "LivesIn Hires"),
          new Route(EITHER, "<knows | backs>", EITHER, "Knows Backs"),
          new Route(CITY, "road", CITY, "Road"),
          new Route(CITY, "<road>", CITY, "Road"));

  private final Author author;
  private final Dice dice;

  TripleWriter(Author author, Dice dice) {
    this.author = author;
    this.dice = dice;
  }

  /** Adds a triple of any kind at a node; its far end is mostly new. */
  void any(Match match, Variable near) {
    Route route =
        dice.pick(
            routes(each -> near.type().equals(each.source()) || near.type().equals(each.target())));
    boolean forward =
        near.type().equals(route.source())
            && (!near.type().equals(route.target()) || dice.percent(65));
    Type.Node farType = forward ? route.target() : route.source();
    List<Variable> known = match.nodes().stream().filter(n -> n.type().equals(farType)).toList();
    Variable far =
        !known.isEmpty() && dice.percent(known.size() > 1 ? 30 : 5)
            ? dice.pick(known)
            : author.variable(farType);
    if (route.canRange() && dice.percent(33)) {
      range(match, route, forward ? near : far, forward ? far : near);
    } else {
      hop(match, route, forward ? near : far, forward ? far : near, dice.percent(35));
    }
  }

  /** Adds one hop from a node to a new node of the same type, and gives that node. */
  Variable step(Match match, Variable near, boolean bindsEdge) {
    Route route = loop(near.type());
    Variable far = author.variable(near.type());
    boolean forward = dice.percent(70);
    hop(match, route, forward ? near : far, forward ? far : near, bindsEdge);
    return far;
  }

  /** Adds two to four hops in a row from a node. If {@code closed}, the last one returns to it. */
  void chain(Match match, Variable first, boolean closed) {
    Variable last = first;
    for (int hops = dice.percent(80) ? 2 : 3; hops > 0; hops--) {
      last = step(match, last, dice.percent(10));
    }
    if (closed) {
      boolean forward = dice.percent(50);
      hop(
          match,
          loop(first.type()),
          forward ? last : first,
          forward ? first : last,
          dice.percent(10));
    }
  }

  /** Adds two hops that lead from one node to another of its type. */
  void bridge(Match match, Variable first, Variable last) {
    Variable middle = step(match, first, dice.percent(10));
    boolean forward = dice.percent(50);
    hop(match, loop(last.type()), forward ? middle : last, forward ? last : middle, false);
  }

  private Route loop(Type type) {
    return dice.pick(routes(route -> route.source().equals(type) && route.target().equals(type)));
  }

  private void hop(Match match, Route route, Variable source, Variable target, boolean bindsEdge) {
    List<Variable> declared = declare(match, route, source, target);
    String edge = "";
    if (bindsEdge) {
      Variable variable = new Variable(author.name("e"), route.edge(), false);
      declared.add(variable);
      edge = variable + ":";
    }
    match.add(source + " " + edge + route.selector() + " " + target, declared);
  }

  private void range(Match match, Route route, Variable source, Variable target) {
    String via = dice.percent(25) ? " via " + via(match, route) : "";
    List<Variable> declared = declare(match, route, source, target);
    String mode = "";
    String path = "";
    String hops = dice.oneOf("{1,2}", "{1,2}", "{2,2}", "{1,3}", "{2,3}");
    if (dice.percent(50)) {
      mode = dice.oneOf("", "trail ", "walk ", "acyclic ", "shortest ", "shortest ");
      boolean shortest = mode.equals("shortest ");
      hops = shortest && dice.percent(50) ? dice.oneOf("{1,}", "{2,}") : hops;
      if (!shortest || dice.percent(80)) {
        Variable variable = author.variable(new Type.Path(route.through(), route.edge()));
        declared.add(variable);
        path = variable + ":";
      }
    }
    match.add(mode + source + " " + path + route.selector() + hops + " " + target + via, declared);
  }

  private String via(Match match, Route route) {
    Match inner = match.inlineRead();
    Variable member;
    if (dice.percent(60)) {
      member = author.patterns.bind(inner, route.source());
    } else {
      member = author.patterns.bind(inner, new Type.Edge(List.of(dice.pick(route.edge().names()))));
    }
    inner.require(author.conditions.simple(inner));
    return author.patterns.let(match, inner.returning(member.toString()));
  }

  /** Gives the new ends that are left for the triple to declare, having bound the others. */
  private List<Variable> declare(Match match, Route route, Variable source, Variable target) {
    List<Variable> declared = new ArrayList<>();
    for (Variable end : List.of(source, target)) {
      if (match.visible().contains(end)) {
        continue;
      }
      if (route.needsTypedEnds() || dice.percent(15)) {
        match.add(end + ": " + end.type(), end);
      } else {
        declared.add(end);
      }
    }
    return declared;
  }

  private static List<Route> routes(Predicate<Route> wanted) {
    return ROUTES.stream().filter(wanted).toList();
  }
}
