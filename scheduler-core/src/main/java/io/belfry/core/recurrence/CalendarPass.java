package io.belfry.core.recurrence;

import static io.belfry.core.recurrence.Recurrence.NEVER;

import io.belfry.core.calendar.BusinessCalendar;
import io.belfry.core.recurrence.Occurrence.Verdict;
import io.belfry.v1.DeniedPolicy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One search through nominal times under a calendar. Moving denied times changes their order, so
 * the earliest slot may belong to any of the next few days' times. Within a run (the part of one
 * day that the calendar treats alike) the order holds, so the search looks only at the head of
 * each.
 */
final class CalendarPass {
  private static final int MAX_MOVE_DAYS = 366;

  /** Bounds a search: the more parts a calendar's day has, the fewer days a time may move. */
  private static final int MAX_RUNS = 4032;

  /** Keeps a position small. Beyond it the oldest waiting time is skipped instead of moved. */
  private static final int MAX_RANGES = 1000;

  private static final long MINUTE = 60_000;
  private static final long DAY = 86_400_000;
  private static final int MINUTES_PER_DAY = 1440;

  private final BusinessCalendar calendar;
  private final Offsets offsets;
  private final DeniedPolicy policy;
  private final int direction;
  private final int maxMoveDays;
  private final long floor;
  private final long end;
  private final Runnable onLookUp;

  /** For each part of the day, the latest stretch of days found to deny it. */
  private final Map<Integer, DeniedDays> denied = new HashMap<>();

  private record DeniedDays(long first, long last) {}

  /** Nothing moves back to {@code floor} or before it, nor on beyond {@code end}. */
  CalendarPass(
      BusinessCalendar calendar,
      Offsets offsets,
      DeniedPolicy policy,
      long floor,
      long end,
      Runnable onLookUp) {
    this.onLookUp = onLookUp;
    this.maxMoveDays = Math.min(MAX_MOVE_DAYS, MAX_RUNS / calendar.partsOfDay());
    this.calendar = calendar;
    this.offsets = offsets;
    this.policy = policy;
    this.direction = direction(policy);
    this.floor = floor;
    this.end = end;
  }

  /** 1 if the policy moves denied times later, -1 if earlier, else 0. */
  static int direction(DeniedPolicy policy) {
    return switch (policy) {
      case DENIED_POLICY_NEXT -> 1;
      case DENIED_POLICY_PREVIOUS -> -1;
      default -> 0;
    };
  }

  static @Nullable String denial(BusinessCalendar calendar, Offsets offsets, long millis) {
    long local = offsets.toLocal(millis);
    return calendar.denial(Math.floorDiv(local, DAY), minuteOf(local));
  }

  /** Consumes the earliest slot, with every nominal time that merges into it. */
  Slot takeEarliest(Consumed consumed, long first) {
    Slot best = place(first);
    if (direction == 0 || consumed.ranges() >= MAX_RANGES) {
      consumed.addFirst(first);
      return best.time() == first ? best : new Slot(first, first, Verdict.DENIED, best.reason());
    }
    List<Long> merged = new ArrayList<>(List.of(first));
    long horizon = horizon(best.time());
    long nominal = consumed.pendingAfter(first);
    while (nominal <= horizon) {
      Slot slot = place(nominal);
      long seen = nominal;
      if (slot.time() < best.time()) {
        best = slot;
        merged.clear();
        merged.add(nominal);
        horizon = Math.min(horizon, horizon(best.time()));
      } else if (slot.time() == best.time() && slot.verdict() == best.verdict()) {
        best = best.time() == best.nominal() ? best : slot;
        merged.add(nominal);
      } else {
        seen = endOfRun(slot);
      }
      nominal = consumed.pendingAfter(seen);
    }
    merged.forEach(time -> consumed.addRange(time, time));
    return best;
  }

