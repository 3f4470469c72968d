package dev.gq.it.differential;

import dev.gq.compiler.plan.cost.Statistics;
import dev.gq.compiler.schema.EdgeType;
import dev.gq.compiler.schema.EntityType;
import dev.gq.compiler.schema.Schema;
import dev.gq.physical.table.TableStatistics.Bounds;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.SplittableRandom;

/**
 * The statistics of a graph whose sizes follow from a seed. All that a plan's rows may rest on is
 * as it truly is: the empty tables, the keys and the parallel edges.
 */
record MadeUpSizes(Statistics truth, long seed) implements Statistics {
  @Override
  public Schema schema() {
    return truth.schema();
  }

  @Override
  public long rows(EntityType type) {
    int nodeBits = dice("all").nextInt(2, 17);
    int bits =
        type instanceof EdgeType
            ? nodeBits + dice(type.name()).nextInt(-1, 7)
            : nodeBits - dice(type.name()).nextInt(3) * nodeBits / 3;
    return truth.rows(type) == 0 ? 0 : 1L << bits;
  }

  @Override
  public long keyBound(EntityType type) {
    return truth.keyBound(type);
  }

  @Override
  public boolean mayHaveParallelEdges(EdgeType type) {
    return truth.mayHaveParallelEdges(type);
  }

  @Override
  public OptionalLong distinct(EntityType type, String property) {
    return OptionalLong.of(1 + (rows(type) >> dice(property).nextInt(8)));
  }

  @Override
  public OptionalLong nulls(EntityType type, String property) {
    return OptionalLong.empty();
  }

  @Override
  public Optional<Bounds> bounds(EntityType type, String property) {
    return Optional.empty();
  }

  @Override
  public OptionalDouble squaredDegrees(EdgeType type, boolean reversed) {
    return OptionalDouble.empty();
  }

  @Override
  public double width(EntityType type, Optional<String> property) {
    return truth.width(type, property);
  }

  @Override
  public boolean isPaged(EntityType type) {
    return truth.isPaged(type);
  }

  @Override
  public OptionalLong givenRows(String parameter) {
    return truth.givenRows(parameter);
  }

  private SplittableRandom dice(String question) {
    return new SplittableRandom(seed * 31 + question.hashCode());
  }
}
