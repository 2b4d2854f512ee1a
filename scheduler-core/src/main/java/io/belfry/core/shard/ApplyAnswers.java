package io.belfry.core.shard;

import io.belfry.core.recurrence.Previews;
import io.belfry.core.shard.Declarations.Decision;
import io.belfry.core.shard.Declarations.Future;
import io.belfry.internal.v1.Command;
import io.belfry.internal.v1.Result;
import io.belfry.v1.Applied;
import io.belfry.v1.ApplyOutcome;
import io.belfry.v1.PreviewTime;
import io.belfry.v1.Schedule;
import io.belfry.v1.ScheduleStatus;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Says what an apply comes to, before any of it is done. */
record ApplyAnswers(Context context) {
  private static final int NEXT_TIMES = 3;

  /** So that the answer to a batch fits in a message. */
  private static final int MAX_SHOWN_CONTENT_BYTES = 2048;

  Result to(Command command, Decision decision, long now) {
    var applied =
        Applied.newBuilder().setOutcome(decision.outcome()).setWrites(decision.write() != null);
    var schedule = Schedule.newBuilder().setName(command.getName());
    if (command.getApply().getDetailed()
        && (decision.write() != null || decision.future() != null)) {
      detail(decision, schedule, applied, now);
    }
    List<String> warnings = warnings(decision);
    if (!warnings.isEmpty()) {
      schedule.getStatusBuilder().addAllWarnings(warnings);
    }
    return Result.newBuilder().setSchedule(schedule).setApplied(applied).build();
  }

  private static List<String> warnings(Decision decision) {
    Future future = decision.future();
    if (future == null) {
      return List.of();
    }
    return decision.outcome() == ApplyOutcome.APPLY_OUTCOME_COMPLETED && decision.after() == null
        ? List.of("it is not created: all its times are past, or outside its start and end")
        : future.timetable().warnings();
  }

  private void detail(
      Decision decision, Schedule.Builder schedule, Applied.Builder applied, long now) {
    String name = schedule.getName();
    Schedule before =
        context.state().schedules.get(name) == null ? null : new Views(context).get(name, now);
    Schedule after = decision.after();
    boolean small = isSmall(before) && isSmall(after);
    if (before != null) {
      applied.setPrevious(small ? before : outline(before));
    }
    if (after == null) {
      return;
    }
    schedule.mergeFrom(small ? after : outline(after));
    ScheduleStatus.Builder status = schedule.getStatusBuilder();
    Future future = decision.future();
    if (future == null) {
      status.addAllNextTimes(applied.getPrevious().getStatus().getNextTimesList());
    } else if (!after.getPaused()) {
      Previews.of(future.timetable(), future.position(), NEXT_TIMES).getTimesList().stream()
          .filter(time -> !time.getDropped())
          .map(PreviewTime::getDueTime)
          .forEach(status::addNextTimes);
    }
    if (before != null) {
      applied.addAllFields(
          FieldPaths.differing(before.toBuilder().clearEtag().clearStatus().build(), after));
    }
  }

  private static boolean isSmall(@Nullable Schedule schedule) {
    return schedule == null
        || schedule.getSerializedSize() - outline(schedule).getSerializedSize()
            <= MAX_SHOWN_CONTENT_BYTES;
  }

  private static Schedule outline(Schedule schedule) {
    return schedule.toBuilder().clearPayload().clearHeaders().build();
  }
}
