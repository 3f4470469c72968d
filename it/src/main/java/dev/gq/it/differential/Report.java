package dev.gq.it.differential;

import static java.util.stream.Collectors.joining;

import java.util.Comparator;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** What a run over a range of seeds found. */
public final class Report {
  /** How a read ended. */
  public enum Verdict {
    SAME_ROWS,
    BOTH_EMPTY,
    SAME_ERROR,
    /** The interpreter failed on a value that the engine did not need. */
    ERROR_NOT_NEEDED,
    FAULT
  }

  private final SortedMap<Verdict, Integer> verdicts = new TreeMap<>();
  private final SortedMap<String, Integer> operators = new TreeMap<>();
  private final SortedMap<String, Integer> planned = new TreeMap<>();
  private final SortedMap<Long, String> faults = new TreeMap<>();

  /** The seeds on which the engine and the interpreter differ. */
  public Set<Long> faults() {
    return faults.keySet();
  }

  public int count(Verdict verdict) {
    return verdicts.getOrDefault(verdict, 0);
  }

  void ran(String operator) {
    planned.merge(operator, 1, Integer::sum);
  }

  void agree(Trial trial, Verdict verdict) {
    verdicts.merge(verdict, 1, Integer::sum);
    Coverage.of(trial.query().plan()).forEach(name -> operators.merge(name, 1, Integer::sum));
  }

  void fault(long seed, String reproducer) {
    verdicts.merge(Verdict.FAULT, 1, Integer::sum);
    faults.put(seed, reproducer);
  }

  /** The shortest reproducers come first, which spares most shrinking. */
  @Override
  public String toString() {
    return faults.values().stream()
            .sorted(Comparator.comparingInt(String::length))
            .map(fault -> fault + "\n")
            .collect(joining())
        + ("Agreeing reads that use each operator: "
            + operators
            + "\nRuns with each forced operator: "
            + planned
            + "\nVerdicts: "
            + verdicts);
  }
}
