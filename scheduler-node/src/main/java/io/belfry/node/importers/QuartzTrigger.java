package io.belfry.node.importers;

/**
 * A row of Quartz's TRIGGERS, with that of its kind. As there, times are milliseconds, and one that
 * is not set is 0 or less.
 */
record QuartzTrigger(
    QuartzKey key,
    QuartzKey job,
    String description,
    String state,
    long start,
    long end,
    long next,
    int priority,
    int misfireInstruction,
    String calendar,
    JobData data,
    Kind kind) {

  /** How it repeats. */
  sealed interface Kind {}

  record Cron(String expression, String zone) implements Kind {}

  /** The repeat count is -1 for no end, and leaves out the first firing. */
  record Simple(long repeatCount, long intervalMillis, long timesTriggered) implements Kind {}

  record CalendarInterval(int interval, String unit, String zone, boolean skipsMissingHour)
      implements Kind {}

  /** A type that Belfry does not read, or one whose row is missing. */
  record Other(String type) implements Kind {}

  boolean isPaused() {
    return state.startsWith("PAUSED");
  }
}
