package io.belfry.testkit;

import com.google.protobuf.Timestamp;
import io.belfry.v1.Cause;
import io.belfry.v1.Run;
import io.belfry.v1.RunState;
import io.belfry.wire.Millis;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A firing and its latest attempt, as history would show it.
 *
 * @param attempt from 1; 0 for a topic, and while it waits its turn
 * @param startTime null until the attempt starts
 * @param endTime null until the attempt ends
 * @param message the result, the error, the latest progress or what it waits for
 */
public record RunSummary(
    String id,
    RunState state,
    Cause cause,
    int attempt,
    Instant dueTime,
    @Nullable Instant startTime,
    @Nullable Instant endTime,
    String message) {

  static RunSummary of(Run run) {
    return new RunSummary(
        run.getId(),
        run.getState(),
        run.getCause(),
        run.getAttempt(),
        instant(run.getDueTime()),
        run.hasStartTime() ? instant(run.getStartTime()) : null,
        run.hasEndTime() ? instant(run.getEndTime()) : null,
        run.getMessage());
  }

  static Instant instant(Timestamp time) {
    return Instant.ofEpochMilli(Millis.of(time));
  }
}
