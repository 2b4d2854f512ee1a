package io.belfry.core.recurrence;

import io.belfry.core.recurrence.Occurrence.Verdict;

/**
 * A nominal time after the calendar has had its say and before jitter, planned for {@code time}.
 */
record Slot(long nominal, long time, Verdict verdict, String reason) {
  static Slot unchanged(long nominal) {
    return new Slot(nominal, nominal, Verdict.FIRE, "");
  }
}
