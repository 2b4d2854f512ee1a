package io.belfry.api;

import static io.belfry.wire.InvalidFieldException.quote;

import io.belfry.core.calendar.BusinessCalendar;
import io.belfry.core.recurrence.Previews;
import io.belfry.core.recurrence.Timetable;
import io.belfry.v1.Calendar;
import io.belfry.v1.Preview;
import io.belfry.v1.PreviewDay;
import io.belfry.v1.PreviewTime;
import io.belfry.v1.WeeklyHours;
import io.belfry.wire.InvalidFieldException;
import io.belfry.wire.Millis;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.temporal.TemporalAdjusters;
import java.time.zone.ZoneOffsetTransition;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Sorts a timing's coming times into the days of a month, and marks what is special about each. */
final class MonthView {
  /** How many firings are looked at in one go. */
  static final int PAGE = 1_000;

  private static final int MINUTES_PER_DAY = 1_440;

  /** So a firing each minute is counted exactly, even on a day of 25 hours. */
  private static final int MAX_COUNTED = 1_500;

  private final YearMonth month;
  private final ZoneId zone;
  private final int shownPerDay;
  private final Preview.Builder preview;
  private final Map<LocalDate, PreviewDay.Builder> days = new LinkedHashMap<>();

  MonthView(YearMonth month, Preview preview, int shownPerDay) {
    this.month = month;
    this.zone = ZoneId.of(preview.getTiming().getZone());
    this.shownPerDay = shownPerDay;
    this.preview = preview.toBuilder();
    for (int day = 1; day <= month.lengthOfMonth(); day++) {
      LocalDate date = month.atDay(day);
      days.put(date, PreviewDay.newBuilder().setDate(date.toString()));
    }
    markClockChanges();
  }

  static YearMonth parse(String text) {
    if (!text.matches("(19[7-9]\\d|[2-9]\\d{3})-(0[1-9]|1[0-2])")) {
      throw new InvalidFieldException(
          "month", quote(text) + " is not a month from 1970 on, such as 2027-03");
    }
    return YearMonth.parse(text);
  }

  Preview build() {
    days.values().forEach(preview::addDays);
    return preview.build();
  }

  /** The first {@link #PAGE} firings are given, as only a schedule's shard knows them for sure. */
  void addTimes(Preview first, Timetable timetable) {
    long start = startOf(month.atDay(1));
    long end = startOf(month.plusMonths(1).atDay(1));
    for (Preview page = first; ; ) {
      page.getTimesList().forEach(this::add);
      if (page.getTimesList().stream().filter(time -> !time.getDropped()).count() < PAGE) {
        return;
      }
      long after = Millis.of(page.getTimes(page.getTimesCount() - 1).getDueTime());
      PreviewDay.Builder day = days.get(dateOf(after));
      if (day != null && day.getMore()) {
        after = startOf(dateOf(after).plusDays(1)) - 1;
      }
      if (after >= end - 1) {
        return;
      }
      if (page.equals(first) && first.getTiming().getCount() > 0) {
        preview.addWarnings(
            "the month shows firings after the first 1,000 without regard to count");
      }
      page = Previews.of(timetable, Math.max(after, start - 1), PAGE);
    }
  }

  void addCalendar(Calendar rules) {
    var calendar = BusinessCalendar.of(rules);
    days.forEach(
        (date, day) -> {
          if (permitted(calendar, date).isEmpty()) {
            day.setDeniedReason(String.valueOf(calendar.denial(date.atTime(12, 0))));
          }
        });
    var hours =
        BusinessCalendar.of(Calendar.newBuilder().addAllHours(rules.getHoursList()).build());
    for (DayOfWeek weekday : DayOfWeek.values()) {
      permitted(hours, month.atDay(1).with(TemporalAdjusters.nextOrSame(weekday)))
          .forEach(preview::addWeeklyHours);
    }
  }

  private void add(PreviewTime time) {
    PreviewDay.Builder day = days.get(dateOf(Millis.of(time.getDueTime())));
    if (day == null) {
      return;
    }
    int dropped = day.getTimesCount() - Math.min(day.getFirings(), shownPerDay);
    if (day.getFirings() < shownPerDay && (!time.getDropped() || dropped < shownPerDay)) {
      day.addTimes(time);
    }
    if (!time.getDropped()) {
      day.setMore(day.getFirings() == MAX_COUNTED)
          .setFirings(Math.min(day.getFirings() + 1, MAX_COUNTED));
    }
  }

  private void markClockChanges() {
    Instant end = Instant.ofEpochMilli(startOf(month.plusMonths(1).atDay(2)));
    ZoneOffsetTransition change =
        zone.getRules().nextTransition(Instant.ofEpochMilli(startOf(month.atDay(1).minusDays(1))));
    while (change != null && change.getInstant().isBefore(end)) {
      // The day that loses or repeats the times.
      var first = change.isGap() ? change.getDateTimeBefore() : change.getDateTimeAfter();
      PreviewDay.Builder day = days.get(first.toLocalDate());
      if (day != null) {
        day.setClockChange(
            "clocks go %s from %s to %s"
                .formatted(
                    change.isGap() ? "forward" : "back",
                    change.getDateTimeBefore().toLocalTime(),
                    change.getDateTimeAfter().toLocalTime()));
      }
      change = zone.getRules().nextTransition(change.getInstant());
    }
  }

  private static List<WeeklyHours.Builder> permitted(BusinessCalendar calendar, LocalDate date) {
    var stretches = new ArrayList<WeeklyHours.Builder>();
    for (int minute = 0; minute < MINUTES_PER_DAY; minute = calendar.sameUntil(minute)) {
      if (calendar.denial(date.toEpochDay(), minute) == null) {
        if (stretches.isEmpty() || stretches.get(stretches.size() - 1).getEndMinute() != minute) {
          stretches.add(
              WeeklyHours.newBuilder()
                  .setWeekday(date.getDayOfWeek().getValue())
                  .setStartMinute(minute));
        }
        stretches.get(stretches.size() - 1).setEndMinute(calendar.sameUntil(minute));
      }
    }
    return stretches;
  }

  private long startOf(LocalDate date) {
    return date.atStartOfDay(zone).toInstant().toEpochMilli();
  }

  private LocalDate dateOf(long millis) {
    return LocalDate.ofInstant(Instant.ofEpochMilli(millis), zone);
  }
}
