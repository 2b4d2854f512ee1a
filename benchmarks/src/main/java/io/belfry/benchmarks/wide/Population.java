package io.belfry.benchmarks.wide;

import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import io.belfry.benchmarks.belfry.Cluster;
import io.belfry.benchmarks.belfry.Schedules;
import io.belfry.benchmarks.rig.Child;
import io.belfry.benchmarks.rig.Patience;
import io.belfry.benchmarks.scenario.Waits;
import io.belfry.client.Belfry;
import io.belfry.client.Watch;
import io.belfry.client.When;
import io.belfry.v1.BatchPauseSchedulesRequest;
import io.belfry.v1.Calendar;
import io.belfry.v1.ListSchedulesRequest;
import io.belfry.v1.Schedule;
import io.belfry.v1.WatchRequest;
import io.belfry.wire.Millis;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Many resting schedules, and the features that read or change a share of them. */
final class Population {
  /** One schedule in ten has this label and the calendar. */
  private static final Map<String, String> TENTH = Map.of("tier", "0");

  private static final String NAMESPACE = "default";

  private interface Denial {
    void deny(String day) throws Exception;
  }

  private final Belfry client;
  private final Shell shell;
  private final Http http;
  private final Sheet sheet;
  private final int size;
  private boolean paused;

  /** The size is a multiple of 100. */
  Population(Cluster cluster, Shell shell, Sheet sheet, int size) throws Exception {
    this.client = cluster.client;
    this.shell = shell;
    http = new Http(cluster);
    this.sheet = sheet;
    this.size = size;
    cluster.createTopic("resting");
    client.calendars().create(Calendar.newBuilder().setName("office").build());
    cluster.create(size, this::schedule);
  }

  void read() throws Exception {
    sheet.time(
        "Get one",
        1,
        number -> client.get("job-7").getRevision(),
        number -> Math.min(1, shell.lines("job-7", "get job-7")),
        number -> http.get("schedules/default/job-7").get("revision").getAsLong());
    list("List the first 50", 50, 50, Map.of());
    list("List the first tenth", size / 10, size / 10, Map.of());
    list("List by a common label", size / 100, size, Map.of("team", "7"));
    list("List by a rare label", 1, size, Map.of("rare", "yes"));
  }

  /** What the console's pages ask for, beside the reads. */
  void browse() throws InterruptedException {
    sheet.time(
        "The overview",
        Sheet.HTTP,
        size,
        number -> http.get("overview").getAsJsonObject("totals").get("schedules").getAsLong());
    String brief = "schedules?brief=true&pageSize=50";
    sheet.time(
        "Search names for a text that one has",
        Sheet.HTTP,
        1,
        number -> http.count("schedules", brief + "&query=b-" + (size - 1), 50));
    sheet.time(
        "List by a state that none has",
        Sheet.HTTP,
        0,
        number -> http.count("schedules", brief + "&state=SCHEDULE_STATE_PAUSED", 50));
  }

  void change() throws Exception {
    sheet.time(
        "Pause or resume by label",
        size / 10,
        number -> pauseOrResume(),
        number -> {
          paused = !paused;
          return shell.number("changed", (paused ? "pause" : "resume") + " -l tier=0");
        },
        number -> {
          paused = !paused;
          var request = BatchPauseSchedulesRequest.newBuilder().putAllLabels(TENTH).build();
          String path = paused ? "schedules:batchPause" : "schedules:batchResume";
          return http.send("POST", path, request).get("changed").getAsLong();
        });
    sheet.time(
        "The same, until a watch has shown all",
        size / 10,
        number -> watchFromJava(),
        number -> watchFromCommandLine(),
        number -> watchOverHttp());
    if (paused) {
      pauseOrResume();
    }
    sheet.time(
        "Deny their next day in a calendar that they share",
        size / 10,
        number -> deny(day -> client.calendars().update(denying(day))),
        number -> deny(day -> shell.start("calendar update office --deny " + day).awaitSuccess()),
        number -> deny(day -> http.send("PUT", "calendars/default/office", denying(day))));
  }

  private Schedule schedule(int number) {
    When when = When.expression(Schedules.restingCron(number));
    var schedule =
        Belfry.schedule("job-" + number)
            .when(number % 10 == 0 ? when.calendar("office") : when)
            .topic("resting")
            .label("tier", Integer.toString(number % 10))
            .label("team", Integer.toString(number % 100));
    return (number == size - 1 ? schedule.label("rare", "yes") : schedule).build();
  }

  private void list(String what, int expected, int limit, Map<String, String> labels)
      throws InterruptedException {
    int page = Math.min(limit, 1000);
    var filter = ListSchedulesRequest.newBuilder().setPageSize(page).putAllLabels(labels).build();
    var words = new StringBuilder("list --limit " + limit);
    var path = new StringBuilder("schedules?pageSize=" + page);
    labels.forEach(
        (key, value) -> {
          words.append(" -l " + key + "=" + value);
          path.append("&labels%5B" + key + "%5D=" + value);
        });
    sheet.time(
        what,
        expected,
        number -> Iterables.size(Iterables.limit(client.list(filter), limit)),
        number -> shell.lines("job-", words.toString()),
        number -> http.count("schedules", path.toString(), limit));
  }

  private long pauseOrResume() {
    paused = !paused;
    return (paused ? client.pauseAll(NAMESPACE, TENTH) : client.resumeAll(NAMESPACE, TENTH))
        .getChanged();
  }

  private long watchFromJava() throws Exception {
    try (Watch watch = client.watch(WatchRequest.newBuilder().setPrefix("job-").build())) {
      return watchChange(watch.events());
    }
  }

  private long watchOverHttp() throws Exception {
    try (var messages = http.stream("events:watch?prefix=job-")) {
      return watchChange(
          messages.flatMap(
              message ->
                  Streams.stream(message.getAsJsonObject("result").getAsJsonArray("events"))));
    }
  }

  private long watchChange(Stream<?> events) throws Exception {
    var seen = CompletableFuture.supplyAsync(() -> events.limit(size / 10).count());
    pauseOrResume();
    return seen.get(Patience.LIMIT.toSeconds(), TimeUnit.SECONDS);
  }

  private long watchFromCommandLine() throws Exception {
    try (Child watch = shell.start("watch --prefix job-");
        var shown = Files.newBufferedReader(shell.output)) {
      // Its heading says that it has begun.
      Waits.forCount("bytes of a heading", 1, Duration.ofMillis(5), () -> Files.size(shell.output));
      pauseOrResume();
      long[] events = {-1};
      Waits.forCount(
          "watched events",
          size / 10,
          Duration.ofMillis(5),
          () -> {
            watch.checkAlive();
            for (int letter = shown.read(); letter >= 0; letter = shown.read()) {
              events[0] += letter == '\n' ? 1 : 0;
            }
            return events[0];
          });
      return events[0];
    }
  }

  /** Returns how many schedules have the calendar, if the first of them has moved. */
  private long deny(Denial denial) throws Exception {
    LocalDate day = nextDay();
    denial.deny(day.toString());
    return nextDay().isAfter(day) ? size / 10 : 0;
  }

  private Calendar denying(String day) {
    return client.calendars().get("office").toBuilder().addDeny(day).build();
  }

  private LocalDate nextDay() {
    long next = Millis.of(client.get("job-0").getStatus().getNextTimes(0));
    return LocalDate.ofInstant(Instant.ofEpochMilli(next), ZoneOffset.UTC);
  }
}
