package io.belfry.benchmarks.wide;

import com.google.common.collect.Iterables;
import io.belfry.benchmarks.belfry.Cluster;
import io.belfry.benchmarks.belfry.Schedules;
import io.belfry.benchmarks.rig.Child;
import io.belfry.benchmarks.rig.Patience;
import io.belfry.benchmarks.scenario.Waits;
import io.belfry.client.Belfry;
import io.belfry.client.Watch;
import io.belfry.client.When;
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
  private final Sheet sheet;
  private final int size;
  private boolean paused;

  /** The size is a multiple of 100. */
  Population(Cluster cluster, Shell shell, Sheet sheet, int size) throws Exception {

    this.client = cluster.client;
    this.shell = shell;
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
        number -> Math.min(1, shell.lines("job-7", "get job-7")));
    var all = ListSchedulesRequest.newBuilder().setPageSize(1000).build();
    list("List the first 50", 50, all.toBuilder().setPageSize(50), "--limit 50");
    list("List all", size, all.toBuilder(), "");
    list("List by a common label", size / 100, all.toBuilder().putLabels("team", "7"), "-l team=7");
    list("List by a rare label", 1, all.toBuilder().putLabels("rare", "yes"), "-l rare=yes");
  }

  void change() throws Exception {
    sheet.time(
        "Pause or resume by label",
        size / 10,
        number -> pauseOrResume(),
        number -> {
          paused = !paused;
          return shell.number("changed", (paused ? "pause" : "resume") + " -l tier=0");
        });
    sheet.time(
        "The same, until a watch has shown all",
        size / 10,
        number -> watchFromJava(),
        number -> watchFromCommandLine());
    if (paused) {
      pauseOrResume();
    }
    sheet.time(
        "Deny their next day in a calendar that they share",
        size / 10,
        number ->
            deny(
                day -> {
                  var calendar = client.calendars().get("office").toBuilder();
                  client.calendars().update(calendar.addDeny(day).build());
                }),
        number -> deny(day -> shell.start("calendar update office --deny " + day).awaitSuccess()));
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

  private void list(String what, int expected, ListSchedulesRequest.Builder filter, String options)
      throws InterruptedException {
    int limit = filter.getPageSize() == expected && expected < size ? expected : Integer.MAX_VALUE;
    sheet.time(
        what,
        expected,
        number -> Iterables.size(Iterables.limit(client.list(filter.build()), limit)),
        number -> shell.lines("job-", ("list " + options).strip()));
  }

  private long pauseOrResume() {
    paused = !paused;
    return (paused ? client.pauseAll(NAMESPACE, TENTH) : client.resumeAll(NAMESPACE, TENTH))
        .getChanged();
  }

  private long watchFromJava() throws Exception {
    try (Watch watch = client.watch(WatchRequest.newBuilder().setPrefix("job-").build())) {
      var seen = CompletableFuture.supplyAsync(() -> watch.events().limit(size / 10).count());
      pauseOrResume();
      return seen.get(Patience.LIMIT.toSeconds(), TimeUnit.SECONDS);
    }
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

  private LocalDate nextDay() {
    long next = Millis.of(client.get("job-0").getStatus().getNextTimes(0));
    return LocalDate.ofInstant(Instant.ofEpochMilli(next), ZoneOffset.UTC);
  }
}
