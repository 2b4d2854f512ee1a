package io.belfry.node.cli.apply;

import com.google.common.collect.Iterables;
import io.belfry.client.Belfry;
import io.belfry.client.BelfryException;
import io.belfry.node.cli.input.ApplyFile;
import io.belfry.v1.ApplyOutcome;
import io.belfry.v1.ApplySchedulesRequest;
import io.belfry.v1.Calendar;
import io.belfry.v1.Schedule;
import io.belfry.v1.ScheduleResult;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;

/**
 * What an apply does to schedules. Their shards decide, in a dry run of all of them. Only those for
 * which there is something to store are then sent again.
 */
final class SchedulePlan {
  private record Write(int index, ApplyOutcome planned) {}

  private final Belfry client;
  private final ApplyFile file;
  private final Apply.Options options;
  private final Report report;
  private final List<Write> writes = new ArrayList<>();
  private final Set<String> pruned = new LinkedHashSet<>();

  SchedulePlan(Belfry client, ApplyFile file, Apply.Options options, Report report) {
    this.client = client;
    this.file = file;
    this.options = options;
    this.report = report;
  }

  /** {@code calendars} are those whose rules will be new by the time that schedules are applied. */
  void plan(List<Calendar> calendars) {
    List<Schedule> declared = file.schedules();
    send(
        "checked",
        dryRun().addAllCalendars(calendars),
        declared,
        declared.size(),
        (result, index) -> {
          if (failed(result)) {
            return;
          }
          if (result.getApplied().getWrites()) {
            writes.add(new Write(index, result.getApplied().getOutcome()));
          }
          for (String warning : result.getSchedule().getStatus().getWarningsList()) {
            report.warn(describe(result) + ": " + warning);
          }
          report.planned(result, () -> declared.get(index));
        });
    if (options.prune()) {
      planPruning();
    }
  }

  private void planPruning() {
    Progress progress = report.progress("listed", 0);
    for (String name : client.applies().namesIn(options.set())) {
      progress.step();
      if (!file.declares(name)) {
        pruned.add(name);
      }
    }
    sendPruned(
        "checked",
        dryRun(),
        (result, index) -> {
          if (!failed(result)) {
            report.planned(result, Schedule::getDefaultInstance);
          }
        });
  }

  boolean isPruned(String name) {
    return pruned.contains(name);
  }

  /**
   * Turning a chain of follow-ups around looks like a cycle until its other end has changed. The
   * files have none, so whatever is refused for one is sent again for as long as that helps.
   */
  void write() {
    List<Write> open = writes;
    var refusals = new ArrayList<ScheduleResult>();
    for (int before = Integer.MAX_VALUE; !open.isEmpty() && open.size() < before; ) {
      before = open.size();
      refusals.clear();
      open = write(open, refusals);
    }
    refusals.forEach(this::failed);
  }

  private List<Write> write(List<Write> round, List<ScheduleResult> refusals) {
    var again = new ArrayList<Write>();
    send(
        "applied",
        request(),
        Iterables.transform(round, write -> file.schedules().get(write.index())),
        round.size(),
        (result, index) -> {
          if (result.getStatus().getCode() != 0
              && BelfryException.of(result.getStatus()).field().equals("policies")) {
            again.add(round.get(index));
            refusals.add(result);
          } else if (!failed(result)) {
            // A request that was repeated finds its own work done.
            var applied = result.getApplied();
            done(result, applied.getWrites() ? applied.getOutcome() : round.get(index).planned());
          }
        });
    return again;
  }

  void prune() {
    sendPruned(
        "pruned",
        request(),
        (result, index) -> {
          if (!failed(result)) {
            done(result, ApplyOutcome.APPLY_OUTCOME_PRUNED);
          }
        });
  }

  private void done(ScheduleResult result, ApplyOutcome outcome) {
    report.done(Kind.SCHEDULE, result.getSchedule().getName(), outcome);
  }

  private void sendPruned(
      String verb, ApplySchedulesRequest.Builder request, ObjIntConsumer<ScheduleResult> results) {
    var named = Iterables.transform(pruned, name -> Schedule.newBuilder().setName(name).build());
    send(verb, request.setPrune(true), named, pruned.size(), results);
  }

  private void send(
      String verb,
      ApplySchedulesRequest.Builder request,
      Iterable<Schedule> schedules,
      int count,
      ObjIntConsumer<ScheduleResult> results) {
    Progress progress = report.progress(verb, count);
    Consumer<ScheduleResult> inOrder = result -> results.accept(result, progress.step());
    if (options.mode() == Apply.Mode.DIFF) {
      client.applies().preview(request.build(), schedules, inOrder);
    } else {
      client.applies().schedules(request.build(), schedules, inOrder);
    }
  }

  private ApplySchedulesRequest.Builder request() {
    return ApplySchedulesRequest.newBuilder()
        .setAppliedSet(options.set())
        .setTakeOver(options.takeOver());
  }

  private ApplySchedulesRequest.Builder dryRun() {
    return request().setValidateOnly(true).setDetailed(options.mode() != Apply.Mode.APPLY);
  }

  /** Reports it, if it did. */
  private boolean failed(ScheduleResult result) {
    boolean failed = result.getStatus().getCode() != 0;
    if (failed) {
      report.failed(Kind.SCHEDULE, describe(result), BelfryException.of(result.getStatus()));
    }
    return failed;
  }

  private String describe(ScheduleResult result) {
    String name = result.getSchedule().getName();
    return file.declares(name) ? file.lineOfSchedule(name) + ": " + name : name;
  }
}
