package io.belfry.core.recurrence;

import static io.belfry.core.recurrence.Recurrence.NEVER;

import io.belfry.v1.DerivedTiming;
import io.belfry.wire.Millis;
import java.time.LocalDateTime;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An RRULE with its RDATE and EXDATE lines.
 *
 * @param start its DTSTART; null to use the timing's start
 */
record RuleForm(Rule rule, @Nullable LocalDateTime start, List<Stamp> added, List<Stamp> removed)
    implements Form {
  private static final int MAX_COUNTING_STEPS = 400_000;

  @Override
  public Recurrence bind(Setting setting) {
    LocalDateTime origin = origin(setting);
    // Each search has its own count of steps, so that threads can share a timetable.
    WallClock clock =
        setting.onWallClock(local -> new RuleSearch(rule, origin).firstFrom(local), everyHour());
    DerivedTiming derived = setting.timing().getDerived();
    long last = rule.until() == null ? NEVER : rule.until().instant(setting);
    if (derived.hasLastTime()) {
      last = Millis.of(derived.getLastTime());
      last =
          clock.localIn() == null
              ? last
              : setting.offsets().sameLocalTime(last, derived.getLastOffsetSeconds());
    }
    return new Times(this, setting, clock, last);
  }

  /**
   * Refuses a rule without times, and notes where its COUNT runs out, which takes a walk from the
   * start that no firing should have to repeat.
   */
  void derive(Setting setting, DerivedTiming.Builder derived) {
    var search = new RuleSearch(rule, origin(setting));
    long first = search.firstFrom(Nominals.BEGINNING);
    if (first == NEVER && added.isEmpty()) {
      throw Expression.error(
          "can never fire: no time from the rule's start on matches all its parts");
    }
    if (first == NEVER || rule.count() == 0) {
      return;
    }
    WallClock clock = setting.onWallClock(search, everyHour());
    long last = setting.offsets().toInstant(1000 * first, false) - 1;
    for (int i = 0; i < rule.count(); i++) {
      last = clock.after(last);
      if (last > Timetable.LAST_MILLIS) {
        return;
      }
      if (search.steps() > MAX_COUNTING_STEPS) {
        throw Expression.error(
            "COUNT is too large for so sparse a rule; use UNTIL, or the timing's count");
      }
    }
    derived.setLastTime(Millis.toTimestamp(last)).setLastOffsetSeconds(setting.offsets().at(last));
  }

  @Override
  public String describe(Setting setting) {
    return rule.describe(origin(setting))
        + (added.isEmpty() ? "" : ", with " + English.count(added.size(), "date") + " added")
        + (removed.isEmpty()
            ? ""
            : ", with " + English.count(removed.size(), "date") + " left out");
  }

  @Override
  public boolean everyHour() {
    return rule.everyHour();
  }

  @Override
  public boolean usesLocalStart() {
    return start == null;
  }

  private LocalDateTime origin(Setting setting) {
    return start != null ? start : setting.localOrigin();
  }

  private record Times(RuleForm form, Setting setting, WallClock wallClock, long last)
      implements Recurrence {
    @Override
    public long after(long millis) {
      return withoutRemoved(merged(wallClock.after(millis), millis));
    }

    @Override
    public long after(long millis, int offsetSeconds) {
      return withoutRemoved(
          merged(
              wallClock.after(millis, offsetSeconds),
              setting.offsets().sameLocalTime(millis, offsetSeconds)));
    }

    @Override
    public @Nullable Offsets localIn() {
      return wallClock.localIn();
    }

    /** The earlier of the rule's time and the first added one after an instant. */
    private long merged(long ofRule, long after) {
      long best = ofRule <= last ? ofRule : NEVER;
      for (Stamp stamp : form.added) {
        Stamp timed =
            stamp.isDate()
                ? stamp.with(stamp.local().with(form.origin(setting).toLocalTime()))
                : stamp;
        long instant = timed.instant(setting);
        best = instant > after ? Math.min(best, instant) : best;
      }
      return best;
    }

    private long withoutRemoved(long candidate) {
      long time = candidate;
      for (long until = removedUntil(time); until != NEVER; until = removedUntil(time)) {
        time = merged(wallClock.after(until), until);
      }
      return time;
    }

    /** The last instant of an EXDATE that holds this time, or NEVER. A date holds its whole day. */
    private long removedUntil(long time) {
      for (Stamp stamp : form.removed) {
        long from = stamp.instant(setting);
        if (time >= from) {
          long to =
              stamp.isDate() ? stamp.with(stamp.local().plusDays(1)).instant(setting) - 1 : from;
          if (time <= to) {
            return to;
          }
        }
      }
      return NEVER;
    }
  }
}
