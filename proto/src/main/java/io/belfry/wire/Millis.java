package io.belfry.wire;

import com.google.protobuf.Duration;
import com.google.protobuf.Timestamp;

/** Converts between protobuf's times and milliseconds, the unit that Belfry counts in. */
public final class Millis {
  private static final int NANOS_PER_MILLI = 1_000_000;

  private Millis() {}

  public static long of(Timestamp time) {
    return time.getSeconds() * 1000 + time.getNanos() / NANOS_PER_MILLI;
  }

  public static long of(Duration duration) {
    return duration.getSeconds() * 1000 + duration.getNanos() / NANOS_PER_MILLI;
  }

  public static Timestamp toTimestamp(long epochMillis) {
    return Timestamp.newBuilder()
        .setSeconds(Math.floorDiv(epochMillis, 1000))
        .setNanos(Math.floorMod(epochMillis, 1000) * NANOS_PER_MILLI)
        .build();
  }

  public static Duration toDuration(long millis) {
    return Duration.newBuilder()
        .setSeconds(millis / 1000)
        .setNanos((int) (millis % 1000) * NANOS_PER_MILLI)
        .build();
  }
}
