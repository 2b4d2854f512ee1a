package io.belfry.node.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import io.belfry.node.testing.ChildProcess;
import io.belfry.node.testing.Eventually;
import io.belfry.node.testing.FreePorts;
import io.belfry.node.testing.Processes;
import io.belfry.node.testing.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands against one real {@code belfry dev}. Each test has a namespace of its own. */
class CommandsIT {
  private static final Processes PROCESSES = new Processes();
  private static final int PORT = FreePorts.block(4);
  private static final String SERVER = FreePorts.HOST + ":" + PORT;
  private static final Path DATA = Scratch.folder("dev-data");
  private static ChildProcess dev;

  @TempDir Path folder;

  @BeforeAll
  static void startDev() {
    dev = PROCESSES.belfry("dev", "--port", PORT, "--data", DATA, "--default-zone", "asia/tokyo");
    dev.awaitReady();
  }

  @AfterAll
  static void stopDev() {
    try (PROCESSES) {
      assertThat(dev.terminate()).isEqualTo(143);
      assertThat(dev.stdout())
          .contains(SERVER, "belfry create hello")
          .containsOnlyOnce("ready")
          .endsWith("\nready\n");
    }
  }

  private static Outcome belfry(String... arguments) {
    return Outcome.of(SERVER, arguments);
  }

  private static Outcome finish(ChildProcess process) {
    return new Outcome(process.awaitExit(), process.stdout(), process.stderr());
  }

