package io.belfry.core.shard;

import static io.belfry.wire.InvalidFieldException.quote;

import com.google.protobuf.Duration;
import com.google.protobuf.util.Durations;
import io.belfry.core.recurrence.Timetable;
import io.belfry.v1.DeniedPolicy;
import io.belfry.v1.Dialect;
import io.belfry.v1.MissedPolicy;
import io.belfry.v1.OverlapPolicy;
import io.belfry.v1.Policies;
import io.belfry.v1.Schedule;
import io.belfry.v1.Timing;
import io.belfry.wire.InvalidFieldException;
import io.belfry.wire.Millis;
import io.belfry.wire.Names;
import java.util.List;
import java.util.Set;

/** Refuses policies that are out of range or contradict each other. Only given values can. */
final class PolicyRules {
  private static final int MAX_ATTEMPTS = 1_000;
  private static final int MAX_FOLLOW_UPS = 16;
  private static final int MAX_DAYS = 366;
  private static final Set<String> FOR_ANY_TARGET =
      Set.of(
          "missed",
          "missed_after",
          "catch_up_window",
          "succeed_by",
          "on_conforming",
          "on_nonconforming");
  private static final Set<String> AT_LEAST_A_SECOND =
      Set.of("missed_after", "catch_up_window", "succeed_by");

  private PolicyRules() {}

  static void check(Schedule schedule) {
    if (!schedule.hasPolicies()) {
      return;
    }
    Policies policies = schedule.getPolicies();
    require(policies.getMissed() != MissedPolicy.UNRECOGNIZED, "missed", "is not a known policy");
    require(
        policies.getOverlap() != OverlapPolicy.UNRECOGNIZED, "overlap", "is not a known policy");
    policies
        .getAllFields()
        .forEach(
            (field, value) -> {
              String name = field.getName();
              require(
                  schedule.hasHandler() || FOR_ANY_TARGET.contains(name),
                  name,
                  "contradicts topic: a firing to a topic has no run, so this needs a handler");
              if (value instanceof Duration duration) {
                checkDuration(name, duration);
              } else if (value instanceof List<?> names) {
                checkFollowUps(name, names, Names.full("name", schedule.getName()));
              }
            });
    require(
        policies.getMaxAttempts() >= 0 && policies.getMaxAttempts() <= MAX_ATTEMPTS,
        "max_attempts",
        "must be from 1 to 1,000");
    require(policies.getPauseAfterFailures() >= 0, "pause_after_failures", "cannot be negative");
    checkMissed(policies);
    checkRetries(policies);
  }

  /** What can be told only from the resolved timing. */
  static void checkTiming(Policies policies, Timing timing, Timetable timetable) {
    boolean hasCalendar = !timing.getCalendar().isEmpty();
    require(
        hasCalendar || policies.getOnConformingCount() == 0,
        "on_conforming",
        "needs timing.calendar");
    if (policies.getOnNonconformingCount() > 0) {
      require(hasCalendar, "on_nonconforming", "needs timing.calendar");
      require(
          timetable.isNever() || timing.getOnDenied() == DeniedPolicy.DENIED_POLICY_FLAG,
          "on_nonconforming",
          "contradicts timing.on_denied: a denied time fires only if that is flag");
    }
    long timeout = Millis.of(policies.getTimeout());
    if (timing.getDialect() == Dialect.DIALECT_ALIBABA && timeout > 0) {
      require(
          timetable.periodMillis().orElse(Long.MAX_VALUE) > timeout,
          "timeout",
          "contradicts timing.expression: in the alibaba dialect a rate must be longer than the timeout");
    }
  }

  private static void checkDuration(String field, Duration duration) {
    require(
        Durations.isValid(duration)
            && !Durations.isNegative(duration)
            && Durations.toDays(duration) <= MAX_DAYS,
        field,
        "must be from 0 to 366 days");
    boolean limitsTime = field.equals("timeout") && !duration.equals(Durations.ZERO);
    if (limitsTime || AT_LEAST_A_SECOND.contains(field)) {
      require(duration.getSeconds() >= 1, field, "must be at least 1 s");
    }
  }

  private static void checkMissed(Policies policies) {
    if (policies.hasCatchUpWindow()) {
      require(
          policies.getMissed() != MissedPolicy.MISSED_POLICY_SKIP,
          "catch_up_window",
          "contradicts policies.missed: skip makes no missed time up");
      require(
          Durations.compare(policies.getCatchUpWindow(), policies.getMissedAfter()) >= 0,
          "catch_up_window",
          "contradicts policies.missed_after: it ends before a time counts as missed");
    }
  }

  private static void checkRetries(Policies policies) {
    String once = policies.getAtMostOnce() ? "at_most_once" : "max_attempts";
    if (policies.getAtMostOnce() || policies.getMaxAttempts() == 1) {
      String reason = "contradicts policies." + once + ", which allows no second attempt";
      require(policies.getMaxAttempts() <= 1, "max_attempts", reason);
      require(!policies.hasRetryDelay(), "retry_delay", reason);
      require(!policies.hasMaxRetryDelay(), "max_retry_delay", reason);
    }
    require(
        !policies.hasMaxRetryDelay()
            || Durations.compare(policies.getRetryDelay(), policies.getMaxRetryDelay()) <= 0,
        "retry_delay",
        "contradicts policies.max_retry_delay, which is shorter");
  }

  private static void checkFollowUps(String field, List<?> names, String schedule) {
    require(names.size() <= MAX_FOLLOW_UPS, field, "names more than 16 schedules");
    String namespace = Names.namespaceOf(schedule);
    for (Object name : names) {
      String target =
          Names.full("policies." + field, FollowUps.fullName(schedule, name.toString()));
      require(
          Names.namespaceOf(target).equals(namespace),
          field,
          quote(target) + " is not in the namespace " + namespace);
      require(
          !target.equals(schedule), field, "would make a cycle: " + schedule + " -> " + schedule);
    }
  }

  private static void require(boolean holds, String field, String reason) {
    if (!holds) {
      throw new InvalidFieldException("policies." + field, reason);
    }
  }
}
