package io.belfry.core.shard.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Sets;
import com.google.rpc.Code;
import io.belfry.core.shard.Commit;
import io.belfry.core.shard.Firing;
import io.belfry.internal.v1.Action;
import io.belfry.internal.v1.Command;
import io.belfry.internal.v1.Result;
import io.belfry.v1.Cause;
import io.belfry.v1.ChangeKind;
import io.belfry.v1.Event;
import io.belfry.v1.RunState;
import io.belfry.v1.Schedule;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Sees all that is committed, and holds it against the guarantees. */
final class Judge {
  private static final Set<RunState> FINAL =
      EnumSet.of(
          RunState.RUN_STATE_PUBLISHED,
          RunState.RUN_STATE_SUCCEEDED,
          RunState.RUN_STATE_FAILED,
          RunState.RUN_STATE_CANCELLED);

  /** A command as a client sends it, with the plan behind its expression if it has one. */
  record Ask(Command command, Plan plan) {}

  final Set<RunState> statesSeen = EnumSet.noneOf(RunState.class);
  private final Map<String, Life> living = new HashMap<>();
  private final Map<String, Life> byUid = new HashMap<>();
  private final List<Life> deleted = new ArrayList<>();
  private final Map<String, Result> carriedOut = new HashMap<>();
  private final Map<String, Integer> attempts = new HashMap<>();
  private final Set<String> triggers = new HashSet<>();
  private final Set<String> ended = new HashSet<>();
  private long latestNow;

  Set<String> names() {
    return living.keySet();
  }

  /** A transaction went through. It holds at most one command. */
  void committed(Commit commit, Ask ask, Result result, long now, Set<String> brokenTopics) {
    boolean clockIsBack = now < latestNow;
    latestNow = Math.max(latestNow, now);
    Map<String, Life> before = new HashMap<>(living);
    if (ask != null) {
      command(ask, result, now, clockIsBack);
    }
    commit.firings().forEach(firing -> firing(firing, now, brokenTopics));
    for (Event event : commit.events()) {
      if (event.hasSkip()) {
        before
            .getOrDefault(event.getSchedule(), living.get(event.getSchedule()))
            .skipped(event.getSkip());
      } else if (event.hasRun()) {
        run(event);
      }
    }
  }

  /** Returns how many schedules could be checked time by time. */
  long finish(long now) {
    assertThat(Sets.difference(Sets.union(attempts.keySet(), triggers), ended))
        .as("firings without an end")
        .isEmpty();
    living.values().forEach(life -> life.passTo(now, false));
    return living.values().stream().filter(life -> life.check(false)).count()
        + deleted.stream().filter(life -> life.check(true)).count();
  }

  private void command(Ask ask, Result result, long now, boolean clockIsBack) {
    Command command = ask.command();
    Result first = carriedOut.get(command.getRequestId());
    if (first != null) {
      assertThat(result.hasError()).as("a repeated request is refused: %s", result).isFalse();
      assertThat(result.getChange()).isEqualTo(first.getChange());
      assertThat(result.getTrigger()).isEqualTo(first.getTrigger());
      return;
    }
    Life life = living.get(command.getName());
    if (command.hasCreate() == (life != null)) {
      Code code = life == null ? Code.NOT_FOUND : Code.ALREADY_EXISTS;
      assertThat(result.getError().getCode()).as("%s", command).isEqualTo(code.getNumber());
      return;
    }
    if (result.hasError()) {
      assertThat(result.getError().getMessage()).contains("has passed that time already");
      return;
    }
    if (command.hasCreate()) {
      life = new Life(command.getName(), ask.plan(), command.getCreate().getPaused(), now);
      life.payloadByRevision.put(1L, command.getCreate().getPayload().toStringUtf8());
      living.put(life.name, life);
      byUid.put(result.getSchedule().getUid(), life);
    }
    if (command.getAction() != Action.ACTION_GET) {
      carriedOut.put(command.getRequestId(), result);
      life.passTo(now, clockIsBack);
      change(ask, result, life, now);
    }
    if (result.hasSchedule() && result.getChange() != ChangeKind.CHANGE_KIND_DELETED) {
      Schedule read = result.getSchedule();
      assertThat(read.getRevision()).isEqualTo(life.revision);
      assertThat(read.getPayload().toStringUtf8())
          .isEqualTo(life.payloadByRevision.get(life.revision));
      assertThat(read.getPaused()).isEqualTo(life.paused);
    }
  }

  private void change(Ask ask, Result result, Life life, long now) {
    Command command = ask.command();
    if (command.hasUpdate()) {
      life.payloadByRevision.put(
          ++life.revision, command.getUpdate().getSchedule().getPayload().toStringUtf8());
      life.replan(ask.plan() == null ? life.plan : ask.plan(), now);
    }
    switch (command.getAction()) {
      case ACTION_PAUSE -> life.paused = true;
      case ACTION_RESUME -> life.paused = false;
      case ACTION_DELETE -> deleted.add(living.remove(life.name));
      case ACTION_TRIGGER -> assertThat(triggers.add(result.getTrigger().getFiringId())).isTrue();
      default -> {}
    }
  }

  private void firing(Firing firing, long now, Set<String> brokenTopics) {
    var run = firing.run();
    Life life = byUid.get(firing.schedule().getUid());
    assertThat(brokenTopics).doesNotContain(firing.topic());
    assertThat(ended.contains(run.getId())).as("%s has ended", run).isFalse();
    assertThat(firing.schedule().getPayload().toStringUtf8())
        .as("a run keeps its revision")
        .isEqualTo(life.payloadByRevision.get(run.getRevision()));
    Integer previous = attempts.put(run.getId(), run.getAttempt());
    assertThat(firing.first()).as("%s is new", run).isEqualTo(previous == null);
    if (previous != null) {
      assertThat(run.getAttempt()).as("no attempt is published twice").isEqualTo(previous + 1);
      return;
    }
    assertThat(run.getDueMillis()).as("never early").isLessThanOrEqualTo(now);
    if (run.getCause() == Cause.CAUSE_SCHEDULED) {
      life.fired(run.getDueMillis());
    } else {
      assertThat(triggers.contains(run.getId())).as("%s was asked for", run).isTrue();
    }
  }

  private void run(Event event) {
    var run = event.getRun();
    statesSeen.add(run.getState());
    assertThat(ended.contains(run.getId()))
        .as("an event after the end of its run: %s", event)
        .isFalse();
    if (FINAL.contains(run.getState())) {
      ended.add(run.getId());
    }
    if (run.getState() == RunState.RUN_STATE_FAILED) {
      assertThat(run.getAttempt()).as("a run fails only when its attempts are spent").isEqualTo(5);
    }
  }
}
