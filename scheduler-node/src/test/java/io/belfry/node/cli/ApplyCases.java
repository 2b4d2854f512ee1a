package io.belfry.node.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import io.belfry.node.testing.Eventually;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code apply}, {@code diff} and YAML output, on a server whose default zone is Asia/Tokyo. */
abstract class ApplyCases {
  private final String server;

  @TempDir Path files;

  ApplyCases(String server) {
    this.server = server;
  }

  private Outcome belfry(String line) {
    return Outcome.of(server, line.split(" "));
  }

  /** Runs the command on one file with this text. */
  private Outcome on(String yaml, String line) throws IOException {
    Path file = Files.writeString(files.resolve("f.yaml"), yaml);
    return Outcome.of(
        server,
        Stream.concat(Stream.of(line.split(" ")), Stream.of("-f", file.toString()))
            .toArray(String[]::new));
  }

  private String everything(String namespace, String format) {
    return Stream.of("calendar list", "queue list", "list")
        .map(command -> belfry(command + " -n " + namespace + " -o " + format).text())
        .collect(Collectors.joining());
  }

  @Test
  void aDiffShowsKeysAndTimesBeforeAndAfterAndChangesNothing() throws IOException {
    String yaml =
        """
        calendars: [{name: diff/days, deny: 2098-01-02}]
        queues: [{name: diff/q, rate: 1/s}]
        schedules:
          - {name: diff/edited, when: daily at 04:17, start: 2098-01-01, topic: t, count: 2}
          - {name: diff/moved, when: '@daily', start: 2098-01-01, calendar: days, topic: t, count: 2}
          - {name: diff/same, when: every 1h, topic: t}
          - {name: diff/gone, when: never, topic: t}
        """;
    on(yaml, "apply --set diff").text();
    String before = everything("diff", "json");
    String edited =
        yaml.replace("04:17", "05:00")
            .replace("01-02", "01-01")
            .replace("1/s", "2/s")
            .replace(
                "gone, when: never",
                "new, when: at(2098-06-06 13:15), payload: " + "x".repeat(3000));

    String diff = on(edited, "diff --set diff --prune").text();

    assertThat(diff)
        .isEqualTo(
            """
            ~ calendar diff/days
                - deny: '2098-01-02'
                + deny: '2098-01-01'
            ~ queue diff/q
                - rate: 1/s
                + rate: 2/s
            ~ schedule diff/edited
                - when: daily at 04:17
                + when: daily at 05:00
                next before: Wed 2098-01-01T04:17:00+09:00, Thu 2098-01-02T04:17:00+09:00
                next after:  Wed 2098-01-01T05:00:00+09:00, Thu 2098-01-02T05:00:00+09:00
            ~ schedule diff/moved (its calendar changes)
                next before: Wed 2098-01-01T00:00:00+09:00, Fri 2098-01-03T00:00:00+09:00
                next after:  Thu 2098-01-02T00:00:00+09:00, Fri 2098-01-03T00:00:00+09:00
            + schedule diff/new
                + when: at(2098-06-06 13:15)
                + zone: Asia/Tokyo
                + topic: t
                ~ payload (too long to show)
                next after:  Fri 2098-06-06T13:15:00+09:00
            - schedule diff/gone
                - when: never
                - zone: Asia/Tokyo
                - topic: t
                next before: none
            1 calendar: 1 to update
            1 queue: 1 to update
            5 schedules: 1 to create, 1 to update, 2 unchanged, 1 to prune
            """);
    assertThat(on(edited, "apply --dry-run --set diff --prune").text()).isEqualTo(diff);
    JsonObject json = on(edited, "diff -o json").json();
    assertThat(json.getAsJsonArray("changes").get(2).toString())
        .contains(
            "\"added\":[\"when: daily at 05:00\"]", "\"nextAfter\":[\"2097-12-31T20:00:00Z\"");
    assertThat(json.getAsJsonObject("schedules").get("created").getAsInt()).isOne();
    assertThat(on(edited, "diff --exit-code").exitCode()).isEqualTo(13);
    assertThat(on(yaml, "diff --exit-code -o json").json().getAsJsonArray("changes")).isEmpty();
    assertThat(everything("diff", "json")).isEqualTo(before);
  }

  @Test
  void whatOnlyTheClusterCanRefuseStopsEverything() throws IOException {
    var refused =
        on(
            """
            calendars: [{name: none/days}]
            queues: [{name: none/q, concurrency: 1}]
            schedules:
              - {name: none/fine, when: '@daily', calendar: days, topic: t}
              - {name: none/own, when: '@daily', topic: belfry.state}
            """,
            "apply");

    assertThat(refused.exitCode()).isEqualTo(2);
    assertThat(refused.err()).contains("f.yaml:5: none/own: topic: ", "nothing was changed");
    assertThat(everything("none", "yaml")).doesNotContain("name");
  }

