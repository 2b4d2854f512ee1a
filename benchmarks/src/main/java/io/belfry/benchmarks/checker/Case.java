package io.belfry.benchmarks.checker;

import com.google.protobuf.Timestamp;
import io.belfry.benchmarks.evidence.Dossier;
import io.belfry.benchmarks.evidence.Evidence;
import io.belfry.benchmarks.evidence.Fault;
import java.time.Instant;
import java.util.Locale;

/** One schedule name under examination, with what the faults of its run excuse. */
record Case(Dossier dossier, Evidence evidence, Verdict verdict) {
  /** Belfry's default {@code max-clock-skew}. A clock that is further out must not be used. */
  private static final long MAX_SKEW = 1_000;

  /** A node takes a while to learn of a wrong clock, and what it decides takes a while to land. */
  private static final long CLOCK_AFTERMATH = 15_000;

  /** Two readings of one clock are each cut to the millisecond. */
  private static final long ROUNDING = 2;

  static long millis(Timestamp time) {
    return time.getSeconds() * 1000 + time.getNanos() / 1_000_000;
  }

  static Instant at(long millis) {
    return Instant.ofEpochMilli(millis);
  }

  /** The last words of a constant's name, such as "paused". */
  static String word(Enum<?> constant, String prefix) {
    return constant.name().substring(prefix.length()).toLowerCase(Locale.ROOT);
  }

  void breach(Breach breach, String detail) {
    verdict.add(breach, dossier.name(), detail);
  }

  /** Whether all that is due at this time must be over. */
  boolean isSettled(long due) {
    return due <= evidence.cutoff();
  }

  /** How far an owner's clock may rightly have been from the true time: 0 unless it was set. */
  long allowedSkew(long time) {
    long error = 0;
    for (Fault fault : evidence.faults()) {
      if (fault.from() - CLOCK_AFTERMATH <= time && time <= fault.to() + CLOCK_AFTERMATH) {
        error += Math.abs(fault.clockError());
      }
    }
    return error == 0 ? 0 : Math.min(error, MAX_SKEW) + ROUNDING;
  }

  boolean mayHaveGoneWith(String topic, long published) {
    return evidence.faults().stream()
        .map(Fault::deletion)
        .anyMatch(
            gone ->
                gone != null
                    && gone.topic().equals(topic)
                    && gone.from() <= published
                    && published <= gone.to());
  }
}
