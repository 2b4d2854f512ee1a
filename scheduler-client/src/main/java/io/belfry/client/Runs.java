package io.belfry.client;

import static io.belfry.client.Calls.newRequestId;
import static io.belfry.v1.RunServiceGrpc.getBackfillScheduleMethod;
import static io.belfry.v1.RunServiceGrpc.getCancelRunMethod;
import static io.belfry.v1.RunServiceGrpc.getListDeadLettersMethod;
import static io.belfry.v1.RunServiceGrpc.getRedriveDeadLettersMethod;

import io.belfry.v1.BackfillScheduleRequest;
import io.belfry.v1.BackfillScheduleResponse;
import io.belfry.v1.CancelRunRequest;
import io.belfry.v1.Event;
import io.belfry.v1.ListDeadLettersRequest;
import io.belfry.v1.ListDeadLettersResponse;
import io.belfry.v1.RedriveDeadLettersRequest;
import io.belfry.v1.Run;
import io.belfry.wire.Millis;
import java.time.Instant;

/** Cancels, backfills and dead letters. From {@link Belfry#runs}, and retried as it is. */
public final class Runs {
  private final Calls calls;

  Runs(Calls calls) {
    this.calls = calls;
  }

  /** Whether the run's state is final. */
  public static boolean hasEnded(Run run) {
    return switch (run.getState()) {
      case RUN_STATE_PUBLISHED,
          RUN_STATE_SUCCEEDED,
          RUN_STATE_FAILED,
          RUN_STATE_CANCELLED,
          RUN_STATE_REPLACED,
          RUN_STATE_UNKNOWN ->
          true;
      default -> false;
    };
  }

  /** Cancels all that a schedule has open, waiting or backfilling, and says how many that was. */
  public int cancel(String schedule) {
    return cancel(schedule, "");
  }

  /** Cancels a run or a backfill by its id or the first 8 digits of it, or fails with NOT_FOUND. */
  public int cancel(String schedule, String id) {
    var request = CancelRunRequest.newBuilder().setName(schedule).setId(id);
    return calls
        .call(getCancelRunMethod(), request.setRequestId(newRequestId()).build())
        .getCancelled();
  }

  /** Fires the schedule's times in a past range, both ends included. Returns once it has begun. */
  public BackfillScheduleResponse backfill(String schedule, Instant from, Instant to) {
    return backfill(
        BackfillScheduleRequest.newBuilder()
            .setName(schedule)
            .setStartTime(Millis.toTimestamp(from.toEpochMilli()))
            .setEndTime(Millis.toTimestamp(to.toEpochMilli()))
            .build());
  }

  /** As {@link #backfill(String, Instant, Instant)}, with a choice of rate or a dry run. */
  public BackfillScheduleResponse backfill(BackfillScheduleRequest request) {
    String id = request.getRequestId().isEmpty() ? newRequestId() : request.getRequestId();
    return calls.call(getBackfillScheduleMethod(), request.toBuilder().setRequestId(id).build());
  }

  /** The schedule's runs that ended as FAILED or UNKNOWN, oldest first. */
  public Iterable<Event> deadLetters(String schedule) {
    return deadLetters(ListDeadLettersRequest.newBuilder().setName(schedule).build());
  }

  /** The dead letters that match, by schedule and then by due time. */
  public Iterable<Event> deadLetters(ListDeadLettersRequest filter) {
    return new Pages<>(
        filter.getPageToken(),
        token ->
            calls.call(getListDeadLettersMethod(), filter.toBuilder().setPageToken(token).build()),
        ListDeadLettersResponse::getDeadLettersList,
        ListDeadLettersResponse::getNextPageToken);
  }

  /** Runs all the schedule's dead letters again and says how many, or fails with NOT_FOUND. */
  public int redrive(String schedule) {
    return redrive(schedule, "");
  }

  /** As {@link #redrive(String)} for one dead letter, by its id or the first 8 digits of it. */
  public int redrive(String schedule, String id) {
    var request = RedriveDeadLettersRequest.newBuilder().setName(schedule).setId(id);
    return calls
        .call(getRedriveDeadLettersMethod(), request.setRequestId(newRequestId()).build())
        .getRedriven();
  }
}
