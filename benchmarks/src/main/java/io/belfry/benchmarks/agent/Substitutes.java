package io.belfry.benchmarks.agent;

import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** What the classes that {@link NodeAgent} has rewritten call. */
public final class Substitutes {
  private static final ClockOffset OFFSET =
      new ClockOffset(Path.of(System.getProperty(NodeAgent.CLOCK_FILE)));

  private Substitutes() {}

  public static long currentTimeMillis() {
    return System.currentTimeMillis() + OFFSET.millis();
  }

  public static Instant now() {
    return Instant.now().plusMillis(OFFSET.millis());
  }

  public static Clock systemUTC() {
    return new WrongClock(ZoneOffset.UTC);
  }

  /** A transactional id that no other process shares, and that therefore fences none. */
  public static @Nullable String unshared(@Nullable String transactionalId) {
    return transactionalId == null ? null : transactionalId + "." + ProcessHandle.current().pid();
  }

  private static final class WrongClock extends Clock {
    private final ZoneId zone;

    WrongClock(ZoneId zone) {
      this.zone = zone;
    }

    @Override
    public ZoneId getZone() {
      return zone;
    }

    @Override
    public Clock withZone(ZoneId other) {
      return new WrongClock(other);
    }

    @Override
    public Instant instant() {
      return now();
    }
  }
}
