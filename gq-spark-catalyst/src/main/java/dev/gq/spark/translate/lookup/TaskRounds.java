package dev.gq.spark.translate.lookup;

import dev.gq.fix.loop.Progress;
import dev.gq.physical.pipeline.Frame;
import dev.gq.physical.pipeline.Rounds;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.AccumulatorV2;
import org.jspecify.annotations.Nullable;

/** Carries the rounds of the recursions and searches of look-ups to those who watch them. */
final class TaskRounds extends AccumulatorV2<Frame, List<TaskRounds.Report>> {
  private static final long serialVersionUID = 1L;

  /** The rows that each round of one iteration changed in one task. */
  record Report(int task, Rounds.Label label, List<Long> sizes) implements Serializable {}

  private final List<Report> reports = new CopyOnWriteArrayList<>();
  private final transient Map<Rounds.Label, Progress> announced = new HashMap<>();

  /** Null until the reports may be shown, and in a task. */
  private transient @Nullable SparkSession watched;

  /** Shows what has been reported, and from now on what tasks report as they end. */
  synchronized void publish(SparkSession spark) {
    watched = spark;
    for (Report report : reports) {
      announced
          .computeIfAbsent(
              report.label, label -> Progress.announce(spark, label.operator(), label.name()))
          .add(report.task, report.sizes);
    }
    reports.clear();
  }

  @Override
  public void add(Frame done) {
    add(TaskContext.getPartitionId(), done);
  }

  void add(int task, Frame done) {
    List<Report> all = new ArrayList<>();
    done.allRounds().forEach((label, rounds) -> all.add(new Report(task, label, rounds.sizes())));
    reports.addAll(all);
  }

  @Override
  public synchronized void merge(AccumulatorV2<Frame, List<Report>> other) {
    reports.addAll(other.value());
    if (watched != null) {
      publish(watched);
    }
  }

  @Override
  public boolean isZero() {
    return reports.isEmpty();
  }

  @Override
  public TaskRounds copy() {
    TaskRounds copy = new TaskRounds();
    copy.reports.addAll(reports);
    return copy;
  }

  @Override
  public void reset() {
    reports.clear();
  }

  @Override
  public List<Report> value() {
    return reports;
  }
}
