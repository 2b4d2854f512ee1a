package io.belfry.core.recurrence;

import static io.belfry.core.recurrence.Nominals.BEGINNING;
import static io.belfry.core.recurrence.Recurrence.NEVER;

import com.google.common.hash.Hashing;
import io.belfry.core.calendar.BusinessCalendar;
import io.belfry.core.recurrence.Occurrence.Verdict;
import io.belfry.internal.v1.Position;
import io.belfry.v1.Timing;
import io.belfry.wire.Millis;
import java.time.Instant;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * The due times of one schedule. Immutable and cheap to make. Its times strictly increase, and a
 * {@link Position} stays valid under any edit that keeps the timing's anchor.
 */
public final class Timetable {
  /** Leaves a day's room, so that every local time has a four-digit year. */
  static final long LAST_MILLIS = Instant.parse("9999-12-31T00:00:00Z").toEpochMilli();

  private static final int MAX_COUNTED = 1000;
  private static final int MAX_COUNTED_WITH_MOVES = 50;

  private final Timing timing;
  private final String name;
  private final Form form;
  private final Setting setting;
  private final Nominals nominals;
  private final long earliest;
  private final long jitter;
  private final Runnable onLookUp;

  Timetable(Setting setting, String name) {
    this(setting, name, NEVER, () -> {});
  }

  /** With a {@code from}, it starts there and not at the anchor. */
  private Timetable(Setting setting, String name, long from, Runnable onLookUp) {
    this.onLookUp = onLookUp;
    this.setting = setting;
    this.name = name;
    timing = setting.timing();
    Expression expression = Expressions.parse(timing.getExpression(), timing.getDialect());
    form = expression.form();
    jitter = Millis.of(timing.getJitter());
    long anchor = Millis.of(timing.getAnchorTime());
    long beforeStart = timing.hasStartTime() ? setting.origin() - 1 : BEGINNING;
    boolean immediately = from == NEVER && (timing.getImmediately() || expression.immediately());
    if (from != NEVER) {
      beforeStart = Math.max(beforeStart, from - 1);
    }
    boolean fromStart = from != NEVER || (beforeStart == anchor - 1 && !immediately);
    earliest = fromStart ? beforeStart : Math.max(anchor, beforeStart);
    long end =
        timing.hasEndTime() ? Math.min(Millis.of(timing.getEndTime()), LAST_MILLIS) : LAST_MILLIS;
    nominals =
        new Nominals(
            form.bind(setting),
            form.isOneShot() ? beforeStart : earliest,
            end,
            immediately ? anchor : NEVER);
  }

  /** The timetable of a timing from {@link Timings#resolve}. The name seeds its jitter. */
  public static Timetable of(
      Timing resolved, String scheduleFullName, @Nullable BusinessCalendar calendar) {
    return new Timetable(
        new Setting(resolved, Zones.offsets(resolved.getZone()), calendar), scheduleFullName);
  }

  /**
   * The position at the anchor. Nothing fires at or before a nominal time that was consumed under
   * the schedule's earlier timing, and {@code count} starts afresh.
   */
  public Position begin(@Nullable Position consumed) {
    if (consumed == null) {
      return Position.getDefaultInstance();
    }
    Position.Builder position = Position.newBuilder();
    if (consumed.getAheadCount() > 0) {
      position.setNominalMillis(consumed.getAhead(consumed.getAheadCount() - 1).getLastMillis());
    } else if (consumed.hasNominalMillis()) {
      position.setNominalMillis(consumed.getNominalMillis());
    }
    if (consumed.hasDueMillis()) {
      position.setDueMillis(consumed.getDueMillis());
    }
    return position.build();
  }

  /** The next time, or null if there is none; for a fixed delay, none until a run ends. */
  public @Nullable Occurrence next(Position position) {
    return isSpent(position) ? null : next(position, 1);
  }

  /** The next time that is not denied, if it is due by {@code untilMillis}. */
  public @Nullable Occurrence nextFiring(Position position, long untilMillis) {
    Occurrence next = next(position);
    while (next != null && next.dueMillis() <= untilMillis && next.verdict() == Verdict.DENIED) {
      next = next(skipAlike(next));
    }
    return next != null && next.dueMillis() <= untilMillis ? next : null;
  }