  private String file(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text).toString();
  }

  @Nested
  class Runs extends RunCommandCases {
    Runs() {
      super(SERVER, FreePorts.HOST + ":" + (PORT + 2));
    }
  }

  @Nested
  class Applies extends ApplyCases {
    Applies() {
      super(SERVER);
    }
  }

  @Test
  void aNewcomerSeesAFiringAndItsOutcome() {
    var watch = PROCESSES.belfry("watch", "--server", SERVER).awaitOutput(Pattern.compile("DUE"));

    var created =
        finish(
            PROCESSES.belfry(
                "create", "hello", "--when", "every 1s", "--handler", "echo", "--server", SERVER));

    assertThat(created.text())
        .startsWith("Created default/hello\n")
        .containsPattern("Zone +Asia/Tokyo")
        .containsPattern("Next(\\s+\\w{3} \\S+\\+09:00\n){3}");
    assertThat(created.err()).isEmpty();
    watch.awaitOutput(Pattern.compile("default/hello +SUCCEEDED")).close();
    Eventually.holds(
        "history has the run",
        () -> assertThat(belfry("history", "hello").text()).contains("SUCCEEDED"));
    assertThat(belfry("cluster").text()).contains(SERVER, "leader", "TZDB");
  }

  @Test
  void aClosedPipeEndsAWatch() {
    belfry("create", "pipe/tick", "--when", "every 200ms", "--topic", "ticks").text();
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    Path jar = Path.of("target", "belfry.jar").toAbsolutePath();

    var piped =
        finish(
            PROCESSES.program(
                "sh",
                "-c",
                "\"$0\" -jar \"$1\" watch pipe/tick -o json --server \"$2\" | head -n 1",
                java,
                jar,
                SERVER));

    assertThat(piped.json().get("schedule").getAsString()).isEqualTo("pipe/tick");
    assertThat(piped.err()).doesNotContain("belfry:");
    belfry("delete", "pipe/tick").text();
  }

  @Test
  void aWorkerNeedsOnlyTheServer() {
    var worker =
        PROCESSES
            .belfry("worker", "--server", SERVER, "--namespace", "work", "--queue", "mail")
            .awaitReady();
    belfry(
            "create",
            "work/a",
            "--when",
            "@yearly",
            "--handler",
            "echo",
            "--queue",
            "mail",
            "--payload",
            "Grüße \u001b[2J",
            "--paused")
        .text();

    String firing = belfry("trigger", "work/a", "-o", "json").json().get("firingId").getAsString();

    Eventually.holds(
        "the run has ended",
        () ->
            assertThat(belfry("history", "work/a", "-o", "json").text())
                .contains(firing, "RUN_STATE_SUCCEEDED"));
    assertThat(belfry("history", "work/a").text())
        .contains("triggered", "Grüße")
        .doesNotContain("\u001b");
    assertThat(worker.terminate()).isEqualTo(143);
  }

  @Test
  void anUpdateChangesOnlyWhatItIsGiven() {
    belfry(
            "create",
            "edit/a",
            "--when",
            "17 4 * * *",
            "--zone",
            "europe/zurich",
            "--handler",
            "h",
            "--queue",
            "q",
            "--payload",
            "Grüße",
            "--label",
            "a=1",
            "--label",
            "b=2",
            "--count",
            "9")
        .text();

    belfry(
            "update",
            "edit/a",
            "--when",
            "every 2h",
            "--handler",
            "other",
            "--end",
            "2999-07-01 12:00",
            "--label",
            "c=3",
            "--remove-label",
            "a",
            "--clear",
            "count")
        .text();

    JsonObject schedule = belfry("get", "edit/a", "--output", "json").json();
    JsonObject timing = schedule.getAsJsonObject("timing");
    assertThat(schedule.get("payload").getAsString()).isEqualTo("Grüße");
    assertThat(schedule.get("labels")).hasToString("{\"b\":\"2\",\"c\":\"3\"}");
    assertThat(schedule.get("handler")).hasToString("{\"name\":\"other\",\"queue\":\"q\"}");
    assertThat(timing.get("endTime").getAsString()).isEqualTo("2999-07-01T10:00:00Z");
    assertThat(timing.keySet()).doesNotContain("count", "dialect");
    assertThat(belfry("get", "edit/a").text()).contains("Europe/Zurich", "every 2h", "Grüße");
  }

  @Test
  void exitCodesTellFailuresApart() {
    String[] create = {"create", "codes/a", "--when", "@yearly", "--topic", "t", "--paused"};
    belfry(create).text();

    belfry("create", "codes/b", "--when", "@daily", "--topic", "belfry.state")
        .failedWith(2, "--topic: ", "Belfry's own");
    belfry("get", "codes/none").failedWith(3, "codes/none");
    belfry("history", "codes/none").failedWith(3, "codes/none");
    belfry(create).failedWith(4, "codes/a");
    belfry("skip", "codes/a").failedWith(4, "paused");
    belfry("update", "codes/a", "--payload", "x", "--etag", "stale").failedWith(4, "etag");
  }

  @Test
  void aPortOrDataFolderInUseGetsOneLine() {
    finish(PROCESSES.belfry("dev", "--port", PORT)).failedWith(1, SERVER, "--port");
    finish(PROCESSES.belfry("dev", "--port", FreePorts.block(4), "--data", DATA))
        .failedWith(1, "in use", "--data");
  }

  @Test
  void manySchedulesAreAppliedListedAndPaused() throws IOException {
    String yaml =
        IntStream.range(0, 2500)
            .mapToObj(
                i ->
                    "- {name: many/s%04d, when: '@yearly', topic: t, labels: {odd: %d}}\n"
                        .formatted(i, i % 2))
            .collect(Collectors.joining("", "schedules:\n", ""));

    belfry("apply", "-f", file("bad.yaml", yaml + "- {name: many/x, when: '@yearly'}"))
        .failedWith(2, "bad.yaml:2502: handler: ");
    assertThat(belfry("list", "-n", "many").text()).hasLineCount(1);
    assertThat(belfry("apply", "-f", file("a.yaml", yaml)).text())
        .isEqualTo("2500 schedules: 2500 created\n");
    assertThat(belfry("pause", "-n", "many", "--label", "odd=1").text())
        .isEqualTo("Paused 1250 schedules\n");
    assertThat(
            belfry("apply", "-f", file("a.yaml", yaml.replaceFirst("@yearly", "@monthly"))).text())
        .isEqualTo("2500 schedules: 1 updated, 2499 unchanged\n");

    String listed = belfry("list", "-n", "many").text();
    assertThat(listed).hasLineCount(2501);
    assertThat(listed.lines().filter(line -> line.contains("PAUSED"))).hasSize(1250);
    var resumed = belfry("resume", "many/s0000", "many/s0001", "many/none");
    assertThat(resumed.out()).isEqualTo("Resumed 1 schedule; 1 unchanged\n");
    assertThat(resumed.err()).contains("many/none");
    assertThat(resumed.exitCode()).isEqualTo(3);
  }

  @Test
  void skippingMovesTheNextTimeOn() {
    belfry("create", "skip/a", "--when", "@yearly", "--start", "2998-01-01", "--topic", "t").text();

    assertThat(belfry("skip", "skip/a").text())
        .containsPattern("Next +\\w+ 2999-01-01T00:00:00\\+09:00");
    assertThat(belfry("next", "--schedule", "skip/a").text())
        .containsPattern("2998-01-01.*DOES NOT FIRE.*\n.*2999-01-01");
  }

  @Test
  void aCalendarMovesFiringsAndCannotBeDeletedWhileInUse() throws IOException {
    String holidays =
        file(
            "holidays.ics",
            "BEGIN:VCALENDAR\r\nVERSION:2.0\r\nBEGIN:VEVENT\r\nDTSTART;VALUE=DATE:20981224\r\nSUMMARY:Eve\r\nEND:VEVENT\r\nEND:VCALENDAR\r\n");
    String yaml =
        file(
            "f.yaml",
            """
        schedules:
          - {name: cal/a, when: daily at 10:00, calendar: office, topic: t, start: 2098-12-23}
        calendars:
          - {name: cal/office, days: Mon-Fri}
        """);
    assertThat(belfry("apply", "-f", yaml).text())
        .isEqualTo("1 calendar: 1 created\n1 schedule: 1 created\n");

    belfry("calendar", "import", "cal/office", holidays).text();
    belfry("calendar", "update", "cal/office", "--deny", "12-25 Christmas").text();

    assertThat(belfry("calendar", "get", "cal/office").text())
        .contains("Mon-Fri", "2098-12-24 Eve", "12-25 Christmas");
    assertThat(belfry("get", "cal/a").text())
        .containsPattern("On denied +skip")
        .containsPattern("Next +Tue 2098-12-23\\S+\\s+Fri 2098-12-26\\S+\\s+Mon 2098-12-29");
    assertThat(belfry("calendar", "check", "cal/office", "--at", "2098-12-23 10:00").text())
        .isEqualTo("permitted\n");
    var denied = belfry("calendar", "check", "cal/office", "--at", "2098-12-24 10:00");
    assertThat(denied.out()).startsWith("not permitted").contains("Eve");
    assertThat(denied.exitCode()).isEqualTo(6);

    belfry("calendar", "delete", "cal/office").failedWith(4, "cal/office");
    belfry("delete", "cal/a").text();
    belfry("calendar", "delete", "cal/office").text();
    assertThat(belfry("calendar", "list", "-n", "cal").text()).hasLineCount(1);
  }
}
