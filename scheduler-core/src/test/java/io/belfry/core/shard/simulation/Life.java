package io.belfry.core.shard.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.v1.Skip;
import io.belfry.v1.SkipReason;
import io.belfry.wire.Millis;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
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
  private final List<Skip> skips = new ArrayList<>();
  Plan plan;
  boolean paused;
  long revision = 1;
  private long anchor;
  private long accountedFor;

  /** False once it was edited while the clock was back: what was due is then a matter of order. */
  private boolean exact = true;

  Life(String name, Plan plan, boolean paused, long now) {
    this.name = name;
    this.plan = plan;
    this.paused = paused;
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

  void fired(long due) {
    if (!fired.isEmpty()) {
      assertThat(due)
          .as("%s fires each time once, in order", name)
          .isGreaterThan(fired.get(fired.size() - 1));
    }
    fired.add(due);
  }

  void skipped(Skip skip) {
    skips.add(skip);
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
    for (Skip skip : skips) {
      var span =
          open.subMap(
              Millis.of(skip.getFirstDueTime()), true, Millis.of(skip.getLastDueTime()), true);
      assertThat(span).as("%s skipped %s", name, skip).hasSize((int) skip.getCount());
      boolean inPause = skip.getReason() == SkipReason.SKIP_REASON_PAUSED;
      assertThat(span.values())
          .as("%s skipped %s", name, skip)
          .doesNotContain(inPause ? Fate.FIRES : Fate.PAUSED);
      assertThat(inPause || (deleted && skip.getReason() == SkipReason.SKIP_REASON_DELETED))
          .isTrue();
      span.clear();
    }
    assertThat(open).as("due times of %s that neither fired nor were skipped", name).isEmpty();
    if (!deleted && plan.form() == Plan.Form.ONCE) {
      assertThat(fired).as("the one-shot %s", name).contains(plan.value());
    }
    return true;
  }
}
