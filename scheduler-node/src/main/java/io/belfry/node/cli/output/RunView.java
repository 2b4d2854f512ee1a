package io.belfry.node.cli.output;

import static io.belfry.node.cli.input.Scalars.word;

import com.google.protobuf.Timestamp;
import io.belfry.v1.BackfillScheduleResponse;
import io.belfry.v1.Cause;
import io.belfry.v1.Run;
import io.belfry.v1.RunState;
import io.belfry.wire.Millis;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs and backfills in words. */
public final class RunView {
  private static final Pattern ID = Pattern.compile("\\b([0-9a-f]{8})[0-9a-f]{24}\\b");

  private RunView() {}

  /** Cuts the ids in Belfry's own text to the eight digits that commands accept. */
  public static String shortIds(String text) {
    return ID.matcher(text).replaceAll("$1");
  }

  /** One step of a run that somebody is waiting for. */
  public static String step(Run run) {
    String worker =
        run.getState() == RunState.RUN_STATE_RUNNING && run.getMessage().isEmpty()
            ? "on " + run.getWorker()
            : "";
    return joined(": ", word(run.getState()), joined("; ", attempt(run), worker, message(run)));
  }

  /** How a run ended, with its result or error in full. */
  public static void printEnd(Terminal terminal, Run run) {
    terminal.line(
        word(run.getState()).toUpperCase(Locale.ROOT)
            + (took(run).isEmpty() ? "" : " after " + took(run))
            + (run.getAttempt() > 1 ? ", in attempt " + run.getAttempt() : ""));
    terminal.lines(message(run));
  }

  /** What a row of a table has no column for. */
  static String details(Run run) {
    return joined("; ", origin(run), attempt(run), message(run));
  }

  /** Empty until it has fired, and for a firing that repeats a time of the past. */
  static String late(Run run) {
    boolean repeats =
        run.getCause() == Cause.CAUSE_BACKFILL || run.getCause() == Cause.CAUSE_REDRIVE;
    return run.hasFireTime() && !repeats ? between(run.getDueTime(), run.getFireTime()) : "";
  }

  static String took(Run run) {
    return run.hasStartTime() && run.hasEndTime()
        ? between(run.getStartTime(), run.getEndTime())
        : "";
  }

  /** The times that a backfill fires, as far as the answer lists them. */
  public static void printTimes(
      Terminal terminal, BackfillScheduleResponse backfill, String zone, int limit) {
    var first = backfill.getDueTimesList().stream().limit(limit).toList();
    first.forEach(time -> terminal.line("  " + Formats.local(time, zone)));
    long rest = backfill.getCount() - first.size();
    if (rest > 1) {
      terminal.line("  … " + (rest - 1) + " more");
    }
    if (rest > 0) {
      terminal.line("  " + Formats.local(backfill.getLastDueTime(), zone));
    }
  }

  static String joined(String separator, String... parts) {
    return Stream.of(parts).filter(part -> !part.isEmpty()).collect(Collectors.joining(separator));
  }

  private static String origin(Run run) {
    return switch (run.getCause()) {
      case CAUSE_TRIGGERED -> joined(" by ", "triggered", run.getOrigin());
      case CAUSE_BACKFILL -> joined(" ", "backfill", shortIds(run.getOrigin()));
      case CAUSE_FOLLOW_UP, CAUSE_REDRIVE ->
          joined(" of ", word(run.getCause()), shortIds(run.getOrigin()));
      default -> "";
    };
  }

  private static String attempt(Run run) {
    if (run.getState() == RunState.RUN_STATE_RETRYING) {
      return "attempt %d failed, next at %s"
          .formatted(run.getAttempt(), Formats.utcMillis(run.getRetryTime()));
    }
    return run.getAttempt() > 1 ? "attempt " + run.getAttempt() : "";
  }

  /** A handler's text stays as it is. */
  private static String message(Run run) {
    return run.getState() == RunState.RUN_STATE_REPLACED
        ? shortIds(run.getMessage())
        : run.getMessage();
  }

  private static String between(Timestamp from, Timestamp to) {
    return Formats.duration(Millis.of(to) - Millis.of(from));
  }
}
