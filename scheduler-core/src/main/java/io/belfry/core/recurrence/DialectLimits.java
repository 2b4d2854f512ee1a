package io.belfry.core.recurrence;

import static io.belfry.core.recurrence.Expression.error;
import static io.belfry.wire.InvalidFieldException.quote;

import io.belfry.v1.Dialect;
import io.belfry.v1.Timing;
import io.belfry.wire.InvalidFieldException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The limits of a source system, which hold only where a timing names its dialect. */
final class DialectLimits {
  static final String ORCHESTRATOR_FORMS =
      "an interval, slices or a time of day in the orchestrator dialect";

  private static final Pattern PADDED_OFFSET = Pattern.compile("(?i)GMT ?[+-] ?0\\d");
  private static final int ALIBABA_MIN_SECONDS_APART = 10;

  private DialectLimits() {}

  static void check(Expression expression, Timing given) {
    if (expression.dialect() == Dialect.DIALECT_ALIBABA) {
      alibaba(expression.form());
      requireUnpadded(Expression.FIELD, expression.zone());
      requireUnpadded("timing.zone", given.getZone());
    } else if (expression.dialect() == Dialect.DIALECT_ORCHESTRATOR) {
      orchestrator(expression.form());
    }
  }

  private static void alibaba(Form form) {
    boolean outOfRange =
        form instanceof Form.Interval interval
            && (interval.period().millis() < Amount.Unit.MINUTE.millis
                || interval.period().millis() > Amount.Unit.WEEK.millis);
    if (outOfRange || form instanceof Form.Months) {
      throw error("in the alibaba dialect a rate is from 60 seconds to 7 days");
    }
    if (form instanceof Form.Fields fields && comesTooSoon(fields.match())) {
      throw error(
          "in the alibaba dialect firings are at least "
              + ALIBABA_MIN_SECONDS_APART
              + " seconds apart");
    }
  }

  private static boolean comesTooSoon(FieldMatch match) {
    if (Long.bitCount(match.times().seconds()) == 1) {
      return false;
    }
    // One day shows every distance; the first firing after it shows the one across midnight.
    long time = match.firstFrom(0);
    long end = time + LocalPattern.DAY;
    while (time < end) {
      long next = match.firstFrom(time + 1);
      if (next - time < ALIBABA_MIN_SECONDS_APART) {
        return true;
      }
      time = next;
    }
    return false;
  }

  private static void requireUnpadded(String field, @Nullable String zone) {
    if (zone != null && PADDED_OFFSET.matcher(zone).find()) {
      throw new InvalidFieldException(
          field,
          "in the alibaba dialect the hour of "
              + quote(zone)
              + " has no leading zero, as in GMT+8:00");
    }
  }

  private static void orchestrator(Form form) {
    if (form instanceof Form.Interval interval) {
      Amount period = interval.period();
      if (period.millis() < 5000
          || period.millis() >= 49 * Amount.Unit.DAY.millis
          || !period.parts().stream().allMatch(DialectLimits::fitsOrchestrator)) {
        throw error(
            "in the orchestrator dialect an interval has 5 to 300 seconds, or up to 59 minutes, 23 hours and 48 days");
      }
    } else if (!(form instanceof Form.Fields)) {
      throw error("expected " + ORCHESTRATOR_FORMS);
    }
  }

  private static boolean fitsOrchestrator(Amount.Part part) {
    return switch (part.unit()) {
      case SECOND -> part.number() <= 300;
      case MINUTE -> part.number() <= 59;
      case HOUR -> part.number() <= 23;
      case DAY, WEEK -> true;
      default -> false;
    };
  }
}
