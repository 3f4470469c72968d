package dev.gq.physical.pipeline.batch;

import dev.gq.physical.pipeline.Frame;
import dev.gq.physical.pipeline.Pipe;
import dev.gq.physical.pipeline.Value;
import dev.gq.physical.pipeline.Variable;
import dev.gq.physical.pipeline.flow.Keep;
import dev.gq.physical.pipeline.flow.Nest;
import dev.gq.physical.pipeline.flow.Refresh;
import dev.gq.physical.pipeline.flow.Start;
import dev.gq.physical.pipeline.flow.Weigh;
import dev.gq.physical.pipeline.graph.Hop;
import dev.gq.physical.pipeline.graph.Scan;
import dev.gq.physical.pipeline.value.Blocks;
import dev.gq.physical.pipeline.value.Constant;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/** Makes the stages of those pipes that have them. */
public final class Stages {
  /** A stage, and how many rows each of its rows stands for. */
  public record Weighed(Stage rows, Column weights) {}

  private final Frame frame;

  /** Null for the one enclosing row that is in the frame's cells. */
  private final @Nullable Batch enclosing;

  private @Nullable Cutoff cutoff;

  /** The start of the chain, once that has turned out to be a scan. */
  private @Nullable ScanStage scanned;

  public Stages(Frame frame, @Nullable Batch enclosing) {
    this.frame = frame;
    this.enclosing = enclosing;
  }

  /**
   * The rows whose factors are not 0.
   *
   * @param onlyCounted whether nothing else reads the rows
   */
  public Optional<Weighed> weighed(Pipe pipe, List<Value> factors, boolean onlyCounted) {
    if (onlyCounted && factors.isEmpty()) {
      if (pipe instanceof Refresh refresh) {
        return weighed(refresh.input(), factors, true);
      } else if (pipe instanceof Hop hop && hop.binds()) {
        return weighed(hop.input(), List.of(new Blocks.Degree(hop.from(), hop.lists())), true);
      }
    }
    Pipe rows = pipe;
    Variable weight = null;
    for (Value factor : factors) {
      Variable product = new Variable(DataTypes.LongType);
      rows = new Weigh(rows, weight, factor, product);
      weight = product;
    }
    Value last = weight != null ? weight : new Constant(DataTypes.LongType, 1L);
    return of(rows).map(stage -> new Weighed(stage, stage.out.column(last)));
  }

  /** The pipe's rows, perhaps without some that the cutoff does not admit. */
  public static Optional<Stage> within(Cutoff cutoff, Pipe pipe, Frame frame) {
    Stages stages = new Stages(frame, null);
    stages.cutoff = cutoff;
    return stages.of(pipe);
  }

  public Optional<Stage> of(Pipe pipe) {
    if (pipe instanceof Start) {
      return Optional.of(start());
    } else if (pipe instanceof Hop hop) {
      return of(hop.input()).map(input -> new HopStage(input, hop));
    } else if (pipe instanceof Stage.Follower follower) {
      return of(follower.input()).flatMap(follower::after);
    } else if (pipe instanceof Keep keep) {
      return of(keep.input()).map(input -> keep(input, keep));
    } else if (pipe instanceof Weigh weigh) {
      return of(weigh.input()).map(input -> Filters.weigh(input, weigh));
    } else if (pipe instanceof Refresh refresh) {
      Optional<Stage> input = of(refresh.input());
      input.ifPresent(stage -> stage.out.kept.addAll(refresh.values()));
      return input;
    } else if (pipe instanceof Nest nest) {
      return of(nest.outer())
          .flatMap(
              outer ->
                  new Stages(frame, outer.out)
                      .of(nest.inner())
                      .map(inner -> Nests.of(outer, inner, nest.matched())));
    } else if (enclosing == null) {
      return pipe instanceof Scan scan ? Optional.of(scan(scan)) : Source.of(frame, pipe);
    }
    return pipe instanceof Stage.Factory factory
        ? factory.createFor(frame, enclosing)
        : Optional.empty();
  }

  private Stage scan(Scan scan) {
    ScanStage all = new ScanStage(frame, scan);
    scanned = all;
    return cutoff == null ? all : all.within(cutoff);
  }

  private Stage keep(Stage input, Keep keep) {
    if (scanned != null && !keep.negated()) {
      scanned.require(keep.test());
    }
    return Filters.keep(input, keep);
  }

  /** The enclosing rows, once. */
  public Stage start() {
    return new Stage(new Batch(frame, enclosing)) {
      private boolean isLeft;

      @Override
      public void open() {
        isLeft = true;
      }

      @Override
      public boolean next() {
        boolean found = isLeft && (enclosing == null ? out.fill(1) : out.fillLike(enclosing));
        isLeft = false;
        return found;
      }
    };
  }
}
