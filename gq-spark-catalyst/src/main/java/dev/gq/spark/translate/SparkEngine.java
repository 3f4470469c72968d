package dev.gq.spark.translate;

import dev.gq.compiler.analysis.FreeColumns;
import dev.gq.compiler.ir.Expr;
import dev.gq.compiler.plan.Engine;
import dev.gq.compiler.plan.cost.Statistics;
import dev.gq.compiler.plan.node.FilteredHop;
import dev.gq.compiler.plan.node.GraphRecursion;
import dev.gq.compiler.plan.node.ListUnion;
import dev.gq.compiler.plan.node.Lookups;
import dev.gq.physical.Settings;
import dev.gq.physical.adjacency.Capacity;
import dev.gq.physical.join.AdjacencyJoins;
import dev.gq.spark.translate.graph.GraphRecursions;
import dev.gq.spark.translate.lookup.LookupTranslator;
import dev.gq.spark.translate.rank.RankTranslator;
import dev.gq.spark.translate.relation.Context;

/** What Spark can run in this session, as the planner needs to know it. */
record SparkEngine(Context context, Statistics statistics) implements Engine {

  @Override
  public Lookups.Level lookups() {
    if (context.settings().lookups().equals("off")) {
      return Lookups.Level.NONE;
    }
    return searchesByLookups() ? Lookups.Level.RECURSIONS : Lookups.Level.GROUPS;
  }

  /** A chosen strategy is the runner's to honour, and so are checkpoints in quick succession. */
  @Override
  public boolean searchesByLookups() {
    Settings settings = context.settings();
    return settings.fixStrategy().equals("auto")
        && (settings.checkpointDir().isEmpty() || settings.checkpointInterval().toSeconds() > 0);
  }

  @Override
  public long lookupBytes() {
    return LookupTranslator.memory(context);
  }

  @Override
  public int slots() {
    return capacity().slots();
  }

  @Override
  public long mostLegs(long edges, long keys) {
    return AdjacencyJoins.mostLegs(edges, keys, capacity());
  }

  @Override
  public boolean findsSooner(Expr.MatchTerms match, double testedRows) {
    return RankTranslator.findsSooner(context, match, testedRows);
  }

  @Override
  public boolean canJoin(ListUnion union) {
    FilteredHop hop = union.hop();

    return !(union.kept().isEmpty() && FreeColumns.of(union).isEmpty())
        && AdjacencyJoins.canUnite(
            statistics.edges(hop.selector()),
            statistics.keyBound(hop.from()),
            statistics.keyBound(hop.to()),
            capacity());
  }

  @Override
  public boolean canRun(GraphRecursion recursion) {
    return !context.settings().fixStrategy().equals("general")
        && GraphRecursions.supports(context.tables(), recursion);
  }

  private Capacity capacity() {
    return Capacity.of(context.spark().sparkContext());
  }
}
