package io.belfry.benchmarks.testbed;

import java.time.Clock;
import java.time.Instant;
import java.util.function.LongSupplier;
import org.apache.kafka.common.utils.Time;

/** Prints the time as read in five ways. The agent would leave it alone in its own package. */
public final class ClockReader {
  private ClockReader() {}

  public static void main(String[] arguments) {
    System.out.println(System.currentTimeMillis());
    System.out.println(Instant.now().toEpochMilli());
    System.out.println(Clock.systemUTC().millis());
    System.out.println(Time.SYSTEM.milliseconds());
    print(System::currentTimeMillis);
  }

  private static void print(LongSupplier clock) {
    System.out.println(clock.getAsLong());
  }
}
