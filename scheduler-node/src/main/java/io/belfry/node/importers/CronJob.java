package io.belfry.node.importers;

import static io.belfry.v1.GapPolicy.GAP_POLICY_SKIP;
import static io.belfry.v1.MissedPolicy.MISSED_POLICY_LATEST;
import static io.belfry.v1.OverlapPolicy.OVERLAP_POLICY_ALLOW;
import static io.belfry.v1.OverlapPolicy.OVERLAP_POLICY_REPLACE;
import static io.belfry.v1.OverlapPolicy.OVERLAP_POLICY_SKIP;
import static io.belfry.v1.RepeatPolicy.REPEAT_POLICY_TWICE;
import static io.belfry.wire.InvalidFieldException.quote;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.protobuf.Duration;
import com.google.protobuf.Timestamp;
import com.google.protobuf.util.Durations;
import com.google.protobuf.util.Timestamps;
import io.belfry.core.recurrence.Zones;
import io.belfry.core.shard.ScheduleRules;
import io.belfry.core.text.Words;
import io.belfry.node.cli.input.Field;
import io.belfry.node.cli.input.Scalars;
import io.belfry.v1.OverlapPolicy;
import io.belfry.v1.Policies;
import io.belfry.v1.Schedule;
import io.belfry.v1.Timing;
import io.belfry.wire.InvalidFieldException;
import java.text.ParseException;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Fills in a schedule from one Kubernetes CronJob. */
final class CronJob {
  private static final ImmutableList<String> SPEC_KEYS =
      ImmutableList.of(
          "schedule",
          "timeZone",
          "suspend",
          "concurrencyPolicy",
          "startingDeadlineSeconds",
          "jobTemplate",
          "successfulJobsHistoryLimit",
          "failedJobsHistoryLimit");
  private static final ImmutableMap<String, String> HISTORY_DEFAULTS =
      ImmutableMap.of("successfulJobsHistoryLimit", "3", "failedJobsHistoryLimit", "1");
  private static final ImmutableList<String> JOB_KEYS =
      ImmutableList.of("template", "backoffLimit", "activeDeadlineSeconds");
  private static final ImmutableMap<String, OverlapPolicy> OVERLAPS =
      ImmutableMap.of(
          "Allow", OVERLAP_POLICY_ALLOW,
          "Forbid", OVERLAP_POLICY_SKIP,
          "Replace", OVERLAP_POLICY_REPLACE);
  private static final String KUBECTL_ANNOTATION =
      "kubectl.kubernetes.io/last-applied-configuration";
  private static final Pattern ZONE_IN_SCHEDULE = Pattern.compile("(?:CRON_)?TZ=(\\S+)\\s+(.*)");
  private static final long MAX_SECONDS = 366 * 86_400;
  private static final int DEFAULT_BACKOFF_LIMIT = 6;
  private static final int MAX_ATTEMPTS = 1000;
  private static final int MAX_LABELS = 64;

  private final Field root;
  private final Field spec;
  private final Schedule.Builder schedule;
  private final Policies.Builder policies;
  private final Imported imported;
  private final Options options;

  CronJob(Field root, Schedule.Builder schedule, Imported imported, Options options) {
    this.root = root;
    this.spec = root.get("spec");
    this.schedule = schedule;
    this.policies = schedule.getPoliciesBuilder();
    this.imported = imported;
    this.options = options;
  }

  void convert() {
    checkKeys(spec, SPEC_KEYS, "spec.");
    schedule.setTiming(spec.get("schedule").required(this::timing));
    if (spec.get("suspend").isOn()) {
      schedule.setPaused(true);
    }
    convertConcurrency();
    convertJob(spec.get("jobTemplate").get("spec"));
    convertMetadata(root.get("metadata"));
    HISTORY_DEFAULTS.forEach(
        (key, usual) -> {
          if (!spec.get(key).text().orElse(usual).equals(usual)) {
            note("History limits are not carried over: Belfry keeps history for a set time.");
          }
        });
  }

  /** A misspelt key is an error. Any other may come from a later Kubernetes. */
  private void checkKeys(Field mapping, List<String> known, String prefix) {
    for (String key : mapping.keys()) {
      if (!known.contains(key)) {
        String suggestion = Words.suggestion(key, known);
        if (!suggestion.isEmpty()) {
          throw mapping.get(key).line().bad("unknown key " + quote(key) + suggestion);
        }
        note(prefix + key + " is not carried over.");
      }
    }
  }

