package io.belfry.core.shard.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.rpc.Code;
import io.belfry.core.shard.Commit;
import io.belfry.core.shard.Firing;
import io.belfry.internal.v1.Action;
import io.belfry.internal.v1.Command;
import io.belfry.internal.v1.Result;
import io.belfry.v1.Cause;
import io.belfry.v1.ChangeKind;
import io.belfry.v1.Event;
import io.belfry.v1.Schedule;
import io.belfry.v1.SkipReason;
import io.belfry.wire.Millis;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Sees all that is committed, and holds it against the guarantees. */
final class Judge {
  /** A command as a client sends it, with the plan behind its expression if it has one. */
  record Ask(Command command, Plan plan) {}

  final RunJudge runs = new RunJudge();
  final Set<SkipReason> reasonsSeen = EnumSet.noneOf(SkipReason.class);
  private final Map<String, Life> living = new TreeMap<>();
  private final Map<String, Life> latestByName = new HashMap<>();
  private final Map<String, Life> byUid = new HashMap<>();

  private final List<Life> deleted = new ArrayList<>();
  private final Map<String, Result> carriedOut = new HashMap<>();
  private long latestNow;

  List<String> names() {
    return List.copyOf(living.keySet());
  }

  /** A transaction went through. It holds at most one command. */
  void committed(Commit commit, Ask ask, Result result, long now, Set<String> brokenTopics) {
    boolean clockIsBack = now < latestNow;
    latestNow = Math.max(latestNow, now);
    if (ask != null && !ask.command().hasUpdateQueue()) {
      command(ask, result, now, clockIsBack);
    }
    commit.firings().forEach(firing -> firing(firing, now, brokenTopics));
    commit.history().events().forEach(event -> event(event, now, clockIsBack));
    commit.starts().forEach(runs::granted);
  }

  /** Returns how many schedules could be checked time by time. */
  long finish(long now) {
    runs.finish();
    living.values().forEach(life -> life.passTo(now, false));
    return living.values().stream().filter(life -> life.check(false)).count()
        + deleted.stream().filter(life -> life.check(true)).count();
  }

  private void command(Ask ask, Result result, long now, boolean clockIsBack) {
    Command command = ask.command();
    Result first = carriedOut.get(command.getRequestId());
    if (first != null) {
      assertThat(result.toBuilder().clearSchedule().build())
          .as("a repeated request gets the first answer")
          .isEqualTo(first.toBuilder().clearSchedule().build());
      return;
    }
    Life life = living.get(command.getName());
    if (command.hasCreate() == (life != null)) {
      Code code = life == null ? Code.NOT_FOUND : Code.ALREADY_EXISTS;
      assertThat(result.getError().getCode()).as("%s", command).isEqualTo(code.getNumber());
      return;
    }
    if (result.hasError()) {
      assertThat(result.getError().getMessage())
          .containsPattern("has passed that time|nothing to cancel|no dead letter|8 backfills");
      return;
    }
    if (command.hasCreate()) {
      life = new Life(command.getName(), command.getCreate(), ask.plan(), now);
      living.put(life.name, life);
      latestByName.put(life.name, life);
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
    } else if (command.hasBackfill()) {
      life.backfill(
          Millis.of(command.getBackfill().getStartTime()),
          Math.min(now, Millis.of(command.getBackfill().getEndTime())));
    } else if (command.hasCancel()) {
      life.backfillsMayBeCut = true;
    }
    switch (command.getAction()) {
      case ACTION_PAUSE -> life.paused = true;
      case ACTION_RESUME -> life.paused = false;
      case ACTION_DELETE -> deleted.add(living.remove(life.name));
      case ACTION_TRIGGER -> runs.expect(result.getTrigger().getFiringId());
      default -> {}
    }
  }

  private void firing(Firing firing, long now, Set<String> brokenTopics) {
    var run = firing.run();
    Life life = byUid.get(firing.schedule().getUid());

    assertThat(brokenTopics).doesNotContain(firing.topic());
    assertThat(firing.schedule().getPayload().toStringUtf8())
        .as("a run keeps its revision")
        .isEqualTo(life.payloadByRevision.get(run.getRevision()));
    if (firing.first()) {
      assertThat(run.getDueMillis()).as("never early").isLessThanOrEqualTo(now);
    }
    runs.published(firing);
  }

  private void event(Event event, long now, boolean clockIsBack) {
    Life life = latestByName.get(event.getSchedule());
    if (event.hasRun()) {
      if (runs.isNew(event.getRun())) {
        life.fired(event.getRun().getCause(), Millis.of(event.getRun().getDueTime()));
      }
      runs.event(event, life);
    } else if (event.hasSkip()) {
      reasonsSeen.add(event.getSkip().getReason());
      if (event.getSkip().getCause() == Cause.CAUSE_FOLLOW_UP) {
        runs.followedUp(event.getSchedule());
      } else {
        life.skipped(event.getSkip());
      }
    } else if (event.hasOverdue()) {
      assertThat(life.policies.hasSucceedBy()).isTrue();
      runs.overdue(event.getOverdue().getRunId());
    } else if (event.getChange().getActor().equals("belfry")) {
      assertThat(life.policies.getPauseAfterFailures()).isPositive();
      life.passTo(now, clockIsBack);
      life.paused = true;
    }
  }
}
