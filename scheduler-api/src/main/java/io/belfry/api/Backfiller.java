package io.belfry.api;

import static io.belfry.wire.Millis.toTimestamp;

import io.belfry.core.recurrence.Occurrence;
import io.belfry.core.recurrence.Timetable;
import io.belfry.internal.v1.Action;
import io.belfry.internal.v1.Position;
import io.belfry.v1.BackfillScheduleRequest;
import io.belfry.v1.BackfillScheduleResponse;
import io.belfry.v1.Schedule;
import io.belfry.wire.InvalidFieldException;
import io.grpc.Status;
import java.time.Duration;

/** Checks and counts a backfill here, so that its shard need not, and then starts it. Blocks. */
record Backfiller(Owners owners) {
  private static final int DEFAULT_RATE = 100;
  private static final int MAX_RATE = 10_000;
  private static final int MAX_TIMES = 100_000;
  private static final int MAX_SHOWN = 100;
  private static final long MAX_RANGE_MILLIS = Duration.ofDays(3_660).toMillis();

  /** A caller's "now" may be a little ahead of ours. */
  private static final long FUTURE_MILLIS = 60_000;

  BackfillScheduleResponse backfill(BackfillScheduleRequest request) {
    if (!request.hasStartTime()) {
      throw new InvalidFieldException("start_time", "is required");
    }
    if (request.getRate() < 0 || request.getRate() > MAX_RATE) {
      throw new InvalidFieldException("rate", "must be from 1 to 10,000 a second");
    }
    long now = owners.now();
    long from = Requests.millis("start_time", true, request.getStartTime(), now);
    long asked = Requests.millis("end_time", request.hasEndTime(), request.getEndTime(), now);
    if (asked > now + FUTURE_MILLIS) {
      throw new InvalidFieldException("end_time", "is in the future; a backfill fires past times");
    }
    if (asked < from) {
      throw new InvalidFieldException("start_time", "is after the end of the range");
    }
    if (asked - from > MAX_RANGE_MILLIS) {
      throw new InvalidFieldException("start_time", "a backfill covers at most ten years");
    }
    long until = Math.min(asked, now);
    var get = Requests.read(request.getName()).setAction(Action.ACTION_GET);
    var response = count(owners.toOwner(get.build()).join().getSchedule(), from, until);
    if (!request.getDryRun() && response.getCount() > 0) {
      var checked =
          request.toBuilder()
              .setEndTime(toTimestamp(until))
              .setRate(request.getRate() == 0 ? DEFAULT_RATE : request.getRate());
      var command =
          Requests.change(request.getName(), "", request.getRequestId()).setBackfill(checked);
      response.setId(owners.toOwner(command.build()).join().getBackfillId());
    }
    return response.build();
  }

  private BackfillScheduleResponse.Builder count(Schedule schedule, long from, long until) {
    Timetable whole = Previewer.timetable(owners, schedule.getName(), schedule.getTiming());
    if (whole.isFixedDelay()) {
      throw Status.FAILED_PRECONDITION
          .withDescription(
              schedule.getName()
                  + " counts from the end of each run, so it has no past times to fire")
          .asRuntimeException();
    }
    Timetable timetable = whole.from(from);
    var response = BackfillScheduleResponse.newBuilder();
    for (Occurrence next = timetable.nextFiring(Position.getDefaultInstance(), until);
        next != null;
        next = timetable.nextFiring(next.after(), until)) {
      if (response.getCount() == MAX_TIMES) {
        throw new InvalidFieldException(
            "start_time", "the range holds more than 100,000 times; split it");
      }
      response.setCount(response.getCount() + 1).setLastDueTime(toTimestamp(next.dueMillis()));
      if (response.getDueTimesCount() < MAX_SHOWN) {
        response.addDueTimes(response.getLastDueTime());
      }
    }
    return response;
  }
}
