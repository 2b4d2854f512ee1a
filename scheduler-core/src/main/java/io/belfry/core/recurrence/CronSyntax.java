package io.belfry.core.recurrence;

import static io.belfry.core.recurrence.Expression.error;
import static io.belfry.core.recurrence.Expression.nameOf;
import static io.belfry.wire.InvalidFieldException.quote;
import static java.util.stream.Collectors.joining;

import io.belfry.core.calendar.MonthDays;
import io.belfry.v1.Dialect;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;

/** How each family of cron lays out its fields and combines its two day fields. */
enum CronSyntax {
  UNIX(Dialect.DIALECT_UNIX, 5, 5, "minute hour day-of-month month day-of-week"),
  QUARTZ(Dialect.DIALECT_QUARTZ, 6, 7, "second minute hour day-of-month month day-of-week [year]"),
  SPRING(Dialect.DIALECT_SPRING, 6, 6, "second minute hour day-of-month month day-of-week"),
  AWS(Dialect.DIALECT_AWS, 6, 6, "minute hour day-of-month month day-of-week year"),
  ALIBABA(
      Dialect.DIALECT_ALIBABA, 6, 7, "second minute hour day-of-month month day-of-week [year]");

  final Dialect dialect;
  private final int minFields;
  private final int maxFields;
  private final String layout;

  CronSyntax(Dialect dialect, int minFields, int maxFields, String layout) {
    this.dialect = dialect;
    this.minFields = minFields;
    this.maxFields = maxFields;
    this.layout = layout;
  }

  static CronSyntax of(Dialect dialect, int fields) {
    return switch (dialect) {
      case DIALECT_QUARTZ -> QUARTZ;
      case DIALECT_FME -> fields > 5 ? QUARTZ : UNIX;
      case DIALECT_SPRING -> SPRING;
      case DIALECT_AWS -> AWS;
      case DIALECT_ALIBABA -> ALIBABA;
      default -> UNIX;
    };
  }

  /** Whether it descends from Quartz, where ranges wrap and weekdays count from 1. */
  boolean likeQuartz() {
    return this != UNIX && this != SPRING;
  }

  /** The day, 1 for Monday to 7, that a weekday number stands for. */
  int weekday(int number) {
    return Math.floorMod(number - (this == QUARTZ || this == AWS ? 2 : 1), 7) + 1;
  }

  /** The lowest number that stands for a day, which is 1 for Monday to 7. */
  int numberOf(int weekday) {
    return this == ALIBABA ? weekday : weekday % 7 + (likeQuartz() ? 1 : 0);
  }

  Form.Fields read(List<String> fields) {
    if (fields.size() < minFields || fields.size() > maxFields) {
      throw error(
          "expected %s fields in the %s dialect (%s), found %s in %s"
              .formatted(
                  minFields + (maxFields > minFields ? " or " + maxFields : ""),
                  nameOf(dialect),
                  layout,
                  fields.size(),
                  quote(String.join(" ", fields))));
    }
    int minute = this == UNIX || this == AWS ? 0 : 1;
    long seconds = minute == 0 ? 1 : CronField.SECOND.mask(fields.get(0), this);
    long minutes = CronField.MINUTE.mask(fields.get(minute), this);
    long hours = CronField.HOUR.mask(fields.get(minute + 1), this);
    CronDays ofMonth = CronDays.ofMonth(fields.get(minute + 2), this);
    long months = CronField.MONTH.mask(fields.get(minute + 3), this);
    CronDays ofWeek = CronDays.ofWeek(fields.get(minute + 4), this);
    String year = fields.size() > minute + 5 ? fields.get(minute + 5) : "*";
    BitSet years = year.equals("*") ? null : CronField.YEAR.values(year, this);

    boolean either = eitherMatches(ofMonth, ofWeek, fields);
    MonthDays days = either ? ofMonth.days().or(ofWeek.days()) : ofMonth.days().and(ofWeek.days());
    List<String> words = new ArrayList<>();
    if (!days.equals(MonthDays.ALL)) {
      words.add(
          Stream.of(ofMonth, ofWeek)
              .filter(field -> !field.days().equals(MonthDays.ALL))
              .map(CronDays::words)
              .collect(joining(either ? " and also on " : " if it falls on ", "on ", "")));
    }
    if (months != DateFields.ALL_MONTHS) {
      words.add("in " + English.months(months));
    }
    if (years != null) {
      words.add("in " + English.ranges(years.stream(), String::valueOf));
    }
    var match =
        new FieldMatch(DateFields.of(days, months, years), new TimesOfDay(hours, minutes, seconds));
    return new Form.Fields(match, String.join(" ", words));
  }

  /** Whether one matching day field is enough; otherwise both must match. */
  private boolean eitherMatches(CronDays ofMonth, CronDays ofWeek, List<String> fields) {
    boolean bothSet = !ofMonth.isOpen() && !ofWeek.isOpen();
    int questionMarks = (ofMonth.text().equals("?") ? 1 : 0) + (ofWeek.text().equals("?") ? 1 : 0);
    if ((this == AWS && questionMarks != 1)
        || (this == QUARTZ && (bothSet || questionMarks == 2))) {
      throw error(
          "the %s dialect needs \"?\" in exactly one of day-of-month (%s) and day-of-week (%s)"
              .formatted(nameOf(dialect), quote(ofMonth.text()), quote(ofWeek.text())));
    }
    if (this != UNIX) {
      return this == ALIBABA && bothSet;
    }
    boolean inVixie = bothSet && !ofMonth.text().startsWith("*") && !ofWeek.text().startsWith("*");
    boolean inKubernetes = !ofMonth.hasPlainStar() && !ofWeek.hasPlainStar();
    if (inVixie != inKubernetes && !ofMonth.days().equals(ofWeek.days())) {
      String spelt =
          String.join(
              " ",
              fields.get(0),
              fields.get(1),
              ofMonth.text().replace("*", "1-31"),
              fields.get(3),
              ofWeek.text().replace("*", "0-6"));
      throw error(
          "Vixie cron and Kubernetes disagree on a starred step in one day field when the other is set. For days that match either field (Kubernetes) write %s; for days that match both (Vixie) write %s with the dialect spring"
              .formatted(quote(spelt), quote("0 " + spelt)));
    }
    return inVixie;
  }
}
