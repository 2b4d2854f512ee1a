package io.belfry.node.importers;

import static io.belfry.v1.GapPolicy.GAP_POLICY_SHIFT;
import static io.belfry.v1.GapPolicy.GAP_POLICY_SKIP;
import static io.belfry.v1.RepeatPolicy.REPEAT_POLICY_FIRST;
import static io.belfry.v1.RepeatPolicy.REPEAT_POLICY_TWICE;
import static io.belfry.wire.InvalidFieldException.quote;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import io.belfry.v1.Dialect;
import io.belfry.v1.Timing;
import io.belfry.wire.InvalidFieldException;
import java.util.List;
import java.util.regex.Pattern;

/** A cron line, which cron and Kubernetes each read in their own way. */
record FiveFields(String minute, String hour, String day, String month, String weekday) {
  private static final Splitter FIELDS = Splitter.on(CharMatcher.whitespace()).omitEmptyStrings();
  private static final Pattern PLAIN_STAR = Pattern.compile("(^|,)\\*(/1)?(,|$)");
  private static final Pattern QUARTZ_DAYS = Pattern.compile("(?i)#|[LW]([-, ]|$)");

  static FiveFields of(String line) {
    List<String> fields = FIELDS.splitToList(line.replace('?', '*'));
    if (fields.size() != 5) {
      throw new InvalidFieldException(
          "",
          "expected 5 fields (minute hour day-of-month month day-of-week), found %s in %s"
              .formatted(fields.size(), quote(line)));
    }
    if (QUARTZ_DAYS.matcher(fields.get(2) + " " + fields.get(4)).find()) {
      throw new InvalidFieldException("", "five-field cron has no L, W or # in its day fields");
    }
    return new FiveFields(
        fields.get(0), fields.get(1), fields.get(2), fields.get(3), fields.get(4));
  }

  /**
   * In Vixie cron and cronie, the first character of a field decides. A star in a day field makes
   * both count, and one in the minute or hour makes the job follow the clock through its changes.
   */
  Timing.Builder inCron() {
    boolean followsClock = minute.startsWith("*") || hour.startsWith("*");
    var timing =
        Timing.newBuilder()
            .setGap(followsClock ? GAP_POLICY_SKIP : GAP_POLICY_SHIFT)
            .setRepeat(followsClock ? REPEAT_POLICY_TWICE : REPEAT_POLICY_FIRST);
    if (day.equals("*") || weekday.equals("*")) {
      return timing.setExpression(with(day, weekday));
    }
    return day.startsWith("*") || weekday.startsWith("*")
        ? timing.setExpression("0 " + withoutStars()).setDialect(Dialect.DIALECT_SPRING)
        : timing.setExpression(withoutStars());
  }

  /** In Kubernetes either day field is enough, unless one of them holds a star with no step. */
  String inKubernetes() {
    String days = PLAIN_STAR.matcher(day).find() ? "*" : day;
    String weekdays = PLAIN_STAR.matcher(weekday).find() ? "*" : weekday;
    return days.equals("*") || weekdays.equals("*") ? with(days, weekdays) : withoutStars();
  }

  private String withoutStars() {
    return with(day.replace("*", "1-31"), weekday.replace("*", "0-6"));
  }

  private String with(String days, String weekdays) {
    return String.join(" ", minute, hour, days, month, weekdays);
  }
}
