package io.belfry.core.shard.simulation;

import com.google.protobuf.ByteString;
import com.google.protobuf.FieldMask;
import com.google.protobuf.util.Durations;
import io.belfry.core.shard.simulation.Judge.Ask;
import io.belfry.internal.v1.Action;
import io.belfry.internal.v1.Command;
import io.belfry.v1.BackfillScheduleRequest;
import io.belfry.v1.HandlerTarget;
import io.belfry.v1.MissedPolicy;
import io.belfry.v1.OverlapPolicy;
import io.belfry.v1.Policies;
import io.belfry.v1.Queue;
import io.belfry.v1.Schedule;
import io.belfry.v1.Timing;
import io.belfry.v1.UpdateQueueRequest;
import io.belfry.v1.UpdateScheduleRequest;
import io.belfry.wire.Millis;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Makes up requests, and repeats some. Schedules s0 and s1 go to topics, the rest to handlers. */
final class Clients {
  private static final int SCHEDULES = 6;
  private static final long REQUEST_MEMORY_MILLIS = 30 * 60_000;
  private static final List<Action> ACTIONS =
      List.of(
          Action.ACTION_GET,
          Action.ACTION_PAUSE,
          Action.ACTION_RESUME,
          Action.ACTION_RESUME,
          Action.ACTION_TRIGGER,
          Action.ACTION_DELETE);

  private record Sent(Ask ask, long millis) {}

  private final Random random;
  private final List<Sent> sent = new ArrayList<>();
  private int requests;

  Clients(Random random) {
    this.random = random;
  }

  Ask act(String name, Action action) {
    return new Ask(command(name).setAction(action).build(), null);
  }

  Ask limitQueue(int rate, boolean paused) {
    var queue =
        Queue.newBuilder().setConcurrency(RunJudge.CONCURRENCY).setRate(rate).setPaused(paused);
    var update =
        UpdateQueueRequest.newBuilder()
            .setQueue(queue)
            .setUpdateMask(FieldMask.newBuilder().addPaths("*"));
    return new Ask(
        command("default/" + RunJudge.LIMITED_QUEUE).setUpdateQueue(update).build(), null);
  }

  Ask next(long now, List<String> living) {
    sent.removeIf(old -> now - old.millis() > REQUEST_MEMORY_MILLIS);
    if (!sent.isEmpty() && random.nextInt(5) == 0) {
      return sent.get(Math.max(0, sent.size() - 1 - random.nextInt(10))).ask();
    }
    int number = random.nextInt(SCHEDULES);
    var command = command("default/s" + number);
    Plan plan = null;
    int kind = random.nextInt(24);
    if (kind < 6) {
      plan = Plan.random(random, now);
      command.setCreate(
          schedule(number, plan).setPolicies(policies(number)).setPaused(random.nextInt(6) == 0));
    } else if (kind < 10) {
      plan = random.nextBoolean() ? Plan.random(random, now) : null;
      command.setUpdate(UpdateScheduleRequest.newBuilder().setSchedule(schedule(number, plan)));
    } else if (kind == 10) {
      var range = BackfillScheduleRequest.newBuilder().setRate(1 + random.nextInt(3));
      command.setBackfill(
          range
              .setStartTime(Millis.toTimestamp(now - random.nextInt(40_000)))
              .setEndTime(Millis.toTimestamp(now)));
    } else if (kind == 11) {
      command.setCancel("");
    } else if (kind == 12 && living.contains(command.getName())) {
      // Not repeated: after a delete it would bring the schedule back.
      return new Ask(command.setRedrive("").build(), null);
    } else if (kind == 13) {
      return limitQueue(1 + random.nextInt(5), random.nextInt(3) == 0);
    } else {
      command.setAction(ACTIONS.get(random.nextInt(ACTIONS.size())));
    }
    var ask = new Ask(command.build(), plan);
    sent.add(new Sent(ask, now));
    return ask;
  }

  private Command.Builder command(String name) {
    return Command.newBuilder().setName(name).setRequestId("request-" + ++requests);
  }

  private Schedule.Builder schedule(int number, Plan plan) {
    var schedule = Schedule.newBuilder().setPayload(ByteString.copyFromUtf8("payload-" + requests));
    if (number < 2) {
      schedule.setTopic(random.nextBoolean() ? "a" : "b");
    } else {
      schedule.setHandler(
          HandlerTarget.newBuilder()
              .setName("job")
              .setQueue(random.nextBoolean() ? "default" : RunJudge.LIMITED_QUEUE));
    }
    return plan == null
        ? schedule
        : schedule.setTiming(Timing.newBuilder().setExpression(plan.expression()));
  }

  private Policies.Builder policies(int number) {
    var policies =
        Policies.newBuilder().setMissed(MissedPolicy.forNumber(Math.max(1, random.nextInt(4))));
    policies.setMissedAfter(Durations.fromSeconds(5 + random.nextInt(60)));
    if (random.nextInt(3) == 0) {
      policies.setSucceedBy(Durations.fromSeconds(1 + random.nextInt(30)));
    }
    if (number < 2) {
      return policies;
    }
    policies
        .setOverlap(OverlapPolicy.forNumber(1 + random.nextInt(5)))
        .setAtMostOnce(random.nextInt(4) == 0)
        .setMaxAttempts(policies.getAtMostOnce() ? 1 : 1 + random.nextInt(3))
        .setTimeout(Durations.fromSeconds(2 + random.nextInt(60)))
        .setPauseAfterFailures(random.nextInt(3) == 0 ? 2 : 0);
    if (random.nextBoolean()) {
      // Only lower numbers, so that there are no cycles.
      policies
          .addOnSuccess("default/s" + random.nextInt(number))
          .addOnFailure("default/s" + random.nextInt(number));
    }
    return policies;
  }
}
