package io.belfry.core.recurrence;

import static io.belfry.v1.Dialect.DIALECT_ORCHESTRATOR;
import static io.belfry.v1.Dialect.DIALECT_RRULE;
import static io.belfry.wire.InvalidFieldException.quote;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.belfry.core.text.TextCursor;
import io.belfry.core.text.Words;
import io.belfry.v1.Dialect;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/** Parses any expression, and shares the result between the schedules that use it. */
final class Expressions {
  private static final int MAX_LENGTH = 4096;

  /** An entry weighs its text plus a fixed part; this holds some 60,000 usual ones. */
  private static final int MAX_WEIGHT = 8_000_000;

  private record Key(String text, Dialect dialect) {}

  private static final Cache<Key, Expression> SHARED =
      CacheBuilder.newBuilder()
          .maximumWeight(MAX_WEIGHT)
          .weigher((Key key, Expression value) -> 100 + key.text.length())
          .build();

  private record Recent(Key key, Expression expression) {}

  /** In front of that, by hash and with no bookkeeping. Schedules that fire together meet here. */
  private static final AtomicReferenceArray<@Nullable Recent> RECENT =
      new AtomicReferenceArray<>(256);

  private Expressions() {}

  static Expression parse(String text, Dialect dialect) {
    if (text.length() > MAX_LENGTH) {
      throw Expression.error(
          "has %s characters; the limit is %s".formatted(text.length(), MAX_LENGTH));
    }
    int place = Math.floorMod(text.hashCode(), RECENT.length());
    // A cron line is stored with the dialect that was inferred for it, and one entry serves both.
    Expression inferred = SHARED.getIfPresent(new Key(text, Dialect.DIALECT_UNSPECIFIED));
    if (inferred != null
        && (dialect == Dialect.DIALECT_UNSPECIFIED
            || (dialect == inferred.dialect() && inferred.form() instanceof Form.Fields))) {
      return inferred;
    }
    var key = new Key(text, dialect);
    Recent recent = RECENT.get(place);
    if (recent == null || !recent.key().equals(key)) {
      recent = new Recent(key, shared(key));
      RECENT.lazySet(place, recent);
    }
    return recent.expression();
  }

  private static Expression shared(Key key) {
    String text = key.text();
    // One-shots are mostly all different and are quick to parse, so they stay out of the cache.
    if (text.startsWith("at(") || text.startsWith("in ")) {
      return compile(text, key.dialect());
    }
    Expression expression = SHARED.getIfPresent(key);
    if (expression == null) {
      expression = compile(text, key.dialect());
      if (!expression.form().isOneShot()) {
        SHARED.put(key, expression);
      }
    }
    return expression;
  }

  private static Expression compile(String text, Dialect dialect) {
    var in = new TextCursor(Expression.FIELD, Words.clean(text));
    if (!in.accept("CRON_TZ") && !in.accept("TZ")) {
      return body(in, dialect);
    }
    in.expect("=");
    String zone = in.until(" ");
    if (zone.matches("(?i)GMT|UTC") && (in.peek(0) == '+' || in.peek(0) == '-')) {
      zone += in.until(" ");
    }
    Expression body = body(in, dialect);
    if (body.zone() != null
        && !Zones.parse(Expression.FIELD, zone)
            .equals(Zones.parse(Expression.FIELD, body.zone()))) {
      throw Expression.error(
          "names two zones, %s and %s".formatted(quote(zone), quote(body.zone())));
    }
    return new Expression(body.form(), body.dialect(), zone, body.immediately());
  }

  private static Expression body(TextCursor in, Dialect dialect) {
    if (in.atEnd()) {
      throw Expression.error(
          "an expression is required, such as \"every 30s\", \"daily at 04:17\" or \"17 4 * * MON-FRI\"");
    }
    Expression phrase = dialect == DIALECT_RRULE ? null : Phrases.parse(in, dialect);
    if (phrase != null) {
      return phrase;
    }
    if (dialect == DIALECT_RRULE || RuleParser.comesNext(in)) {
      if (dialect != DIALECT_RRULE && dialect != Dialect.DIALECT_UNSPECIFIED) {
        throw Expression.error(
            "an RRULE is not part of the "
                + Expression.nameOf(dialect)
                + " dialect; use rrule or none");
      }
      return RuleParser.parse(in.until(""));
    }
    if (dialect == DIALECT_ORCHESTRATOR) {
      throw in.expected(DialectLimits.ORCHESTRATOR_FORMS, Phrases.KEYWORDS);
    }
    int start = in.mark();
    if (in.atLetter() && in.word().length() > 1 && !in.since(start).equalsIgnoreCase("cron")) {
      in.reset(start);
      throw in.expected(
          "a cron line, an RRULE, or one of the words " + String.join(", ", Phrases.KEYWORDS),
          Phrases.KEYWORDS);
    }
    in.reset(start);
    return CronLines.parse(in.until(""), dialect);
  }
}