  private Timing timing(String given) {
    Matcher zoned = ZONE_IN_SCHEDULE.matcher(given.strip());
    String line = zoned.matches() ? zoned.group(2) : given.strip();
    ZoneId zone = zoned.matches() ? Zones.parse("", zoned.group(1)) : zone();
    var timing = Timing.newBuilder().setZone(zone.getId());
    if (line.startsWith("@every")) {
      // Kubernetes counts from the last time that it scheduled, or else from the creation.
      root.get("status")
          .get("lastScheduleTime")
          .parsed(CronJob::timestamp)
          .or(() -> root.get("metadata").get("creationTimestamp").parsed(CronJob::timestamp))
          .ifPresent(timing::setStartTime);
      return imported.checked(timing.setExpression(line));
    }
    timing
        .setExpression(line.startsWith("@") ? line : FiveFields.of(line).inKubernetes())
        .setGap(GAP_POLICY_SKIP)
        .setRepeat(REPEAT_POLICY_TWICE);
    try {
      return imported.checked(timing);
    } catch (InvalidFieldException e) {
      if (Imported.neverFires(e)) {
        return imported.never(schedule.getName(), zone);
      }
      throw e;
    }
  }

  private ZoneId zone() {
    return spec.get("timeZone")
        .parsed(text -> Zones.parse("", text))
        .orElseGet(
            () -> options.requireZone(root.line(), "the kube-controller-manager (usually UTC)"));
  }

  private static Timestamp timestamp(String text) {
    try {
      return Timestamps.parse(text);
    } catch (ParseException e) {
      throw Scalars.wrong(text, "a time such as 2027-01-31T04:17:00Z");
    }
  }

  private void convertConcurrency() {
    List<String> words = OVERLAPS.keySet().asList();
    OverlapPolicy overlap =
        spec.get("concurrencyPolicy")
            .parsed(text -> OVERLAPS.values().asList().get(choice(text, words)))
            .orElse(OVERLAP_POLICY_ALLOW);
    policies.setOverlap(overlap).setMissed(MISSED_POLICY_LATEST);
    if (overlap == OVERLAP_POLICY_SKIP) {
      note(
          "Forbid is `overlap: skip`. Kubernetes also starts the skipped time late, if the job ends"
              + " within the starting deadline; for that, write `overlap: buffer-one`.");
    }
    seconds(spec, "startingDeadlineSeconds").ifPresent(policies::setCatchUpWindow);
  }

  private static int choice(String text, List<String> words) {
    if (!words.contains(text)) {
      throw new InvalidFieldException(
          "",
          "expected Allow, Forbid or Replace, found "
              + quote(text)
              + Words.suggestion(text, words));
    }
    return words.indexOf(text);
  }

  private void convertJob(Field job) {
    checkKeys(job, JOB_KEYS, "spec.jobTemplate.spec.");
    long retries =
        job.get("backoffLimit")
            .parsed(text -> Scalars.number(text, 0, Integer.MAX_VALUE))
            .orElse((long) DEFAULT_BACKOFF_LIMIT);
    policies.setMaxAttempts((int) Math.min(retries + 1, MAX_ATTEMPTS));
    if (retries >= MAX_ATTEMPTS) {
      note("backoffLimit is cut to Belfry's limit of 1,000 attempts.");
    }
    if (retries > 0) {
      policies.setRetryDelay(Durations.fromSeconds(10)).setMaxRetryDelay(Durations.fromMinutes(6));
    }
    Optional<Duration> deadline = seconds(job, "activeDeadlineSeconds");
    deadline.ifPresent(policies::setTimeout);
    if (deadline.isPresent() && retries > 0) {
      note(
          "activeDeadlineSeconds is `timeout`, which counts for each attempt, not for all together.");
    }
  }

  private Optional<Duration> seconds(Field mapping, String key) {
    Optional<Long> given = mapping.get(key).parsed(text -> Scalars.number(text, 0, Long.MAX_VALUE));
    Optional<Long> seconds = given.map(value -> Math.max(1, Math.min(value, MAX_SECONDS)));
    if (!seconds.equals(given)) {
      note(key + " is brought within Belfry's range of 1 second to 366 days.");
    }
    return seconds.map(Durations::fromSeconds);
  }

  private void convertMetadata(Field metadata) {
    Field labels = metadata.get("labels");
    for (String key : labels.keys()) {
      String value = labels.get(key).text().orElse("");
      if (schedule.getLabelsCount() < MAX_LABELS && isValidLabel(key, value)) {
        schedule.putLabels(key, value);
      } else {
        note("The label " + quote(key) + " is past Belfry's limits on labels.");
      }
    }
    if (metadata.get("annotations").keys().stream()
        .anyMatch(key -> !key.equals(KUBECTL_ANNOTATION))) {
      note("Annotations are not carried over.");
    }
  }

  private static boolean isValidLabel(String key, String value) {
    try {
      ScheduleRules.checkLabels(Map.of(key, value));
      return true;
    } catch (InvalidFieldException e) {
      return false;
    }
  }

  private void note(String reason) {
    imported.report().note(schedule.getName(), reason);
  }
}
