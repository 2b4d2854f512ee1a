package io.belfry.core.recurrence;

import io.belfry.internal.v1.Position;
import io.belfry.v1.Dialect;
import io.belfry.v1.GapPolicy;
import io.belfry.v1.RepeatPolicy;
import io.belfry.wire.Millis;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** A compiled expression. Immutable and free of any one schedule, so that many can share it. */
interface Form {
  Recurrence bind(Setting setting);

  /** A plain-English reading, without the zone. */
  String describe(Setting setting);

  /** Whether it covers all 24 hours, so that by default it follows elapsed time. */
  default boolean everyHour() {
    return false;
  }

  /** Whether it calls {@link Setting#localOrigin}. */
  default boolean usesLocalStart() {
    return false;
  }

  default boolean isOneShot() {
    return false;
  }

  /** Cron lines, slices and times of day. */
  record Fields(FieldMatch match, String dayWords) implements Form {
    @Override
    public Recurrence bind(Setting setting) {
      if (match.days() instanceof BusinessDays days) {
        var ours = new BusinessDays(days.places(), days.others(), setting.calendar());
        WallClock clock = setting.onWallClock(new FieldMatch(ours, match.times()), everyHour());
        return new BusinessDayClock(clock, ours, match.times().first());
      }
      return setting.onWallClock(match, everyHour());
    }

    @Override
    public String describe(Setting setting) {
      return words();
    }

    String words() {
      return English.timesOn(match.times(), dayWords);
    }

    @Override
    public boolean everyHour() {
      return match.times().everyHour();
    }
  }

  /** {@code hourly(5)}. */
  record HourlyTimetable(long hours) implements Form {
    @Override
    public Recurrence bind(Setting setting) {
      return fields(setting).bind(setting);
    }

    @Override
    public String describe(Setting setting) {
      return fields(setting).words();
    }

    private Fields fields(Setting setting) {
      var times = new TimesOfDay(hours, 1L << setting.localOrigin().getMinute(), 1);
      return new Fields(new FieldMatch(DayPattern.EVERY_DAY, times), "");
    }

    @Override
    public boolean everyHour() {
      return hours == TimesOfDay.ALL_HOURS;
    }

    @Override
    public boolean usesLocalStart() {
      return true;
    }
  }

  /** {@code every 30s}, and with a minute {@code every 2h starting :15}. */
  record Interval(Amount period, @Nullable Integer minute) implements Form {
    @Override
    public Recurrence bind(Setting setting) {
      if (minute == null) {
        return Recurrence.grid(setting.firstOfPeriod(period.millis()), period.millis());
      }
      var hourly =
          new FieldMatch(
              DayPattern.EVERY_DAY, new TimesOfDay(TimesOfDay.ALL_HOURS, 1L << minute, 1));
      var clock =
          new WallClock(
              hourly,
              setting.offsets(),
              GapPolicy.GAP_POLICY_SKIP,
              RepeatPolicy.REPEAT_POLICY_TWICE,
              true);
      return Recurrence.grid(clock.after(setting.firstOfPeriod(1) - 1), period.millis());
    }

    @Override
    public String describe(Setting setting) {
      return English.every(English.duration(period.millis()))
          + (minute == null ? "" : ", starting at minute " + minute);
    }
  }

  /**
   * {@code every 3 months}. Each time is counted from the start, so short months cause no drift.
   */
  record Months(int months) implements Form {
    @Override
    public Recurrence bind(Setting setting) {
      LocalDateTime origin = setting.localOrigin();
      int firstStep = setting.timing().hasStartTime() ? 0 : 1;
      LocalPattern pattern =
          local -> {
            var from = LocalDateTime.ofEpochSecond(local, 0, ZoneOffset.UTC);
            long step = Math.max(firstStep, ChronoUnit.MONTHS.between(origin, from) / months);
            while (origin.plusMonths(step * months).isBefore(from)) {
              step++;
            }
            return origin.plusMonths(step * months).toEpochSecond(ZoneOffset.UTC);
          };
      if (setting.timing().getDialect() != Dialect.DIALECT_FME) {
        return setting.onWallClock(pattern, false);
      }
      int offset = setting.timing().getDerived().getStartOffsetSeconds();
      return millis ->
          1000 * (pattern.firstFrom(Math.floorDiv(millis, 1000) + 1 + offset) - offset);
    }

    @Override
    public String describe(Setting setting) {
      String period =
          months % 12 == 0 ? English.count(months / 12, "year") : English.count(months, "month");
      return English.every(period) + " from " + English.dateTime(setting.localOrigin());
    }

    @Override
    public boolean usesLocalStart() {
      return true;
    }
  }

  /** {@code at(…)}. No clock change drops or doubles it, whatever the policies. */
  record At(long localMillis) implements Form {
    @Override
    public Recurrence bind(Setting setting) {
      Offsets offsets = setting.offsets();
      long instant =
          offsets.toInstant(
              localMillis, setting.timing().getRepeat() == RepeatPolicy.REPEAT_POLICY_LAST);
      return new Recurrence() {
        @Override
        public long after(long millis) {
          return instant > millis ? instant : NEVER;
        }

        @Override
        public long after(long millis, int offsetSeconds) {
          return NEVER;
        }

        @Override
        public Offsets localIn() {
          return offsets;
        }
      };
    }

    @Override
    public String describe(Setting setting) {
      return "once, at " + English.dateTime(localMillis);
    }

    @Override
    public boolean isOneShot() {
      return true;
    }
  }

  /** {@code never}: only triggers and follow-ups fire the schedule. */
  record Never() implements Form {
    @Override
    public Recurrence bind(Setting setting) {
      return Recurrence.once(Recurrence.NEVER);
    }

    @Override
    public String describe(Setting setting) {
      return "only when triggered";
    }
  }

  /** {@code in 20m}. */
  record In(long delay) implements Form {
    @Override
    public Recurrence bind(Setting setting) {
      return Recurrence.once(Millis.of(setting.timing().getAnchorTime()) + delay);
    }

    @Override
    public String describe(Setting setting) {
      return "once, " + English.duration(delay) + " after creation";
    }

    @Override
    public boolean isOneShot() {
      return true;
    }
  }

  /** {@code 30s after completion}. It has one time at most, which depends on the position. */
  record AfterCompletion(long delay) implements Form {
    @Override
    public Recurrence bind(Setting setting) {
      return from(setting, Position.getDefaultInstance());
    }

    Recurrence from(Setting setting, Position position) {
      if (position.getRunning()) {
        return Recurrence.once(Recurrence.NEVER);
      }
      long anchor = Millis.of(setting.timing().getAnchorTime());
      long next = setting.firstOfPeriod(delay);
      if (position.hasRunEndMillis()) {
        next = Math.max(position.getRunEndMillis() + delay, setting.origin());
      } else if (next < anchor) {
        next = anchor + delay;
      }
      boolean consumed = position.hasNominalMillis() && position.getNominalMillis() >= next;
      return Recurrence.once(consumed ? position.getNominalMillis() + delay : next);
    }

    @Override
    public String describe(Setting setting) {
      return English.duration(delay) + " after each run ends";
    }
  }
}
