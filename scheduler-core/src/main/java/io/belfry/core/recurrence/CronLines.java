package io.belfry.core.recurrence;

import static io.belfry.core.recurrence.Expression.error;
import static io.belfry.core.recurrence.Expression.nameOf;
import static io.belfry.wire.InvalidFieldException.quote;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import io.belfry.core.text.Words;
import io.belfry.v1.Dialect;
import io.belfry.wire.InvalidFieldException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Splits a cron line into fields and a zone, and settles which dialect reads it. */
final class CronLines {
  private static final ImmutableMap<String, String> MACROS =
      ImmutableMap.of(
          "@yearly", "0 0 1 1 *",
          "@annually", "0 0 1 1 *",
          "@monthly", "0 0 1 * *",
          "@weekly", "0 0 * * 0",
          "@daily", "0 0 * * *",
          "@midnight", "0 0 * * *",
          "@hourly", "0 * * * *");
  private static final Pattern WRAPPED = Pattern.compile("(?i)cron ?\\(([^()]*)\\)(.*)");
  private static final Pattern LOOSE_SPACE = Pattern.compile("(?i) ?(,) ?|(?<=GMT|UTC) ?([+-]) ?");
  private static final List<String> LOOSE_HINTS = List.of(" ,", ", ", " +", "+ ", " -", "- ");
  private static final Pattern OFFSET = Pattern.compile("(?i)(GMT|UTC)?[+-]\\d[\\d:]*");
  private static final Pattern REGION = Pattern.compile("[A-Za-z]+/[A-Za-z].*");
  private static final Pattern LOST_SPACE =
      Pattern.compile("(?<=[\\w*?])(?=[*?])|(?<=[*?])(?=\\w)");
  private static final Splitter FIELDS = Splitter.on(' ').omitEmptyStrings();

  private CronLines() {}

  static Expression parse(String line, Dialect named) {
    // The pattern would take as long as all the rest.
    boolean loose = LOOSE_HINTS.stream().anyMatch(line::contains);
    String text = loose ? LOOSE_SPACE.matcher(line).replaceAll("$1$2") : line;
    if (text.startsWith("@")) {
      return macro(FIELDS.splitToList(text), named);
    }
    if (text.regionMatches(true, 0, "cron", 0, 4)) {
      return wrapped(text, named);
    }
    List<String> fields = FIELDS.splitToList(text);
    String zone = null;
    int zoneAt = Iterables.indexOf(fields, REGION.asMatchPredicate()::test);
    zoneAt = zoneAt < 0 && endsInZone(fields) ? fields.size() - 1 : zoneAt;
    if (zoneAt >= 0) {
      zone = String.join(" ", fields.subList(zoneAt, fields.size()));
      fields = fields.subList(0, zoneAt);
    }
    requireSpaces(fields);
    Dialect dialect = named == Dialect.DIALECT_UNSPECIFIED ? infer(fields) : named;
    return expression(CronSyntax.of(dialect, fields.size()), fields, dialect, zone);
  }

  private static Expression macro(List<String> words, Dialect named) {
    String line = MACROS.get(Ascii.toLowerCase(words.get(0)));
    if (line == null) {
      throw error(
          "%s is not one of %s or @every%s"
              .formatted(
                  quote(words.get(0)),
                  String.join(", ", MACROS.keySet()),
                  Words.suggestion(words.get(0), MACROS.keySet())));
    }
    Dialect dialect = named == Dialect.DIALECT_UNSPECIFIED ? Dialect.DIALECT_UNIX : named;
    String zone = words.size() > 1 ? String.join(" ", words.subList(1, words.size())) : null;
    return expression(CronSyntax.UNIX, FIELDS.splitToList(line), dialect, zone);
  }

  private static Expression wrapped(String text, Dialect named) {
    Matcher wrapped = WRAPPED.matcher(text);
    if (!wrapped.matches()) {
      throw error(
          "expected cron(minute hour day-of-month month day-of-week year), found " + quote(text));
    }
    if (named != Dialect.DIALECT_UNSPECIFIED && named != Dialect.DIALECT_AWS) {
      throw error("cron(…) is the aws dialect; in " + nameOf(named) + ", write the fields alone");
    }
    List<String> fields = FIELDS.splitToList(wrapped.group(1));
    requireSpaces(fields);
    String zone = wrapped.group(2).strip();
    return expression(CronSyntax.AWS, fields, Dialect.DIALECT_AWS, zone.isEmpty() ? null : zone);
  }

  private static Expression expression(
      CronSyntax syntax, List<String> fields, Dialect dialect, @Nullable String zone) {
    Form.Fields form = syntax.read(fields);
    if (form.match().firstFrom(0) == Recurrence.NEVER) {
      throw error("can never fire: there is no date " + form.dayWords());
    }
    return new Expression(form, dialect, zone);
  }

  private static boolean endsInZone(List<String> fields) {
    String last = fields.get(fields.size() - 1);

    return fields.size() > 5
        && Words.numberOf(last, Words.WEEKDAYS) == 0
        && (OFFSET.matcher(last).matches()
            || Zones.looksLikeName(last)
            || (fields.size() > 6 && last.matches("[A-Za-z_]{3,}")));
  }

  private static void requireSpaces(List<String> fields) {
    for (String field : fields) {
      if (field.length() > 1 && LOST_SPACE.matcher(field).find()) {
        String spaced = LOST_SPACE.matcher(String.join(" ", fields)).replaceAll(" ");
        throw error(
            "a space seems to be missing in %s; did you mean %s?"
                .formatted(quote(field), quote(spaced)));
      }
    }
  }

  /** The first dialect that reads the fields, provided that all that do agree. */
  private static Dialect infer(List<String> fields) {
    if (fields.size() == 5) {
      return Dialect.DIALECT_UNIX;
    }
    if (fields.size() < 5 || fields.size() > 7) {
      throw error(
          "expected 5 cron fields (minute hour day-of-month month day-of-week), 6 with seconds first, or 7 with a year last; found %s in %s%s"
              .formatted(
                  fields.size(),
                  quote(String.join(" ", fields)),
                  fields.size() == 1 ? "; for an interval, write \"every 30s\"" : ""));
    }
    Map<Dialect, Form.Fields> readings = new LinkedHashMap<>();
    List<InvalidFieldException> refusals = new ArrayList<>();
    for (CronSyntax syntax : List.of(CronSyntax.QUARTZ, CronSyntax.SPRING, CronSyntax.ALIBABA)) {
      try {
        readings.put(syntax.dialect, syntax.read(fields));
      } catch (InvalidFieldException e) {
        refusals.add(e);
      }
    }
    if (readings.isEmpty()) {
      boolean likeAws =
          fields.size() == 6 && (fields.get(2).equals("?") || fields.get(4).equals("?"));
      throw error(
          refusals.get(0).reason() + (likeAws ? "; an EventBridge line goes inside cron(…)" : ""));
    }
    if (readings.values().stream().map(Form.Fields::match).distinct().count() > 1) {
      throw error(
          "%s is ambiguous: %s. Choose by setting the dialect%s"
              .formatted(
                  quote(String.join(" ", fields)),
                  readings.entrySet().stream()
                      .map(
                          entry ->
                              nameOf(entry.getKey())
                                  + " fires "
                                  + Ascii.truncate(entry.getValue().words(), 160, "…"))
                      .collect(joining("; ")),
                  fields.get(5).matches("[-\\d,]+")
                      ? ", and write weekdays as names such as MON"
                      : ""));
    }
    return readings.keySet().iterator().next();
  }
}