  /** The due time of the last firing by {@code untilMillis}; {@code first} is one. */
  public long lastFiringBy(Occurrence first, long untilMillis) {
    // Only the last will fire, so the first does not count.
    Position position = first.after().toBuilder().setFired(first.after().getFired() - 1).build();
    if (nextFiring(position, untilMillis) == null) {
      return first.dueMillis();
    }
    // Looks back from the end in growing windows, as the calendar may deny the latest times.
    long end = untilMillis;
    for (long back = 1000; ; back *= 2) {
      long start = Math.max(first.dueMillis(), untilMillis - back);
      long last = BEGINNING;
      Position near = start == first.dueMillis() ? position : leap(position, start);
      for (var next = nextFiring(near, end);
          next != null;
          next = nextFiring(next.after().toBuilder().setFired(position.getFired()).build(), end)) {
        last = next.dueMillis();
      }
      if (last != BEGINNING || start == first.dueMillis()) {
        return Math.max(last, first.dueMillis());
      }
      end = start;
    }
  }

  /**
   * The same times from this instant on, also before the anchor and beyond {@code count}. Months
   * and RRULEs have none before their start or, without one, their creation. Walk it from an empty
   * position.
   */
  public Timetable from(long fromMillis) {
    var uncounted =
        new Setting(timing.toBuilder().clearCount().build(), setting.offsets(), setting.calendar());
    return new Timetable(uncounted, name, fromMillis, onLookUp);
  }

  private @Nullable Occurrence next(Position position, int countedAs) {
    var consumed = new Consumed(nominalsAt(position), position);
    Slot slot = take(consumed, position);
    if (slot == null) {
      return null;
    }
    boolean fires = slot.verdict() != Verdict.DENIED;
    Position.Builder after =
        Position.newBuilder().setFired(position.getFired() + (fires ? countedAs : 0));
    consumed.writeTo(after);
    if (isFixedDelay()) {
      after.setRunning(true);
    }
    if (CalendarPass.direction(timing.getOnDenied()) < 0) {
      after.setLocalSlotMillis(setting.offsets().toLocal(slot.time()));
    }
    long due = slot.time();
    if (jitter > 0 && fires && slot.nominal() != nominals.extra()) {
      due += delay(due, after.setDueMillis(due).build());
    }
    if (position.hasDueMillis()) {
      due = Math.max(due, position.getDueMillis() + 1);
    }
    boolean hasPrevious =
        position.hasNominalMillis() && position.getNominalMillis() < slot.nominal();
    OptionalLong previous =
        hasPrevious ? OptionalLong.of(position.getNominalMillis()) : OptionalLong.empty();
    return new Occurrence(
        slot.nominal(),
        due,
        previous,
        slot.verdict(),
        slot.reason(),
        after.setDueMillis(due).build());
  }

  private @Nullable Slot take(Consumed consumed, Position position) {
    long first = consumed.firstPending();
    if (first == NEVER) {
      return null;
    }
    CalendarPass pass = calendarPass(position);
    if (pass != null) {
      return pass.takeEarliest(consumed, first);
    }
    consumed.addFirst(first);
    return Slot.unchanged(first);
  }

  /** Jitter stops short of the following slot, the end, and times that the calendar denies. */
  private long delay(long time, Position after) {
    Slot following = take(new Consumed(nominalsAt(after), after), after);
    long window =
        Math.min(
            jitter,
            Math.min(following == null ? NEVER : following.time(), nominals.end() + 1) - time);
    if (window <= 1) {
      return 0;
    }
    long hash =
        Hashing.murmur3_128().newHasher().putUnencodedChars(name).putLong(time).hash().asLong();
    long delay = Math.floorMod(hash, window);
    while (delay > 0 && isDenied(time + delay) && !isDenied(time)) {
      delay /= 2;
    }
    return delay;
  }

  /**
   * Consumes everything due at or before {@code untilMillis} without counting it against {@code
   * count}. Takes bounded time however many there are.
   */
  public Span passThrough(Position position, long untilMillis) {
    int maxCounted =
        CalendarPass.direction(timing.getOnDenied()) == 0 ? MAX_COUNTED : MAX_COUNTED_WITH_MOVES;
    long until = Math.min(untilMillis, LAST_MILLIS);
    Position reached = position;
    long first = 0;
    long count = 0;
    boolean more = false;
    Occurrence next = isSpent(position) ? null : next(position, 0);
    while (next != null && next.dueMillis() <= until) {
      first = count == 0 ? next.dueMillis() : first;
      reached = next.after();
      if (++count == maxCounted) {
        Position near = leap(reached, until);
        more = !near.equals(reached);
        reached = near;
      }
      next = next(reached, 0);
    }
    return new Span(first, more ? untilMillis : reached.getDueMillis(), count, more, reached);
  }