  /** Consumes every slot up to an instant, run by run. */
  void takeThrough(Consumed consumed, long until) {
    consumed.addThrough(direction > 0 ? until - (maxMoveDays + 2) * DAY : until);
    long horizon = horizon(until);
    long nominal = consumed.firstPending();
    while (direction != 0 && nominal <= horizon) {
      Slot slot = place(nominal);
      long last = endOfRun(slot);
      if (slot.time() <= until) {
        consumed.addRange(nominal, Math.min(last, nominal + (until - slot.time())));
      }
      nominal = consumed.pendingAfter(last);
    }
  }

  private Slot place(long nominal) {
    onLookUp.run();
    String denial = denial(calendar, offsets, nominal);
    if (denial == null) {
      return Slot.unchanged(nominal);
    }
    long moved = direction == 0 ? NEVER : moved(nominal);
    if (moved <= end && (direction > 0 || moved > floor)) {
      return new Slot(nominal, moved, Verdict.FIRE, denial);
    }
    return new Slot(
        nominal,
        nominal,
        policy == DeniedPolicy.DENIED_POLICY_FLAG ? Verdict.FLAG : Verdict.DENIED,
        denial);
  }

  private long moved(long nominal) {
    long local = offsets.toLocal(nominal);
    long day = Math.floorDiv(local, DAY);
    long target = nearestPermitted(day, minuteOf(local), direction);
    return target == NEVER ? NEVER : offsets.toInstant(local + (target - day) * DAY, false);
  }

  /** The nearest other day in one direction that permits this minute, or NEVER. */
  private long nearestPermitted(long from, int minute, int step) {
    if (!calendar.mayPermit(minute)) {
      return NEVER;
    }
    int part = step * calendar.sameUntil(minute);
    DeniedDays known = denied.get(part);
    long day = from + step;
    while (Math.abs(day - from) <= maxMoveDays) {
      onLookUp.run();
      if (known != null && day >= known.first && day <= known.last) {
        day = (step > 0 ? known.last : known.first) + step;
      } else if (calendar.denial(day, minute) != null) {
        day += step;
      } else {
        break;
      }
    }
    denied.put(
        part, step > 0 ? new DeniedDays(from + 1, day - 1) : new DeniedDays(day + 1, from - 1));
    return Math.abs(day - from) <= maxMoveDays ? day : NEVER;
  }

  /** No nominal time beyond this has its slot at or before {@code time}. */
  private long horizon(long time) {
    if (direction >= 0) {
      return time;
    }
    long today = Math.floorDiv(offsets.toLocal(time), DAY);
    long reach = today + 1;
    for (int minute = 0; minute < MINUTES_PER_DAY; minute = calendar.sameUntil(minute)) {
      if (calendar.mayPermit(minute)) {
        reach =
            Math.max(reach, Math.min(nearestPermitted(today, minute, 1), today + maxMoveDays + 1));
      }
    }
    return offsets.toInstant(reach * DAY, true);
  }

  /** The last instant that is sure to be placed like this slot's nominal time. */
  long endOfRun(Slot slot) {
    long nominal = slot.nominal();
    long local = offsets.toLocal(nominal);
    long length = calendar.sameUntil(minuteOf(local)) * MINUTE - Math.floorMod(local, DAY);
    length = Math.min(length, untilClockChange(nominal));
    long moved = slot.reason().isEmpty() || direction == 0 ? NEVER : moved(nominal);
    if (moved != NEVER) {
      length = Math.min(length, untilClockChange(moved));
      long bound = direction > 0 ? end : floor;
      if (moved <= bound) {
        length = Math.min(length, bound - moved + 1);
      }
    }
    return nominal + length - 1;
  }

  private long untilClockChange(long millis) {
    return 1000 * offsets.stretchAt(Math.floorDiv(millis, 1000)).end() - millis;
  }

  private static int minuteOf(long localMillis) {
    return (int) (Math.floorMod(localMillis, DAY) / MINUTE);
  }
}
