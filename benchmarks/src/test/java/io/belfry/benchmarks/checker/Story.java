package io.belfry.benchmarks.checker;

import static com.google.protobuf.util.Timestamps.fromMillis;

import io.belfry.benchmarks.evidence.Dossier;
import io.belfry.benchmarks.evidence.Evidence;
import io.belfry.benchmarks.evidence.Fault;
import io.belfry.benchmarks.evidence.Firing;
import io.belfry.benchmarks.evidence.HandlerCall;
import io.belfry.benchmarks.evidence.Plan;
import io.belfry.benchmarks.evidence.Reading;
import io.belfry.benchmarks.evidence.Request;
import io.belfry.benchmarks.evidence.Request.Action;
import io.belfry.benchmarks.evidence.Request.Outcome;
import io.belfry.benchmarks.evidence.Times;
import io.belfry.v1.Change;
import io.belfry.v1.ChangeKind;
import io.belfry.v1.Event;
import io.belfry.v1.Run;
import io.belfry.v1.RunState;
import io.belfry.v1.Skip;
import io.belfry.v1.SkipReason;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** The evidence on one schedule, which is created at 500 ms to fire on each second. */
final class Story {
  private static final String NAME = "default/job";

  final Dossier dossier = new Dossier(NAME);
  final List<Fault> faults = new ArrayList<>();
  private Plan plan;
  private long ids;
  private long revision;
  private String payload = "";

  Story(Plan.Style style) {
    this(style, Times.every(1000, 0));
  }

  Story(Plan.Style style, Times times) {
    plan = new Plan(style, "target", times);
    change(Action.CREATE, 500);
  }

  Set<Breach> breachesBy(long cutoff) {
    return Checker.check(new Evidence(List.of(dossier), faults, cutoff)).breaches();
  }

  /** Acknowledged, and in history. */
  Story change(Action action, long time) {
    return made(ask(action, time, Outcome.ACKNOWLEDGED), time);
  }

  Story retime(Times times, long time) {
    plan = plan.with(times);
    return change(Action.RETIME, time);
  }

  /** In the journal alone. */
  Request ask(Action action, long time, Outcome outcome) {
    var request = new Request(++ids, NAME, action, plan, outcome, time - 10, time + 10, "");
    dossier.requests().put(request.id(), request);
    return request;
  }

  /** In history alone. */
  Story made(Request request, long time) {
    ChangeKind kind =
        switch (request.action()) {
          case CREATE -> ChangeKind.CHANGE_KIND_CREATED;
          case EDIT, RETIME -> ChangeKind.CHANGE_KIND_UPDATED;
          case PAUSE -> ChangeKind.CHANGE_KIND_PAUSED;
          case RESUME -> ChangeKind.CHANGE_KIND_RESUMED;
          case DELETE -> ChangeKind.CHANGE_KIND_DELETED;
        };
    if (kind == ChangeKind.CHANGE_KIND_CREATED || kind == ChangeKind.CHANGE_KIND_UPDATED) {
      revision = kind == ChangeKind.CHANGE_KIND_CREATED ? 1 : revision + 1;
      payload = request.tag();
    }
    var change = Change.newBuilder().setKind(kind).setActor(request.tag() + " at 127.0.0.1");
    return add(Event.newBuilder().setChange(change), time);
  }

  Story read(long revision, boolean paused, String payload) {
    var state = new Reading.State(revision, paused, payload);
    dossier.readings().add(new Reading(++ids, NAME, "node-1", state));
    return this;
  }

  /** In history and in the topic. */
  Story fire(long... times) {
    for (long due : times) {
      event(due, RunState.RUN_STATE_PUBLISHED, 0).record(due, 0, due + 5);
    }
    return this;
  }

  /** An attempt that is queued, begun by a worker, and ends so. */
  Story attempt(long due, int attempt, RunState end) {
    event(due, RunState.RUN_STATE_QUEUED, attempt).record(due, attempt, due + 5);
    call(due, attempt, false);
    if (end == RunState.RUN_STATE_SUCCEEDED) {
      call(due, attempt, true);
    }
    return event(due, end, attempt);
  }

  Story event(long due, RunState state, int attempt) {
    return event("id-" + due, due, due, state, attempt);
  }

  Story event(String id, long due, long fired, RunState state, int attempt) {
    var run =
        Run.newBuilder()
            .setId(id)
            .setState(state)
            .setRevision(revision)
            .setAttempt(attempt)
            .setDueTime(fromMillis(due))
            .setFireTime(fromMillis(fired));
    return add(Event.newBuilder().setRun(run), fired);
  }

  Story record(long due, int attempt, long written) {
    return record(new Firing(NAME, "id-" + due, due, revision, attempt, payload, written, written));
  }

  Story record(Firing firing) {
    dossier.firings().add(firing);
    return this;
  }

  Story call(long due, int attempt, boolean succeeded) {
    dossier.calls().add(new HandlerCall(NAME, "id-" + due, due, attempt, succeeded));
    return this;
  }

  Story skip(SkipReason reason, long first, long last, long count, long time) {
    var skip =
        Skip.newBuilder()
            .setReason(reason)
            .setFirstDueTime(fromMillis(first))
            .setLastDueTime(fromMillis(last))
            .setCount(count);
    return add(Event.newBuilder().setSkip(skip), time);
  }

  Story clockOutBy(long error) {
    faults.add(new Fault("clock", "", 0, 10_000, error, null));
    return this;
  }

  private Story add(Event.Builder event, long time) {
    dossier.events().add(event.setSchedule(NAME).setTime(fromMillis(time)).build());
    return this;
  }
}
