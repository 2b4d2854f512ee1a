package io.belfry.benchmarks.scenario;

import java.time.Instant;

/**
 * Schedules that each fire once in a period.
 *
 * @param spread whether they are spread evenly over the period, or all due as it begins
 * @param start when the first period begins
 */
public record Cadence(Series schedules, int periodSeconds, boolean spread, Instant start) {
  public long periodMillis() {
    return 1000L * periodSeconds;
  }

  /** A schedule's first due time, in milliseconds. It never falls as the number rises. */
  public long first(int number) {
    return start.toEpochMilli() + (spread ? number * periodMillis() / schedules.count() : 0);
  }

  /** The firings that are due in a span. */
  Tally due(Span span) {
    var counter = new Tally.Counter();
    long period = periodMillis();
    long from = Math.max(span.from().toEpochMilli(), start.toEpochMilli());
    long to = span.to().toEpochMilli();
    for (int number = 0; number < schedules.count(); number++) {
      String name = schedules.name(number);
      for (long due = from + Math.floorMod(first(number) - from, period); due < to; due += period) {
        counter.add(name, due);
      }
    }
    return counter.read();
  }
}