  /** Bisects for the position just before the last time that is due by {@code until}. */
  private Position leap(Position from, long until) {
    Position near = from;
    long low = from.getDueMillis();
    long high = until;
    // The last time is usually close to the end, so the first tries are too.
    long back = 1000;
    while (high - low > 1) {
      long middle = Math.max(high - back, low + (high - low) / 2);
      Position tried = skipSlots(near, middle);
      Occurrence next = next(tried, 0);
      if (next != null && next.dueMillis() <= until) {
        Occurrence second = next(next.after(), 0);
        if (second == null || second.dueMillis() > until) {
          return tried;
        }
        near = tried;
        low = middle;
      } else {
        high = middle;
        back = Math.min(8 * back, high - low);
      }
    }
    return near;
  }

  /** The position after a denied time and those that follow it under the same ruling. */
  Position skipAlike(Occurrence denied) {
    Position after = denied.after();
    CalendarPass pass = calendarPass(after);
    if (pass == null || isFixedDelay()) {
      return after;
    }
    long nominal = denied.nominalMillis();
    return skipSlots(
        after, pass.endOfRun(new Slot(nominal, nominal, Verdict.DENIED, denied.reason())));
  }

  private Position skipSlots(Position from, long until) {
    var consumed = new Consumed(nominals, from);
    CalendarPass pass = calendarPass(from);
    if (pass == null) {
      consumed.addThrough(until);
    } else {
      pass.takeThrough(consumed, until);
    }
    Position.Builder position =
        Position.newBuilder().setFired(from.getFired()).setDueMillis(from.getDueMillis());
    consumed.writeTo(position);
    return position.build();
  }

  public boolean isOneShot() {
    return form.isOneShot();
  }

  public boolean isNever() {
    return form instanceof Form.Never;
  }

  /** Of an interval. */
  public OptionalLong periodMillis() {
    return form instanceof Form.Interval interval
        ? OptionalLong.of(interval.period().millis())
        : OptionalLong.empty();
  }

  /**
   * For a position with no next time: until when the schedule is in use even so. A fixed delay goes
   * on once its run has ended, and {@code never} serves triggers until its end.
   */
  public long openUntil(Position position) {
    if (isNever()) {
      return timing.hasEndTime() ? nominals.end() : NEVER;
    }
    return awaitsCompletion(position) ? NEVER : BEGINNING;
  }

  public boolean isFixedDelay() {
    return form instanceof Form.AfterCompletion;
  }

  /** Fixed delay: whether more will follow, counted from the end of the last occurrence's run. */
  public boolean awaitsCompletion(Position position) {
    return position.getRunning() && next(completed(position, position.getDueMillis())) != null;
  }

  /** Fixed delay: the position once the last occurrence's run has ended, or it was skipped. */
  public static Position completed(Position position, long endMillis) {
    if (!position.getRunning()) {
      return position;
    }
    return position.toBuilder()
        .clearRunning()
        .setRunEndMillis(Math.max(endMillis, position.getDueMillis()))
        .build();
  }

  /** What is allowed but probably not meant. */
  public List<String> warnings() {
    return setting.calendar() == null ? List.of() : Warnings.of(this);
  }

  /** A copy that reports each look-up in the calendar, so that a long walk can bound its work. */
  Timetable metered(Runnable onLookUp) {
    return new Timetable(setting, name, NEVER, onLookUp);
  }

  Setting setting() {
    return setting;
  }

  Form form() {
    return form;
  }

  Nominals nominals() {
    return nominals;
  }

  private boolean isSpent(Position position) {
    return timing.getCount() > 0 && position.getFired() >= timing.getCount();
  }

  private boolean isDenied(long millis) {
    BusinessCalendar calendar = setting.calendar();
    return calendar != null && CalendarPass.denial(calendar, setting.offsets(), millis) != null;
  }

  private Nominals nominalsAt(Position position) {
    return form instanceof Form.AfterCompletion delay
        ? new Nominals(
            delay.from(setting, position), nominals.floor(), nominals.end(), nominals.extra())
        : nominals;
  }

  private @Nullable CalendarPass calendarPass(Position position) {
    BusinessCalendar calendar = setting.calendar();
    if (calendar == null) {
      return null;
    }
    long reached = position.hasDueMillis() ? position.getDueMillis() : BEGINNING;
    if (position.hasLocalSlotMillis()) {
      reached = Math.min(reached, setting.offsets().toInstant(position.getLocalSlotMillis(), true));
    }
    long floor = Math.max(earliest, reached);
    return new CalendarPass(
        calendar, setting.offsets(), timing.getOnDenied(), floor, nominals.end(), onLookUp);
  }
}
