package io.belfry.benchmarks.wide;

import com.google.common.collect.Iterables;
import io.belfry.benchmarks.belfry.Cluster;
import io.belfry.benchmarks.belfry.Outcomes;
import io.belfry.benchmarks.scenario.Series;
import io.belfry.benchmarks.scenario.Tally;
import io.belfry.benchmarks.scenario.Waits;
import io.belfry.client.Belfry;
import io.belfry.v1.BackfillScheduleRequest;
import io.belfry.v1.Event;
import io.belfry.v1.ListEventsRequest;
import io.belfry.v1.ListRunsRequest;
import io.belfry.v1.RunState;
import io.belfry.wire.Millis;
import java.time.Duration;
import java.time.Instant;

/** Backfills, and queries of the history that they and the population leave. */
final class Past {
  /** The most that a backfill may be given. */
  private static final int RATE = 10_000;

  private static final int MOST_TIMES = 100_000;
  private static final Series BACKFILLED = new Series("past/minutely-", Integer.MAX_VALUE);

  private final Belfry client;
  private final Shell shell;
  private final Http http;
  private final Sheet sheet;
  private final Outcomes fired;
  private final int times;
  private final Instant from = Instant.parse("2020-01-01T00:00:00Z");
  private final Instant to;
  private String latest = "";

  Past(Cluster cluster, Shell shell, Sheet sheet, int times) throws Exception {
    this.client = cluster.client;
    this.shell = shell;
    http = new Http(cluster);
    this.sheet = sheet;
    this.times = Math.min(times, MOST_TIMES);
    to = from.plus(Duration.ofMinutes(this.times - 1));
    cluster.createTopic("backfilled");
    fired = Outcomes.onTopic(cluster, "backfilled");
  }

  void backfill() throws InterruptedException {
    sheet.time(
        "Backfill at the highest rate",
        times,
        number -> awaitFirings(client.runs().backfill(request(number)).getCount()),
        number -> {
          String words =
              "backfill %s --from %s --to %s --rate %s".formatted(create(number), from, to, RATE);
          return awaitFirings(shell.number("count", words));
        },
        number -> {
          var request = request(number);
          var answer = http.send("POST", "schedules/" + latest + ":backfill", request);
          return awaitFirings(answer.get("count").getAsLong());
        });
  }

  void query() throws Exception {
    Waits.forCount(
        "indexed firings", times, Duration.ofMillis(500), () -> count(client.history(latest)));
    int page = Math.min(50, times);
    var last = ListRunsRequest.newBuilder().setName(latest).setPageSize(page).build();
    String runs = "schedules/" + latest + "/runs?pageSize=";
    history("History, a schedule's latest", page, client.history(last), latest, runs + page);
    history("History, all of a schedule", times, client.history(latest), latest, runs + 1000);
    var failed = ListEventsRequest.newBuilder().addStates(RunState.RUN_STATE_FAILED).build();
    history(
        "History, by a state that none has",
        0,
        client.history(failed),
        "--state failed",
        "events?states=RUN_STATE_FAILED");
    var rare = ListEventsRequest.newBuilder().putLabels("rare", "yes").build();
    history(
        "History, by a rare label",
        1,
        client.history(rare),
        "-l rare=yes",
        "events?labels%5Brare%5D=yes");
    sheet.time(
        "Why",
        1,
        number -> client.why(latest).getSummary().isEmpty() ? 0 : 1,
        number -> Math.min(1, shell.lines(" ", "why " + latest)),
        number ->
            http.get("schedules/" + latest + "/explanation").get("summary").getAsString().isEmpty()
                ? 0
                : 1);
  }

  /** A search for few must look at everything, so it is asked for more than there are. */
  private void history(String what, int expected, Iterable<Event> events, String words, String path)
      throws InterruptedException {
    int limit = Math.max(expected, 2);
    sheet.time(
        what,
        expected,
        number -> count(Iterables.limit(events, limit)),
        number ->
            shell.lines("\"schedule\"", "history --output json --limit " + limit + " " + words),
        number -> http.count("events", path, limit));
  }

  private BackfillScheduleRequest request(int number) {
    return BackfillScheduleRequest.newBuilder()
        .setName(create(number))
        .setStartTime(Millis.toTimestamp(from.toEpochMilli()))
        .setEndTime(Millis.toTimestamp(to.toEpochMilli()))
        .setRate(RATE)
        .build();
  }

  private String create(int number) {
    latest = BACKFILLED.name(number);
    client.create(
        Belfry.schedule(latest).when("* * * * *").topic("backfilled").paused(true).build());
    return latest;
  }

  private long awaitFirings(long count) throws Exception {
    var expected = new Tally.Counter();
    for (long i = 0; i < count; i++) {
      expected.add(latest);
    }
    fired.awaitArrival(expected.read());
    return count;
  }

  private static long count(Iterable<Event> events) {
    return Iterables.size(events);
  }
}
