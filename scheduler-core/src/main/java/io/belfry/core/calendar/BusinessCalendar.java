package io.belfry.core.calendar;

import com.google.common.base.Ascii;
import io.belfry.core.text.TextCursor;
import io.belfry.core.text.Words;
import io.belfry.v1.Calendar;
import io.belfry.wire.InvalidFieldException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A compiled {@link Calendar}. Immutable, and free of any zone: it judges local times. */
public final class BusinessCalendar {
  static final int MAX_BYTES = 256 * 1024;
  static final int MAX_EXCEPTIONS = 10_000;
  static final int MAX_ENTRY_LENGTH = 256;
  private static final int MAX_RULES = 100;
  private static final int MAX_TIMES_OF_DAY = 288;

  private final MonthDays days;
  private final Hours hours;
  private final Exceptions exceptions;
  private final String dayDenial;
  private final String hourDenial;

  /** The minutes of the day at which some day's answer may change, with 0 and 1440. */
  private final BitSet edges = new BitSet();

  private BusinessCalendar(Calendar calendar) {
    days = days(calendar.getDaysList());
    hours = new Hours(calendar.getHoursList(), edges);
    exceptions = new Exceptions(calendar, edges);
    dayDenial = outside("days", calendar.getDaysList());
    hourDenial = outside("hours", calendar.getHoursList());
    edges.set(0);
    edges.set(Hours.MINUTES_PER_DAY);
    limit("calendar", partsOfDay(), MAX_TIMES_OF_DAY, "different times of day");
  }

  /** Compiles the rules, or throws {@link InvalidFieldException}. The name is not looked at. */
  public static BusinessCalendar of(Calendar calendar) {
    Calendar rules =
        calendar.toBuilder().clearName().clearRevision().clearEtag().clearUpdateTime().build();
    limit("calendar", rules.getSerializedSize(), MAX_BYTES, "bytes");
    limit("calendar.days", rules.getDaysCount(), MAX_RULES, "entries");
    limit("calendar.hours", rules.getHoursCount(), MAX_RULES, "entries");
    limit("calendar", rules.getDenyCount() + rules.getAllowCount(), MAX_EXCEPTIONS, "exceptions");
    return new BusinessCalendar(rules);
  }

  /** The rule that denies this time, or null if it is permitted. */
  public @Nullable String denial(LocalDateTime time) {
    return denial(time.toLocalDate().toEpochDay(), time.getHour() * 60 + time.getMinute());
  }

  /** The rule that denies this minute of this day, or null if it is permitted. */
  public @Nullable String denial(long epochDay, int minute) {
    Exceptions.Ruling timed = exceptions.atTime(epochDay, minute);
    if (timed != null) {
      return timed.denial();
    }
    String denial = dayDenial(epochDay);
    return denial != null || hours.permits(MonthDays.weekdayOf(epochDay), minute)
        ? denial
        : hourDenial;
  }

  /** Whether the day rules and dates permit this day, and it has hours. */
  public boolean isBusinessDay(long epochDay) {
    return dayDenial(epochDay) == null && hours.permitsAnyOf(MonthDays.weekdayOf(epochDay));
  }

  /** False if this minute of the day is denied whatever the day. */
  public boolean mayPermit(int minute) {
    for (int weekday = 1; weekday <= 7; weekday++) {
      if (hours.permits(weekday, minute)) {
        return true;
      }
    }
    return exceptions.everAllows(minute);
  }

  /** The end, exclusive and at most 1440, of the minutes that every day treats like this one. */
  public int sameUntil(int minute) {
    return edges.nextSetBit(minute + 1);
  }

  /** Into how many parts {@link #sameUntil} divides a day. */
  public int partsOfDay() {
    return edges.cardinality() - 1;
  }

  private @Nullable String dayDenial(long epochDay) {
    LocalDate date = LocalDate.ofEpochDay(epochDay);
    Exceptions.Ruling ruling = exceptions.onDate(date);
    if (ruling != null) {
      return ruling.denial();
    }
    return days.contains(date) ? null : dayDenial;
  }

  private static MonthDays days(List<String> entries) {
    MonthDays days = entries.isEmpty() ? MonthDays.ALL : MonthDays.NONE;
    for (int i = 0; i < entries.size(); i++) {
      TextCursor in = cursor("days", i, entries.get(i));
      do {
        days = days.or(DayLists.item(in));
      } while (DayLists.acceptSeparator(in));
      in.expectEnd();
    }
    return days;
  }

  private static String outside(String what, List<String> entries) {
    String rules = Ascii.truncate(Words.clean(String.join(", ", entries)), 120, "…");
    return "outside the permitted " + what + " (" + rules + ")";
  }

  static TextCursor cursor(String list, int index, String entry) {
    String field = "calendar." + list + "[" + index + "]";
    limit(field, entry.length(), MAX_ENTRY_LENGTH, "characters");
    if (entry.strip().chars().anyMatch(Character::isISOControl)) {
      throw new InvalidFieldException(field, "an entry is one line, without control characters");
    }
    return new TextCursor(field, Words.clean(entry));
  }

  private static void limit(String field, int actual, int max, String unit) {
    if (actual > max) {
      throw new InvalidFieldException(
          field, "has %s %s; the limit is %s".formatted(actual, unit, max));
    }
  }
}
