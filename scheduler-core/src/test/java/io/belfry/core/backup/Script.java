package io.belfry.core.backup;

import static io.belfry.core.backup.Asks.about;
import static io.belfry.core.backup.Asks.act;
import static io.belfry.core.backup.Asks.backfill;
import static io.belfry.core.backup.Asks.calendarDenying;
import static io.belfry.core.backup.Asks.creation;
import static io.belfry.core.backup.Asks.limit;
import static io.belfry.core.backup.Asks.toQueue;
import static io.belfry.core.backup.Asks.toTopic;
import static io.belfry.core.backup.Asks.update;

import com.google.protobuf.ByteString;
import io.belfry.internal.v1.Action;
import io.belfry.internal.v1.Command;
import io.belfry.v1.DeniedPolicy;
import io.belfry.v1.OverlapPolicy;
import io.belfry.v1.Policies;
import io.belfry.v1.Queue;
import io.belfry.v1.Schedule;
import io.belfry.v1.Timing;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What users do, by seed. Shards take turns at permits and letters, so nothing here lets that order
 * matter: runs on the limited queue may overlap and are left alone, and follow-ups go to a topic.
 */
final class Script {
  static final String LIMITED_QUEUE = "default/limited";
  static final int CONCURRENCY = 2;
  static final String FRAIL_TOPIC = "frail";

  private static final String CALENDAR = "default/days";
  private static final String FOLLOWER = "default/follower";
  private static final List<String> LIMITED = List.of("default/limited1", "default/limited2");
  private static final int EDITED = 9;

  private final Random random;
  private final List<Command> sent = new ArrayList<>();

  Script(long seed) {
    random = new Random(seed);
  }

  static List<String> names() {
    return Stream.of(IntStream.range(0, EDITED).mapToObj(Script::edited), LIMITED.stream())
        .flatMap(names -> names)
        .toList();
  }

  List<Command.Builder> opening() {
    var commands = new ArrayList<Command.Builder>();
    commands.add(limit(LIMITED_QUEUE, Queue.newBuilder().setConcurrency(CONCURRENCY)));
    commands.add(calendar());
    commands.add(creation(toTopic(FOLLOWER, "every 24h", "follow-ups")));
    for (String name : LIMITED) {
      commands.add(creation(toQueue(name, "every 6s", "limited").setPolicies(overlapping())));
    }
    IntStream.range(0, EDITED).forEach(number -> commands.add(creation(schedule(number))));
    return commands;
  }

  /** One in six is a repeat. */
  Command.Builder next(long now) {
    if (!sent.isEmpty() && random.nextInt(6) == 0) {
      return sent.get(random.nextInt(sent.size())).toBuilder();
    }
    var command = fresh(now).setRequestId("request-" + sent.size());
    sent.add(command.build());
    return command;
  }

  boolean togglesTopic() {
    return random.nextInt(15) == 0;
  }

  private Command.Builder fresh(long now) {
    int number = random.nextInt(EDITED);
    String name = edited(number);
    return switch (random.nextInt(16)) {
      case 0, 1 -> creation(schedule(number));
      case 2 -> update(name, Schedule.newBuilder().setTiming(timing(number)));
      case 3, 4 -> update(name, Schedule.newBuilder().setPayload(payload()));
      case 5 -> act(name, Action.ACTION_PAUSE);
      case 6, 7 -> act(name, Action.ACTION_RESUME);
      case 8, 9 -> act(name, Action.ACTION_TRIGGER);
      case 10 -> act(name, random.nextBoolean() ? Action.ACTION_DELETE : Action.ACTION_SKIP_NEXT);
      case 11 -> backfill(name, now - random.nextInt(60_000), now);
      case 12 -> random.nextBoolean() ? about(name).setCancel("") : about(name).setRedrive("");
      case 13 ->
          limit(
              LIMITED_QUEUE,
              Queue.newBuilder().setConcurrency(CONCURRENCY).setRate(1 + random.nextInt(4)));
      default -> random.nextInt(4) == 0 ? act(CALENDAR, Action.ACTION_DELETE_CALENDAR) : calendar();
    };
  }

  private Command.Builder calendar() {
    return calendarDenying(CALENDAR, random.nextBoolean() ? "2026-03-02" : "2026-03-03");
  }

  private Schedule.Builder schedule(int number) {
    var schedule =
        number < 4
            ? toTopic(edited(number), "", number % 2 == 0 ? FRAIL_TOPIC : "sound")
            : toQueue(edited(number), "", "default").setPolicies(policies());
    return schedule.setTiming(timing(number)).setPayload(payload());
  }

  private Policies.Builder policies() {
    var policies =
        random.nextInt(4) == 0
            ? overlapping().setAtMostOnce(true).setMaxAttempts(1)
            : overlapping().setOverlap(OverlapPolicy.forNumber(1 + random.nextInt(5)));
    return policies.addOnSuccess(FOLLOWER).addOnFailure(FOLLOWER);
  }

  private static Policies.Builder overlapping() {
    return Policies.newBuilder().setOverlap(OverlapPolicy.OVERLAP_POLICY_ALLOW).setMaxAttempts(2);
  }

  private Timing.Builder timing(int number) {
    var timing = Timing.newBuilder().setExpression("*/" + (3 + random.nextInt(10)) + " * * * * ?");
    return number == 1 || number == 3
        ? timing.setCalendar("days").setOnDenied(DeniedPolicy.DENIED_POLICY_NEXT)
        : timing;
  }

  private ByteString payload() {
    return ByteString.copyFromUtf8("payload " + random.nextInt(1000));
  }

  private static String edited(int number) {
    return "default/s" + number;
  }
}
