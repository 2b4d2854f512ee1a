package io.belfry.node.importers;

import io.belfry.core.recurrence.Zones;
import io.belfry.node.cli.input.Place;
import io.belfry.node.cli.input.Scalars;
import io.belfry.node.worker.Variables;
import io.belfry.wire.InvalidFieldException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The variables that are in force at a line of one crontab. */
final class CronVariables {
  private static final Pattern SETTING =
      Pattern.compile("([\"']?)([^\\s=\"']++)\\1\\s*+=\\s*+(.*)", Pattern.DOTALL);
  private static final Pattern POSIX_OFFSET =
      Pattern.compile("[A-Za-z]{3,}([+-]?)(\\d\\d?(:\\d\\d)?)");
  private static final int MAX_VARIABLES = 500;

  private final Report report;
  private final Map<String, String> values = new LinkedHashMap<>();
  private Optional<ZoneId> zone = Optional.empty();
  private Duration randomDelay = Duration.ZERO;
  private @Nullable String environment;

  CronVariables(Report report) {
    this.report = report;
    values.put("SHELL", "/bin/sh");
    values.put("PATH", "/usr/bin:/bin");
  }

  /** Takes the line if it sets a variable. No message shows a value, which may be secret. */
  boolean accept(String text, Place.Line line) {
    Matcher setting = SETTING.matcher(text);
    if (!setting.matches()) {
      return false;
    }
    String name = setting.group(2);
    try {
      set(name, unquoted(setting.group(3).stripTrailing()), line + ": " + name);
    } catch (InvalidFieldException e) {
      throw line.bad(name + ": " + e.reason());
    }
    return true;
  }

  /** As lines of a worker's configuration. */
  String environment() {
    if (environment == null) {
      var lines = new StringBuilder();
      values.forEach((name, value) -> lines.append(CronWorker.variable(name, value)));
      environment = lines.toString();
    }
    return environment;
  }

  Optional<ZoneId> zone() {
    return zone;
  }

  Duration randomDelay() {
    return randomDelay;
  }

  private void set(String name, String value, String source) {
    try {
      Variables.checkName(name);
    } catch (InvalidFieldException e) {
      report.note(source, "A worker cannot set a variable of this name.");
      return;
    }
    switch (name) {
      case "LOGNAME", "USER" -> {
        report.note(source, "This variable is not set: cron puts the user's own name in it.");
        return;
      }
      case "CRON_TZ" -> zone = value.isEmpty() ? Optional.empty() : Optional.of(zoneOf(value));
      case "RANDOM_DELAY" -> randomDelay = Duration.ofMinutes(Scalars.number(value, 0, 24 * 60));
      case "TZ" ->
          report.note(source, "As in cron, TZ is for the commands, and does not move their times.");
      case "MAILTO" -> {
        if (!value.isEmpty()) {
          report.note(
              source, "Belfry sends no mail. The end of each run's output is in its history.");
        }
      }
      default -> {}
    }
    values.put(name, value);
    environment = null;
    if (values.size() > MAX_VARIABLES) {
      throw new InvalidFieldException("", "a crontab has at most " + MAX_VARIABLES + " variables");
    }
  }

  private static String unquoted(String value) {
    if (!value.startsWith("\"") && !value.startsWith("'")) {
      return value;
    }
    if (value.length() < 2 || value.charAt(value.length() - 1) != value.charAt(0)) {
      throw new InvalidFieldException(
          "", "the closing quote must end the line; put any comment on a line of its own");
    }
    return value.substring(1, value.length() - 1);
  }

  /** Cron hands the text to the C library, for which {@code GMT+8} is west of Greenwich. */
  private static ZoneId zoneOf(String text) {
    Matcher offset = POSIX_OFFSET.matcher(text);
    return Zones.parse(
        "",
        offset.matches()
            ? (offset.group(1).equals("-") ? "+" : "-") + offset.group(2)
            : text.replaceFirst("^:", ""));
  }
}
