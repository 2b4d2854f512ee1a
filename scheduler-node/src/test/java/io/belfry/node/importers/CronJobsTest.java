package io.belfry.node.importers;

import static io.belfry.v1.MissedPolicy.MISSED_POLICY_LATEST;
import static io.belfry.v1.OverlapPolicy.OVERLAP_POLICY_ALLOW;
import static io.belfry.v1.OverlapPolicy.OVERLAP_POLICY_REPLACE;
import static io.belfry.v1.OverlapPolicy.OVERLAP_POLICY_SKIP;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ObjectArrays;
import com.google.protobuf.util.Durations;
import io.belfry.node.cli.Outcome;
import io.belfry.v1.Policies;
import io.belfry.v1.Schedule;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CronJobsTest {
  private static final String FROM_KUBECTL =
      """
      apiVersion: v1
      items:
      - apiVersion: batch/v1
        kind: CronJob
        metadata:
          annotations:
            kubectl.kubernetes.io/last-applied-configuration: |
              {"apiVersion":"batch/v1","kind":"CronJob"}
          creationTimestamp: "2026-05-01T10:07:00Z"
          labels:
            app.kubernetes.io/name: billing
            country: "no"
          name: invoices
          namespace: billing
        spec:
          concurrencyPolicy: Replace
          failedJobsHistoryLimit: 1
          jobTemplate:
            metadata:
              creationTimestamp: null
            spec:
              activeDeadlineSeconds: 600
              backoffLimit: 0
              template:
                spec:
                  containers:
                  - image: example.com/invoices:1.2
                    env:
                    - {name: KEY, value: secret}
          schedule: 17 4 * * 1-5
          startingDeadlineSeconds: 30
          successfulJobsHistoryLimit: 3
          suspend: true
          timeZone: Asia/Tokyo
        status: {}
      kind: List
      metadata:
        resourceVersion: ""
      """;

  @TempDir Path folder;

  private Outcome run(String text, Object... flags) {
    Object[] command = {"kubernetes", Import.write(folder.resolve("k.yaml"), text)};
    return Import.run(ObjectArrays.concat(command, flags, Object.class));
  }

  private Import inZurich(String text) {
    return Import.of(run(text, "--zone", "Europe/Zurich"));
  }

  private static String cronJob(String name, String... spec) {
    return "---\napiVersion: batch/v1\nkind: CronJob\nmetadata: {name: %s}\nspec:\n  %s\n"
        .formatted(name, String.join("\n  ", spec));
  }

  @Test
  void readsWhatKubectlPrints() {
    Import result = Import.of(run(FROM_KUBECTL));

    Schedule schedule = result.only();
    assertThat(schedule.getName()).isEqualTo("billing/invoices");
    assertThat(Import.times(schedule, "2027-01-08T00:00:00Z", 1)).isEqualTo("01-10T19:17");
    assertThat(schedule.getPaused()).isTrue();
    assertThat(schedule.getLabelsMap())
        .isEqualTo(
            Map.of(
                "imported-from",
                "kubernetes",
                "app.kubernetes.io/name",
                "billing",
                "country",
                "no"));
    assertThat(schedule.getPolicies())
        .isEqualTo(
            Policies.newBuilder()
                .setOverlap(OVERLAP_POLICY_REPLACE)
                .setMissed(MISSED_POLICY_LATEST)
                .setCatchUpWindow(Durations.fromSeconds(30))
                .setMaxAttempts(1)
                .setTimeout(Durations.fromMinutes(10))
                .build());
    result.needsWorker("invoices (example.com/invoices:1.2)", "billing/kubernetes");
    assertThat(result.report()).hasSize(1);
    assertThat(result.outcome().toString()).doesNotContain("secret");
    assertThat(run("\uFEFF# Grüße\r\n" + FROM_KUBECTL.replace("\n", "\r\n")))
        .isEqualTo(result.outcome());
  }

  @Test
  void whatIsLeftOutHasKubernetesDefault() {
    Schedule schedule = inZurich(cronJob("a", "schedule: '@daily'", "suspend: no")).only();

    assertThat(schedule.getName()).isEqualTo("default/a");
    assertThat(schedule.hasPaused()).isFalse();
    assertThat(schedule.getPolicies())
        .isEqualTo(
            Policies.newBuilder()
                .setOverlap(OVERLAP_POLICY_ALLOW)
                .setMissed(MISSED_POLICY_LATEST)
                .setMaxAttempts(7)
                .setRetryDelay(Durations.fromSeconds(10))
                .setMaxRetryDelay(Durations.fromMinutes(6))
                .setTimeout(Durations.ZERO)
                .build());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # Either day field, unless one holds a star with no step
          0 12 */2 * SUN           | 2027-01-08 | 01-09T11:00 01-10T11:00 01-11T11:00
          0 12 */1 * SUN           | 2027-01-04 | 01-10T11:00 01-17T11:00 01-24T11:00
          0 12 5,* * SUN           | 2027-01-04 | 01-10T11:00 01-17T11:00 01-24T11:00
          0 12 13 ? ?              | 2027-01-04 | 01-13T11:00 02-13T11:00 03-13T11:00
          CRON_TZ=UTC 0 12 * * *   | 2027-01-04 | 01-04T12:00 01-05T12:00 01-06T12:00
          # A time in a gap is lost, and a repeated one fires twice
          30 2 * * *               | 2027-03-27 | 03-27T01:30 03-29T00:30 03-30T00:30
          30 2 * * *               | 2027-10-30 | 10-30T00:30 10-31T00:30 10-31T01:30
          """)
  void firesWhenKubernetesDoes(String line, String day, String expected) {
    Schedule schedule = inZurich(cronJob("a", "schedule: '" + line + "'")).only();

    assertThat(Import.times(schedule, day + "T00:00:00Z", 3)).isEqualTo(expected);
  }

  @Test
  void anIntervalGoesOnFromItsLastTime() {
    String text =
        cronJob("a", "schedule: '@every 1h30m'")
            + "status: {lastScheduleTime: 2027-01-03T23:07:00Z}";

    assertThat(Import.times(inZurich(text).only(), "2027-01-04T00:00:00Z", 2))
        .isEqualTo("01-04T00:37 01-04T02:07");
  }

  @Test
  void readsTheApisOwnListAsJson() {
    String text =
        """
        {"kind": "CronJobList", "apiVersion": "batch/v1", "items": [
          {"metadata": {"name": "echo"}, "spec": {"schedule": "@hourly", "timeZone": "Etc/UTC"}}]}
        """;

    Schedule schedule = Import.of(run(text, "--namespace", "ops", "--queue", "pods")).only();

    assertThat(schedule.getName()).isEqualTo("ops/echo");
    assertThat(schedule.getHandler().getName()).isEqualTo("echo_job");
    assertThat(schedule.getHandler().getQueue()).isEqualTo("pods");
  }

  @Test
  void readsFoldersAndStandardInput() {
    Import.write(folder.resolve("app/a.yml"), cronJob("a", "schedule: '@daily'"));
    Import.write(
        folder.resolve("app/b.json"),
        """
        {
        \t"kind": "CronJob",
        \t"metadata": {"name": "b"},
        \t"spec": {
        \t\t"schedule": "@daily"
        \t}
        }
        """);
    InputStream own = System.in;
    System.setIn(new ByteArrayInputStream(FROM_KUBECTL.getBytes(UTF_8)));
    try {
      assertThat(Import.of(Import.run("kubernetes", folder, "-", "--zone=UTC")).schedules())
          .map(Schedule::getName)
          .containsExactly("default/a", "default/b", "billing/invoices");
    } finally {
      System.setIn(own);
    }
  }

  @Test
  void listsWhatItCannotCarryOver() {
    Import result =
        inZurich(
            "{kind: ConfigMap, apiVersion: v1, metadata: {name: settings}}\n"
                + "---\n{kind: CronJob, apiVersion: example.com/v1, metadata: {name: other}}\n"
                + cronJob("by-hand", "schedule: 0 0 31 2 *", "failedJobsHistoryLimit: 9")
                + cronJob(
                    "busy, annotations: {a: b}, labels: {%s: c}".formatted("k".repeat(129)),
                    "schedule: '@daily'",
                    "concurrencyPolicy: Forbid",
                    "startingDeadlineSeconds: 0",
                    "somethingNew: 1",
                    "jobTemplate: {spec: {parallelism: 3, backoffLimit: 5000,",
                    "  activeDeadlineSeconds: 60}}"));

    result.leftOut("k.yaml:1: ConfigMap settings", "not a CronJob");
    result.leftOut("k.yaml:3: CronJob other", "not a CronJob of the batch API");
    assertThat(result.named("by-hand").getTiming().getExpression()).isEqualTo("never");
    result.noted("default/by-hand", "when: never");
    result.noted("default/by-hand", "History limits");
    assertThat(result.named("busy").getPolicies().getOverlap()).isEqualTo(OVERLAP_POLICY_SKIP);
    for (String part :
        new String[] {
          "buffer-one",
          "startingDeadlineSeconds is brought within",
          "spec.somethingNew",
          "spec.jobTemplate.spec.parallelism",
          "1,000 attempts",
          "each attempt",
          "Annotations",
          "The label"
        }) {
      result.noted("default/busy", part);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          timezone: UTC                | unknown key "timezone"; did you mean "timeZone"?
          timeZone: Europe/Zurih       | spec.timeZone: "Europe/Zurih" is not a known zone; did you
          concurrencyPolicy: forbid    | spec.concurrencyPolicy: expected Allow, Forbid or Replace
          suspend: maybe               | spec.suspend:
          startingDeadlineSeconds: 5m  | spec.startingDeadlineSeconds:
          jobTemplate: [a]             | spec.jobTemplate: expected a mapping
          schedule: '@hourly'          | "schedule" is given twice, first on line 6
          timeZone: {{ .Values.zone }} | a key must be text
          """)
  void aBadKeyIsNamedWithItsLine(String key, String error) {
    run(cronJob("a", "schedule: '@daily'", key), "--zone=UTC").failedWith(2, "k.yaml:7: " + error);
  }

  @Test
  void refusesOtherFaults() {
    String daily = cronJob("a", "schedule: '@daily'");

    run(daily + cronJob("b", "schedule: '@daily'")).failedWith(2, "k.yaml:2: names no zone");
    run(daily + daily, "--zone=UTC").failedWith(2, "k.yaml:8: \"default/a\" is declared twice");
    run(daily.replace("CronJob", "Cronjob")).failedWith(2, "k.yaml:3: kind:", "mean CronJob?");
    run(cronJob("a b", "schedule: '@daily'")).failedWith(2, "k.yaml:4: metadata.name:");
    run(cronJob("a", "suspend: true")).failedWith(2, "spec.schedule: a value is required");
    run(cronJob("a", "schedule: 0 0 0 * * *"), "--zone=UTC")
        .failedWith(2, "k.yaml:6: spec.schedule: expected 5 fields");
    run(cronJob("a", "schedule: */5 * * * *")).failedWith(2, "k.yaml:6:", "in quotes");
    run("a: " + "[".repeat(100) + "]".repeat(100)).failedWith(2, "nested more than 64 deep");
    run("{apiVersion: v1, items: [], kind: List}").failedWith(2, "holds no jobs");
  }
}
