package io.belfry.benchmarks.workload;

import com.google.protobuf.ByteString;
import com.google.protobuf.util.Durations;
import com.google.protobuf.util.Timestamps;
import io.belfry.benchmarks.evidence.Plan;
import io.belfry.benchmarks.evidence.Plan.Style;
import io.belfry.benchmarks.evidence.Request;
import io.belfry.benchmarks.evidence.Times;
import io.belfry.v1.Dialect;
import io.belfry.v1.HandlerTarget;
import io.belfry.v1.MissedPolicy;
import io.belfry.v1.OverlapPolicy;
import io.belfry.v1.Policies;
import io.belfry.v1.Schedule;
import io.belfry.v1.Timing;
import java.time.Instant;
import java.util.Random;

/** Makes plans, and puts them in the API's terms. */
final class Plans {
  static final int VARIETY = 8;

  /** Times fall on these marks, so that they share transactions and spare the processors. */
  private static final long MARK = 250;

  private Plans() {}

  /** One of {@link #VARIETY} combinations of target and policies. */
  static Plan of(int variety, Times times) {
    return switch (variety % VARIETY) {
      case 0 -> new Plan(Style.EVERY_RUN, Handlers.QUICK, times);
      case 1 -> new Plan(Style.EVERY_RUN, Handlers.FLAKY, times);
      case 2 -> new Plan(Style.ONE_AT_A_TIME, Handlers.SLOW, times);
      case 3 -> new Plan(Style.ONE_AT_A_TIME, Handlers.FLAKY, times);
      case 4 -> new Plan(Style.AT_MOST_ONCE, Handlers.QUICK, times);
      case 5 -> new Plan(Style.TOPIC, Workload.DOOMED_TOPIC, times);
      default -> new Plan(Style.TOPIC, Workload.TOPIC, times);
    };
  }

  /** A start in the past, on one of a second's marks. */
  static long start(int mark) {
    return (System.currentTimeMillis() / 1000 - 60) * 1000 + mark % (1000 / MARK) * MARK;
  }

  static Times recurring(Random random) {
    long start = start(random.nextInt(4));
    return random.nextInt(4) == 0
        ? new Times(Times.Form.CRON, start, 1000L * random.nextInt(1, 6))
        : Times.every(MARK * random.nextInt(2, 13), start);
  }

  static Times once(Random random) {
    long now = System.currentTimeMillis() / 1000 * 1000;
    return new Times(Times.Form.ONCE, now + 1000L * random.nextInt(1, 10), 0);
  }

  static Schedule schedule(Request request) {
    Plan plan = request.plan();
    var schedule =
        Schedule.newBuilder()
            .setName(request.schedule())
            .setTiming(timing(plan.times()))
            .setPayload(ByteString.copyFromUtf8(request.tag()));
    if (plan.style() == Style.TOPIC) {
      return schedule.setTopic(plan.target()).build();
    }
    var policies = Policies.newBuilder().setMissedAfter(Durations.fromMillis(Plan.MISSED_AFTER));
    if (plan.style() != Style.ONE_AT_A_TIME) {
      policies.setOverlap(OverlapPolicy.OVERLAP_POLICY_ALLOW);
      policies.setMissed(MissedPolicy.MISSED_POLICY_ALL);
    }
    if (plan.style() == Style.AT_MOST_ONCE) {
      policies.setAtMostOnce(true);
    } else {
      policies.setMaxAttempts(Plan.MAX_ATTEMPTS).setRetryDelay(Durations.fromMillis(MARK));
    }
    return schedule
        .setHandler(HandlerTarget.newBuilder().setName(plan.target()))
        .setPolicies(policies)
        .build();
  }

  private static Timing.Builder timing(Times times) {
    var from = Timing.newBuilder().setStartTime(Timestamps.fromMillis(times.start()));
    return switch (times.form()) {
      case EVERY -> from.setExpression("every " + times.period() + "ms");
      case CRON ->
          from.setExpression("*/" + times.period() / 1000 + " * * * * *")
              .setDialect(Dialect.DIALECT_SPRING);
      case ONCE ->
          Timing.newBuilder().setExpression("at(" + Instant.ofEpochMilli(times.start()) + ")");
    };
  }
}
