package io.belfry.core.shard.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Sets;
import io.belfry.core.shard.Firing;
import io.belfry.internal.v1.Stop;
import io.belfry.v1.Cause;
import io.belfry.v1.Event;
import io.belfry.v1.OverlapPolicy;
import io.belfry.v1.Policies;
import io.belfry.v1.Run;
import io.belfry.v1.RunState;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Follows every firing to its one end, and holds what happens on the way against the policies. */
final class RunJudge {
  static final String LIMITED_QUEUE = "limited";
  static final int CONCURRENCY = 2;

  private static final Set<RunState> FINAL =
      EnumSet.of(
          RunState.RUN_STATE_PUBLISHED,
          RunState.RUN_STATE_SUCCEEDED,
          RunState.RUN_STATE_FAILED,
          RunState.RUN_STATE_CANCELLED,
          RunState.RUN_STATE_REPLACED,
          RunState.RUN_STATE_UNKNOWN);

  final Set<RunState> statesSeen = EnumSet.noneOf(RunState.class);
  final Set<Cause> causesSeen = EnumSet.noneOf(Cause.class);
  int overdueSeen;
  private final Set<String> known = new HashSet<>();
  private final Set<String> ended = new HashSet<>();
  private final Set<String> overdue = new HashSet<>();
  private final Map<String, Integer> published = new HashMap<>();
  private final Set<String> granted = new HashSet<>();
  private final Map<String, Integer> begun = new HashMap<>();
  private final Set<String> onLimitedQueue = new HashSet<>();
  private final Set<String> usingThePermits = new HashSet<>();
  private final Multiset<String> followUpsOwed = HashMultiset.create();
  private final Multiset<String> followUpsMade = HashMultiset.create();

  /** A trigger was acknowledged. */
  void expect(String id) {
    known.add(id);
  }

  boolean isNew(Run run) {
    return !known.contains(run.getId());
  }

  void published(Firing firing) {
    var run = firing.run();
    assertThat(ended.contains(run.getId())).as("%s has ended", run).isFalse();
    Integer previous = published.put(run.getId(), run.getAttempt());
    assertThat(firing.first()).as("%s is not published twice", run).isEqualTo(previous == null);
    if (previous != null && !(run.getDeclines() > 0 && run.getAttempt() == previous)) {
      assertThat(run.getAttempt()).as("no attempt is published twice").isEqualTo(previous + 1);
    }
    if (firing.schedule().getHandler().getQueue().equals(LIMITED_QUEUE)) {
      onLimitedQueue.add(run.getId());
    }
  }

  void granted(Stop claim) {
    assertThat(granted.add(claim.getFiringId() + " " + claim.getAttempt()))
        .as("%s is granted once", claim)
        .isTrue();
  }

  void event(Event event, Life life) {
    Run run = event.getRun();
    String id = run.getId();
    statesSeen.add(run.getState());
    causesSeen.add(run.getCause());
    assertThat(ended.contains(id)).as("an event after the end of its run: %s", event).isFalse();
    if (known.add(id) && run.getCause() == Cause.CAUSE_FOLLOW_UP) {
      followedUp(event.getSchedule());
    }
    if (life.policies.getAtMostOnce()) {
      checkOnce(run);
    }
    checkLimit(run);
    if (FINAL.contains(run.getState())) {
      ended.add(id);
      life.openRuns.remove(id);
      end(run, life.policies);
    } else if (run.hasFireTime()) {
      life.openRuns.add(id);
      if (life.policies.getOverlap() != OverlapPolicy.OVERLAP_POLICY_ALLOW) {
        assertThat(life.openRuns).as("the open runs of %s", life.name).hasSize(1);
      }
    }
  }

  /** A follow-up became a firing or a skip. */
  void followedUp(String schedule) {
    followUpsMade.add(schedule);
  }

  void overdue(String runId) {
    overdueSeen++;
    assertThat(runId.isEmpty() || overdue.add(runId)).as("%s is overdue once", runId).isTrue();
  }

  void finish() {
    assertThat(Sets.difference(known, ended)).as("firings without an end").isEmpty();
    assertThat(followUpsMade).as("follow-ups").isEqualTo(followUpsOwed);
  }

  /**
   * Only a worker's word that it never began, which leaves the run WAITING, allows another start.
   */
  private void checkOnce(Run run) {
    assertThat(run.getState()).as("at most once").isNotEqualTo(RunState.RUN_STATE_RETRYING);
    if (run.getState() == RunState.RUN_STATE_WAITING) {
      begun.remove(run.getId());
    } else if (run.getState() == RunState.RUN_STATE_RUNNING) {
      begun.putIfAbsent(run.getId(), run.getAttempt());
      assertThat(run.getAttempt()).as("%s starts once", run).isEqualTo(begun.get(run.getId()));
    } else if (run.getState() == RunState.RUN_STATE_QUEUED) {
      assertThat(begun).as("runs that have begun").doesNotContainKey(run.getId());
    }
  }

  private void checkLimit(Run run) {
    boolean out =
        run.getState() == RunState.RUN_STATE_QUEUED || run.getState() == RunState.RUN_STATE_RUNNING;
    if (out && onLimitedQueue.contains(run.getId())) {
      usingThePermits.add(run.getId());
      assertThat(usingThePermits)
          .as("attempts on the limited queue")
          .hasSizeLessThanOrEqualTo(CONCURRENCY);
    } else {
      usingThePermits.remove(run.getId());
    }
  }

  private void end(Run run, Policies policies) {
    switch (run.getState()) {
      case RUN_STATE_SUCCEEDED -> followUpsOwed.addAll(policies.getOnSuccessList());
      case RUN_STATE_FAILED -> {
        followUpsOwed.addAll(policies.getOnFailureList());
        if (!run.getMessage().contains(SimulatedWorkers.PERMANENT)) {
          assertThat(run.getAttempt())
              .as("its attempts are spent")
              .isGreaterThanOrEqualTo(policies.getMaxAttempts());
        }
      }
      case RUN_STATE_UNKNOWN -> {
        followUpsOwed.addAll(policies.getOnFailureList());
        assertThat(policies.getAtMostOnce()).isTrue();
      }
      case RUN_STATE_REPLACED ->
          assertThat(policies.getOverlap()).isEqualTo(OverlapPolicy.OVERLAP_POLICY_REPLACE);
      default -> {}
    }
  }
}
