package io.belfry.core.shard;

import io.belfry.internal.v1.FollowUp;
import io.belfry.internal.v1.Letter;
import io.belfry.internal.v1.OpenRun;
import io.belfry.v1.Cause;
import io.belfry.v1.Policies;
import io.belfry.v1.RunState;
import io.belfry.v1.Schedule;
import io.belfry.v1.SkipReason;
import io.belfry.wire.Names;
import java.util.List;
import java.util.stream.Stream;

/**
 * Firings that one run asks of other schedules. The request leaves in the transaction that ends the
 * run, and is taken in the one that moves the receiver's inbox position, so it counts exactly once.
 */
public final class FollowUps {
  private static final int MAX_ANCESTORS = 32;

  /** A waiting follow-up holds its ancestors' names, and its cursor must fit in a Kafka record. */
  private static final int MAX_CURSOR_BYTES = 256 * 1024;

  private FollowUps() {}

  /** The full names of all that the schedule with this full name may trigger. */
  public static List<String> targetsOf(String name, Policies policies) {
    return fullNames(
        name,
        Stream.of(
            policies.getOnSuccessList(),
            policies.getOnFailureList(),
            policies.getOnConformingList(),
            policies.getOnNonconformingList()));
  }

  static String fullName(String parent, String target) {
    return target.contains("/") ? target : Names.namespaceOf(parent) + "/" + target;
  }

  /** For a firing that has been published to its topic, or has ended other than by a cancel. */
  static void send(Context context, Schedule schedule, OpenRun run, RunState end) {
    Policies policies = schedule.getPolicies();
    List<String> byOutcome =
        end == RunState.RUN_STATE_SUCCEEDED
            ? policies.getOnSuccessList()
            : policies.getOnFailureList();
    List<String> byCalendar =
        run.getFlagged() ? policies.getOnNonconformingList() : policies.getOnConformingList();
    for (String target : fullNames(run.getSchedule(), Stream.of(byOutcome, byCalendar))) {
      var followUp =
          FollowUp.newBuilder()
              .setSchedule(target)
              .setParentId(run.getId())
              .addAllAncestors(run.getAncestorsList())
              .addAncestors(run.getSchedule())
              .setTraceParent(Firing.traceParent(schedule, run));
      context.send(
          context.settings().shardOfName().applyAsInt(target),
          Letter.newBuilder().setFollowUp(followUp));
    }
  }

  static void receive(Context context, FollowUp followUp, long now) {
    String name = followUp.getSchedule();
    var entry = context.state().schedules.get(name);
    SkipReason refusal;
    if (entry == null) {
      refusal = SkipReason.SKIP_REASON_NOT_FOUND;
    } else if (followUp.getAncestorsList().contains(name)
        || followUp.getAncestorsCount() > MAX_ANCESTORS) {
      // The API refuses cycles, but two edits at one moment can still close one.
      refusal = SkipReason.SKIP_REASON_CYCLE;
    } else if (entry.cursor().getPaused()) {
      refusal = SkipReason.SKIP_REASON_PAUSED;
    } else if (!context.room().mayWait(entry, entry.cursor().getWaitingCount(), 1)
        || entry.cursor().getSerializedSize() > MAX_CURSOR_BYTES) {
      refusal = SkipReason.SKIP_REASON_BUFFER_FULL;
    } else {
      Schedule schedule = entry.definition().getSchedule();
      var walk = new Walk(context, entry, schedule, now);
      walk.fireOnRequest(
          OpenRun.newBuilder()
              .setId(context.ids().caused(schedule.getUid(), followUp.getParentId(), now))
              .setCause(Cause.CAUSE_FOLLOW_UP)
              .setOrigin(followUp.getParentId())
              .addAllAncestors(followUp.getAncestorsList())
              .setTraceParent(followUp.getTraceParent()));
      walk.advance();
      return;
    }
    String detail = "asked for by " + String.join(" -> ", followUp.getAncestorsList());
    var skip = Events.skipOf(now, now, 1, refusal, detail).setCause(Cause.CAUSE_FOLLOW_UP);
    context.transaction().record(Events.skip(name, skip.build(), now));
    context.transaction().countSkipped(refusal, 1);
  }

  private static List<String> fullNames(String parent, Stream<List<String>> lists) {
    return lists.flatMap(List::stream).map(target -> fullName(parent, target)).distinct().toList();
  }
}
