package dev.gq.physical.pipeline.recursion;

import dev.gq.physical.lookup.ReadAllowance;
import dev.gq.physical.pipeline.Cell;
import dev.gq.physical.pipeline.Frame;
import dev.gq.physical.pipeline.Rounds;
import dev.gq.physical.pipeline.Variable;
import dev.gq.physical.pipeline.Vector;
import dev.gq.physical.pipeline.batch.Filling;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a recursion, by semi-naive rounds. If its one head has copied keys, each of their
 * values is a recursion of its own, whose rows leave before the next begins.
 *
 * @param result all rows of one of the heads
 * @param seedBytes how much of round 0 is held at a time, where keys are copied
 */
public record Recursion(
    String name,
    List<Head> heads,
    Known.Rows result,
    Clock clock,
    Budget budget,
    Use use,
    long seedBytes)
    implements Filling {
  /**
   * How often known rows may get better values within a limited try. Rounds may improve each many
   * times over, where the runner takes the best values first.
   */
  private static final double MOST_IMPROVEMENTS = 5000;

  /** {@code round} changes whenever the heads' rows have, and {@code run} when they start anew. */
  public record Clock(Variable round, Variable run) implements Serializable {}

  /** {@code exhausted} is thrown if the round after {@code rounds} still changes the state. */
  public record Budget(long rounds, Failure exhausted) implements Serializable {}

  /** Makes an error for the user. */
  public interface Failure extends Serializable {
    RuntimeException create();
  }

  /** How often, and by whom, it is computed. */
  public enum Use {
    FOR_EACH_ROW,
    ONCE,
    /** Once, and a task would be no faster than the driver, whose steps are thus not limited. */
    ALONE,
    /** Once, with each task taking some values of the copied keys. */
    DEALT
  }

  @Override
  public List<Variable> columns() {
    return result.columns();
  }

  @Override
  public Filler create(Frame frame) {
    return result.head().fixpointIn(frame, () -> new Fixpoint(this, frame));
  }

  private record Step(Candidates candidates, HeadState reads, HeadState gives) {}

  private static final class Fixpoint extends Filler {
    private final Recursion recursion;
    private final Frame frame;
    private final @Nullable ReadAllowance allowance;
    private final Rounds frontiers;
    private final Cell version;
    private final Cell run;
    private final HeadState[] states;
    private final List<List<Candidates>> bases = new ArrayList<>();
    private final Step[] steps;
    private final @Nullable Seeds seeds;
    private final Filler result;
    private boolean hasRows;

    Fixpoint(Recursion recursion, Frame frame) {
      this.recursion = recursion;
      this.frame = frame;
      allowance = frame.allowance().orElse(null);
      frontiers = frame.rounds("fixpoint", recursion.name);
      version = frame.cell(recursion.clock.round);
      run = frame.cell(recursion.clock.run);
      List<Head> heads = recursion.heads;
      states = heads.stream().map(head -> new HeadState(head, frame)).toArray(HeadState[]::new);
      for (int head = 0; head < states.length; head++) {
        heads.get(head).known().keep(states[head], frame);
      }
      List<Step> all = new ArrayList<>();
      for (Head head : heads) {
        HeadState own = states[bases.size()];
        bases.add(head.bases().stream().map(arm -> Candidates.of(arm, head, frame)).toList());
        for (Head.Arm arm : head.steps()) {
          all.add(new Step(Candidates.of(arm, head, frame), states[arm.reads()], own));
        }
      }
      steps = all.toArray(Step[]::new);
      Head first = heads.get(0);
      seeds =
          first.keys().stream().anyMatch(Head.Key::isCopied)
              ? new Seeds(first, bases.get(0), states[0], recursion.seedBytes, frame)
              : null;
      result = recursion.result.create(frame);
    }

    @Override
    public void open() {
      hasRows = false;
      if (seeds != null) {
        boolean isDealt = recursion.use == Use.DEALT;
        seeds.open(isDealt ? frame.task() : 0, isDealt ? frame.tasks() : 1);
      } else if (recursion.use == Use.ALONE) {
        frame.withoutLimit(this::solveWhole);
      } else {
        solveWhole();
      }
    }

    @Override
    public boolean next() {
      while (!hasRows || !result.next()) {
        if (seeds == null || !solveNext(seeds)) {
          return false;
        }
      }
      return true;
    }

    @Override
    public int fill(Vector[] columns, int at) {
      int end = hasRows ? result.fill(columns, at) : at;
      while (end < Vector.SIZE && seeds != null && solveNext(seeds)) {
        end = result.fill(columns, end);
      }
      return end;
    }

    private void solveWhole() {
      clear();
      for (int head = 0; head < states.length; head++) {
        bases.get(head).forEach(states[head]::takeAll);
      }
      iterate();
    }

    private boolean solveNext(Seeds sections) {
      clear();
      if (!sections.next()) {
        return false;
      }
      states[0].takeAll(sections.section);
      iterate();
      if (recursion.use != Use.FOR_EACH_ROW) {
        frame.progress(sections.progress());
      }
      return true;
    }

    private void clear() {
      hasRows = false;
      version.bits++;
      run.bits++;
      for (HeadState state : states) {
        state.clear();
      }
    }

    /** Goes on from the candidates of round 0. */
    private void iterate() {
      if (allowance == null) {
        takeRounds();
      } else {
        allowance.during(this::takeRounds);
      }
      result.open();
      hasRows = true;
    }

    private void takeRounds() {
      for (long round = 0; ; round++) {
        version.bits++;
        long changed = 0;
        for (HeadState state : states) {
          changed += state.publish();
          frame.spendShare(state.improvedSize() / MOST_IMPROVEMENTS);
        }
        if (changed == 0) {
          break;
        } else if (round > recursion.budget.rounds) {
          throw recursion.budget.exhausted.create();
        }
        if (allowance != null) {
          allowance.expect(changed);
        }
        frontiers.add(round, changed);
        for (Step step : steps) {
          if (step.reads.newsSize() > 0) {
            step.gives.takeAll(step.candidates);
          }
        }
      }
    }
  }
}