  @Test
  void pruningRemovesOnlyWhatTheSameSetApplied() throws IOException {
    on(
            """
            calendars: [{name: sets/days}]
            queues: [{name: sets/q, concurrency: 1}]
            schedules:
              - {name: sets/kept, when: '@daily', topic: t}
              - {name: sets-too/dropped, when: '@daily', topic: t}
              - {name: sets/dropped, when: '@daily', calendar: days, topic: t}
            """,
            "apply --set ours")
        .text();
    String theirs =
        """
        calendars: [{name: sets/theirs}]
        queues: [{name: sets/theirs, concurrency: 1}]
        schedules: [{name: sets/theirs, when: '@daily', topic: t}]
        """;
    on(theirs, "apply --set theirs").text();
    on("schedules: [{name: sets/unnamed, when: never, topic: t}]", "apply").text();
    belfry("create sets/manual --topic t --calendar days").text();
    String kept = "schedules: [{name: sets/kept, when: '@daily', topic: t}]";

    on(kept, "apply --prune").failedWith(2, "--prune: goes with --set");
    assertThat(on(kept, "apply --set ours").text()).isEqualTo("1 schedule: 1 unchanged\n");
    assertThat(on(kept, "apply --set ours --prune").err())
        .contains("sets/days: the calendar cannot be pruned: sets/manual uses it");
    belfry("get sets/dropped").text();
    belfry("update sets/manual --clear calendar").text();
    assertThat(on(kept, "apply --set ours --prune").text())
        .isEqualTo(
            """
            Pruned schedule sets-too/dropped
            Pruned schedule sets/dropped
            Pruned queue sets/q
            Pruned calendar sets/days
            1 calendar: 1 pruned
            1 queue: 1 pruned
            3 schedules: 1 unchanged, 2 pruned
            """);

    assertThat(everything("sets", "yaml"))
        .contains("sets/kept", "sets/manual", "sets/unnamed", "name: sets/q\n  - name: sets/theirs")
        .doesNotContain("dropped", "sets/days");
    var clash = on(theirs, "apply --set ours");
    assertThat(clash.exitCode()).isEqualTo(4);
    assertThat(clash.err().split("belongs to the set \"theirs\"", -1)).hasSize(4);
    assertThat(on(theirs, "apply --set ours --take-over").text())
        .isEqualTo("1 calendar: 1 adopted\n1 queue: 1 adopted\n1 schedule: 1 adopted\n");
    assertThat(on("schedules: []", "apply --set theirs --prune").text()).isEqualTo("0 schedules\n");
  }

  @Test
  void aSetOfSeveralPagesIsPrunedWhole() throws IOException {
    String yaml =
        IntStream.range(0, 1500)
            .mapToObj(i -> "- {name: pages/s" + i + ", when: never, topic: t}\n")
            .collect(Collectors.joining("", "schedules:\n", ""));
    on(yaml, "apply --set pages").text();

    assertThat(on("schedules: []", "apply --set pages --prune").text())
        .endsWith("1500 schedules: 1500 pruned\n");
    assertThat(belfry("list -n pages").text()).hasLineCount(1);
  }

  @Test
  void aOneShotFiresOnceThoughItIsGoneWhenTheFileIsAppliedAgain() throws IOException {
    String yaml = "schedules: [{name: once/a, when: in 0s, topic: once, keep-completed: 0}]";
    assertThat(on(yaml, "apply").text()).isEqualTo("1 schedule: 1 created\n");
    Eventually.holds("it is removed", () -> belfry("get once/a").failedWith(3, "once/a"));

    assertThat(on(yaml, "apply").text()).isEqualTo("1 schedule: 1 completed\n");

    Eventually.holds(
        "history has one firing",
        () -> assertThat(belfry("history once/a").text()).containsOnlyOnce("PUBLISHED"));
  }

  @Test
  void yamlOutputAppliesBackUnchangedFromStandardInput() throws IOException {
    Path binary = Files.write(files.resolve("body"), new byte[] {0, -1, 27});
    belfry("calendar create trip/days --days Mon-Fri --deny 12-25").text();
    belfry("queue set trip/q --rate 7/h --concurrency 2").text();
    belfry(
            "create trip/binary --when @daily --handler h --queue q --calendar days --jitter 0 --timeout 0 --paused -l no=no --payload-file "
                + binary)
        .text();
    Outcome.of(
            server,
            "create",
            "trip/relative",
            "--when",
            "in 9h",
            "--topic",
            "t",
            "--payload",
            "a: \"é\"\n\u001b")
        .text();
    Outcome.of(
            server,
            "create",
            "trip/cron",
            "--when",
            "0 0 9 ? * 2",
            "--dialect",
            "fme",
            "--topic",
            "t",
            "--end",
            "2999-01-01")
        .text();
    String before = everything("trip", "json");

    InputStream usual = System.in;
    try {
      System.setIn(new ByteArrayInputStream(everything("trip", "yaml").getBytes(UTF_8)));
      assertThat(belfry("apply -f -").text())
          .isEqualTo("1 calendar: 1 unchanged\n1 queue: 1 unchanged\n3 schedules: 3 unchanged\n");
    } finally {
      System.setIn(usual);
    }
    String singly =
        belfry("get trip/binary -o yaml").text()
            + belfry("calendar get trip/days -o yaml").text()
            + belfry("queue get trip/q -o yaml").text();

    assertThat(singly).contains("payload-base64: AP8b");
    on(singly, "diff --exit-code").text();
    assertThat(everything("trip", "json")).isEqualTo(before);
    belfry("pause trip/cron -o yaml").failedWith(2, "expected one of text, json");
  }

  @Test
  void followUpsCanBeTurnedAroundButNotClosedIntoACycle() throws IOException {
    String yaml =
        """
        schedules:
          - {name: chain/c, when: never, handler: h%s}
          - {name: chain/b, when: never, handler: h, on-success: %s}
          - {name: chain/a, when: never, handler: h%s}
        """;
    on(yaml.formatted("", "c", ", on-success: b"), "apply").text();

    assertThat(on(yaml.formatted(", on-success: b", "a", ""), "apply").text())
        .isEqualTo("3 schedules: 3 updated\n");
    on("schedules: [{name: chain/a, when: never, handler: h, on-failure: c}]", "apply")
        .failedWith(2, "f.yaml:1: ", "chain/a -> chain/c -> chain/b -> chain/a");
  }
}
