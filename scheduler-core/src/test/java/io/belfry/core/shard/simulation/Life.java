package io.belfry.core.shard.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.v1.Cause;
import io.belfry.v1.MissedPolicy;
import io.belfry.v1.OverlapPolicy;
import io.belfry.v1.Policies;
import io.belfry.v1.Schedule;
import io.belfry.v1.Skip;
import io.belfry.v1.SkipReason;
import io.belfry.wire.Millis;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/** One schedule from its creation to its end: what users asked of it, and what it did. */
final class Life {
  private enum Fate {
    FIRES,
    PAUSED,
    /** A one-shot that fell in a pause: it fires later, unless it is replaced or deleted. */
    WAITS
  }

  final String name;
  final Map<Long, String> payloadByRevision = new HashMap<>();
  private final NavigableMap<Long, Fate> dueTimes = new TreeMap<>();
  private final List<Long> fired = new ArrayList<>();
  private final Map<Long, Skip> skips = new TreeMap<>();
  private final List<Long> backfilled = new ArrayList<>();
  private final List<Long> toBackfill = new ArrayList<>();
  final Policies policies;
  final Set<String> openRuns = new HashSet<>();
  boolean backfillsMayBeCut;
  Plan plan;
  boolean paused;
  long revision = 1;
  private long anchor;
  private long accountedFor;

  /** False once it was edited while the clock was back: what was due is then a matter of order. */
  private boolean exact = true;

  Life(String name, Schedule created, Plan plan, long now) {
    policies = created.getPolicies();
    payloadByRevision.put(1L, created.getPayload().toStringUtf8());
    this.name = name;
    this.plan = plan;
    paused = created.getPaused();
    anchor = now;
    accountedFor = now;
  }

  /** Notes the times up to a change. */
  void passTo(long now, boolean clockIsBack) {
    exact &= !clockIsBack;
    Fate fate = !paused ? Fate.FIRES : plan.form() == Plan.Form.ONCE ? Fate.WAITS : Fate.PAUSED;
    plan.times(anchor, accountedFor, now).forEach(time -> dueTimes.put(time, fate));
    accountedFor = now;
  }

  void replan(Plan next, long now) {
    if (!next.equals(plan)) {
      plan = next;
      anchor = now;
    }
  }

  void backfill(long from, long until) {
    toBackfill.addAll(
        plan.times(anchor, from - 1, until).stream().filter(time -> time >= from).toList());
  }

  void fired(Cause cause, long due) {
    if (cause == Cause.CAUSE_BACKFILL) {
      backfilled.add(due);
    }
    if (cause != Cause.CAUSE_SCHEDULED) {
      return;
    }
    if (!fired.isEmpty()) {
      assertThat(due)
          .as("%s fires each time once, in order", name)
          .isGreaterThan(fired.get(fired.size() - 1));
    }
    fired.add(due);
  }

  void skipped(Skip skip) {
    skips.put(Millis.of(skip.getFirstDueTime()), skip);
  }

  /** Every due time has ended as exactly one firing or one skip, for the right reason. */
  boolean check(boolean deleted) {
    if (!exact) {
      return false;
    }
    var open = new TreeMap<>(dueTimes);
    for (long due : fired) {
      assertThat(open.remove(due)).as("%s fired at %d", name, due).isIn(Fate.FIRES, Fate.WAITS);
    }
    for (Skip skip : skips.values()) {
      var span =
          open.subMap(
              Millis.of(skip.getFirstDueTime()), true, Millis.of(skip.getLastDueTime()), true);
      assertThat(span).as("%s skipped %s", name, skip).hasSize((int) skip.getCount());
      boolean inPause = skip.getReason() == SkipReason.SKIP_REASON_PAUSED;
      assertThat(span.values())
          .as("%s skipped %s", name, skip)
          .doesNotContain(inPause ? Fate.FIRES : Fate.PAUSED);
      assertThat(isAllowed(skip.getReason(), deleted)).as("%s with %s", skip, policies).isTrue();
      span.clear();
    }
    assertThat(open).as("due times of %s that neither fired nor were skipped", name).isEmpty();
    if (!deleted
        && plan.form() == Plan.Form.ONCE
        && policies.getMissed() != MissedPolicy.MISSED_POLICY_SKIP) {
      assertThat(fired).as("the one-shot %s", name).contains(plan.value());
    }
    if (!deleted && !backfillsMayBeCut) {
      assertThat(backfilled).as("the backfills of %s", name).isEqualTo(toBackfill);
    }
    return true;
  }

  private boolean isAllowed(SkipReason reason, boolean deleted) {
    return switch (reason) {
      case SKIP_REASON_PAUSED -> true;
      case SKIP_REASON_DELETED -> deleted;
      case SKIP_REASON_MISSED -> policies.getMissed() != MissedPolicy.MISSED_POLICY_ALL;
      case SKIP_REASON_OVERLAP -> policies.getOverlap() == OverlapPolicy.OVERLAP_POLICY_SKIP;
      case SKIP_REASON_BUFFER_FULL ->
          policies.getOverlap() == OverlapPolicy.OVERLAP_POLICY_BUFFER_ONE;
      default -> false;
    };
  }
}
