package io.belfry.benchmarks.belfry;

import io.belfry.client.Belfry;
import io.belfry.client.ScheduleBuilder;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Random;

/** The schedules that scenarios create, without their targets. */
public final class Schedules {
  @SuppressWarnings("TimeInStaticInitializer") // A schedule must be the same all through a run.
  private static final Instant FAR = Instant.now().plus(Duration.ofHours(8));

  private Schedules() {}

  public static ScheduleBuilder once(String name, Instant due) {
    return Belfry.schedule(name).when("at(" + due + ")");
  }

  /** A cron line for this second of each day. */
  static ScheduleBuilder daily(String name, Instant due) {
    LocalTime time = LocalTime.ofInstant(due, ZoneOffset.UTC);
    return Belfry.schedule(name)
        .when(time.getSecond() + " " + time.getMinute() + " " + time.getHour() + " * * ?");
  }

  /** One of 600 daily cron lines, none of which is due for eight hours. */
  public static String restingCron(int number) {
    LocalTime time = LocalTime.ofInstant(FAR, ZoneOffset.UTC).plusMinutes(number % 600);
    return time.getMinute() + " " + time.getHour() + " * * *";
  }

  /** Random letters, so that compression gains little. */
  public static String payload(int seed, int length) {
    var random = new Random(seed);
    char[] letters = new char[length];
    for (int i = 0; i < length; i++) {
      letters[i] = (char) ('a' + random.nextInt(26));
    }
    return new String(letters);
  }
}
