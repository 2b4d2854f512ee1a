package io.belfry.testkit;

import io.belfry.client.Belfry;
import io.belfry.client.ScheduleBuilder;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.AutoClose;

/** A kit, and shorthand for a schedule called {@code job} with a handler called {@code work}. */
abstract class KitTest {
  /** A Monday. */
  static final Instant START = Instant.parse("2027-03-01T00:00:00Z");

  @AutoClose final TestKit kit = TestKit.startingAt(START, "UTC");
  final Belfry client = kit.client();

  static ScheduleBuilder job(String when) {
    return Belfry.schedule("job").when(when).handler("work");
  }

  static Duration minutes(long count) {
    return Duration.ofMinutes(count);
  }

  static Instant minute(long number) {
    return START.plus(minutes(number));
  }

  void create(ScheduleBuilder schedule) {
    client.create(schedule.build());
  }

  <T> List<T> runs(Function<RunSummary, T> part) {
    return kit.runs("job").stream().map(part).toList();
  }
}
