package io.belfry.node.importers;

import static io.belfry.wire.InvalidFieldException.quote;

import com.google.common.collect.ImmutableList;
import io.belfry.core.text.Words;
import io.belfry.node.cli.input.Scalars;
import io.belfry.v1.Timing;
import io.belfry.wire.InvalidFieldException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A job of a crontab, taken apart.
 *
 * @param times a macro, or five fields
 * @param user empty if neither the line nor its file names one
 * @param flags the letters of the options before the command, as in cronie and OpenBSD
 */
record CronLine(List<String> times, String user, String flags, CronCommand command) {
  static final String REBOOT = "@reboot";

  private static final ImmutableList<String> MACROS =
      ImmutableList.of(
          REBOOT, "@yearly", "@annually", "@monthly", "@weekly", "@daily", "@midnight", "@hourly");
  private static final Pattern BLANKS = Pattern.compile("[ \t]+");
  private static final Pattern USER = Pattern.compile("\\w[\\w.@-]{0,63}\\$?");
  private static final Pattern FLAGS = Pattern.compile("(?:-[nqs]{1,3}[ \t]++){0,3}");
  private static final Pattern RANDOM_RANGE = Pattern.compile("(\\w*)~(\\w*)(?:/(\\w*))?");
  private static final int[] LOWEST = {0, 0, 1, 1, 0};
  private static final int[] HIGHEST = {59, 23, 31, 12, 6};

  /** Throws {@link InvalidFieldException} if the line lacks a part. */
  static CronLine parse(String line, CrontabFile file) {
    boolean system = file.system();
    // In cronie, a leading minus keeps the job out of the system's log.
    String text = line.startsWith("-") ? line.substring(1) : line;
    int timeFields = text.startsWith("@") ? 1 : 5;
    int count = timeFields + (system ? 2 : 1);
    List<String> parts = List.of(BLANKS.split(text, count));
    if (timeFields == 1 && !MACROS.contains(parts.get(0))) {
      throw bad(
          "%s is not one of %s%s"
              .formatted(
                  quote(parts.get(0)),
                  String.join(", ", MACROS),
                  Words.suggestion(parts.get(0), MACROS)));
    }
    if (parts.size() < count || parts.get(count - 1).isBlank()) {
      throw bad(
          "expected NAME=value, or five time fields%s and a command on one line"
              .formatted(system ? ", a user" : ""));
    }
    String user = system ? parts.get(timeFields) : file.owner();
    String command = parts.get(count - 1);
    if (parts.get(timeFields).startsWith("*") || parts.get(timeFields).startsWith("?")) {
      throw bad("has a time field too many; cron has five, and no seconds");
    }
    if (system && !isUser(user)) {
      throw bad("expected a user's name after the times; a user's own crontab takes no --system");
    }
    if (!system && (command.startsWith("root ") || command.startsWith("root\t"))) {
      throw bad("the command starts with \"root\"; if that is the user, add --system");
    }
    Matcher flags = FLAGS.matcher(command);
    int start = flags.lookingAt() ? flags.end() : 0;
    return new CronLine(
        parts.subList(0, timeFields),
        user,
        command.substring(0, start),
        CronCommand.parse(command.substring(start)));
  }

  static boolean isUser(String name) {
    return USER.matcher(name).matches();
  }

  boolean isRandom() {
    return times.stream().anyMatch(field -> field.contains("~"));
  }

  /** Its timing, but for the zone. The seed picks a value from each random range. */
  Timing.Builder timing(long seed) {
    if (times.size() == 1) {
      return Timing.newBuilder().setExpression(times.get(0));
    }
    var random = new Random(seed);
    var fields = new ArrayList<String>();
    for (String field : times) {
      int index = fields.size();
      fields.add(RANDOM_RANGE.matcher(field).replaceAll(range -> pick(range, index, random)));
    }
    return FiveFields.of(String.join(" ", fields)).inCron();
  }

  /** One value of {@code low~high} or, with a step, a range that starts within its first step. */
  private static String pick(MatchResult range, int field, Random random) {
    int low = number(range.group(1), LOWEST[field], LOWEST[field], HIGHEST[field]);
    int high = number(range.group(2), HIGHEST[field], low, field == 4 ? 7 : HIGHEST[field]);
    int size = high - low + 1;
    if (range.group(3) == null) {
      return String.valueOf(low + random.nextInt(size));
    }
    int step = number(range.group(3), 1, 1, size);
    return (low + random.nextInt(step)) + "-" + high + "/" + step;
  }

  private static int number(String text, int ifEmpty, int min, int max) {
    return text.isEmpty() ? ifEmpty : (int) Scalars.number(text, min, max);
  }

  private static InvalidFieldException bad(String reason) {
    return new InvalidFieldException("", reason);
  }
}
