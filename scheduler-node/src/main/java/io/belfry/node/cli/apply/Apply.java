package io.belfry.node.cli.apply;

import io.belfry.client.Belfry;
import io.belfry.client.BelfryException;
import io.belfry.node.cli.input.ApplyFile;
import io.belfry.node.cli.input.FollowUpGraph;
import io.belfry.v1.Schedule;
import io.grpc.Status;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One run of {@code apply} or {@code diff}. */
public final class Apply {
  /** How far a run goes. */
  public enum Mode {
    /** Shows the changes, and needs only the right to read. */
    DIFF,
    /** Shows the changes, and is refused whatever the real run would be. */
    DRY_RUN,
    APPLY
  }

  /** What was asked for. {@code set} is empty if none is named. */
  public record Options(Mode mode, String set, boolean prune, boolean takeOver) {
    /** The set that an item will be in, or null if it may not leave the one that it is in. */
    @Nullable String setAfter(String present) {
      if (set.isEmpty()) {
        return present;
      }
      return present.isEmpty() || present.equals(set) || takeOver ? set : null;
    }

    boolean prunes(String present) {
      return prune && present.equals(set);
    }
  }

  private final Belfry client;
  private final ApplyFile file;
  private final Options options;
  private final Report report;
  private final CalendarPlan calendars;
  private final QueuePlan queues;
  private final SchedulePlan schedules;

  public Apply(Belfry client, ApplyFile file, Options options, Report report) {
    this.client = client;
    this.file = file;
    this.options = options;
    this.report = report;
    calendars = new CalendarPlan(client, file, options, report);
    queues = new QueuePlan(client, file, options, report);
    schedules = new SchedulePlan(client, file, options, report);
  }

  public void run() {
    FollowUpGraph followUps = file.followUps();
    Set<String> missing = followUps.complete(this::stored);
    calendars.plan();
    queues.plan();
    schedules.plan(calendars.changed());
    calendars.planPruning(schedules::isPruned);
    for (String name : followUps.undeclared()) {
      if (missing.contains(name) || schedules.isPruned(name)) {
        report.warn("the follow-up " + name + " does not exist, and is skipped until it does");
      }
    }
    if (report.hasFailures()) {
      report.refuse();
      return;
    }
    if (options.mode() == Mode.APPLY) {
      change();
    }
    report.finish();
  }

  /** Calendars and limits come before the schedules that need them, and go after. */
  private void change() {
    try {
      calendars.write();
      queues.write();
      schedules.write();
      if (report.hasFailures()) {
        // What failed may be the replacement of what would go.
        report.failedPartway(options.prune());
        return;
      }
      schedules.prune();
      queues.prune();
      calendars.prune();
    } catch (BelfryException e) {
      report.stoppedPartway();
      throw e;
    }
  }

  private @Nullable Schedule stored(String name) {
    try {
      return client.get(name);
    } catch (BelfryException e) {
      if (e.code() != Status.Code.NOT_FOUND) {
        throw e;
      }
      return null;
    }
  }
}
