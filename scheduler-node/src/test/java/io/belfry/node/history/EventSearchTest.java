package io.belfry.node.history;

import static io.belfry.v1.RunState.RUN_STATE_FAILED;
import static io.belfry.v1.RunState.RUN_STATE_QUEUED;
import static io.belfry.v1.RunState.RUN_STATE_RETRYING;
import static io.belfry.v1.RunState.RUN_STATE_RUNNING;
import static io.belfry.v1.RunState.RUN_STATE_SUCCEEDED;
import static io.belfry.wire.Millis.toTimestamp;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.Timestamp;
import io.belfry.v1.Cause;
import io.belfry.v1.Change;
import io.belfry.v1.Event;
import io.belfry.v1.EventBatch;
import io.belfry.v1.EventKind;
import io.belfry.v1.ListEventsRequest;
import io.belfry.v1.ListRunsRequest;
import io.belfry.v1.Overdue;
import io.belfry.v1.Run;
import io.belfry.v1.RunState;
import io.belfry.v1.Skip;
import io.belfry.v1.SkipReason;
import io.belfry.wire.InvalidFieldException;
import io.belfry.wire.Millis;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.Uuid;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The real index without Kafka, against a plain list of events. */
class EventSearchTest {
  private static final List<String> NAMES =
      List.of("default/a", "default/ab", "default/b", "ops/a", "ops-2/c");
  private static final List<RunState> STATES =
      List.of(
          RUN_STATE_QUEUED,
          RUN_STATE_RUNNING,
          RUN_STATE_RETRYING,
          RUN_STATE_SUCCEEDED,
          RUN_STATE_FAILED);

  @TempDir static Path folder;
  @AutoClose private Index index;
  private Rows rows = new Rows();
  private long offset;

  @BeforeEach
  void open() throws Exception {
    Index.delete(folder);
    index = Index.open(folder, -1);
  }

  @ParameterizedTest(name = "seed {0}")
  @ValueSource(longs = {1, 2, 3, 4, 5})
  void findsWhatAScanWouldWhereverPagesEnd(long seed) throws Exception {
    var random = new Random(seed);
    List<Event> kept = latestFirst(record(random));
    int found = 0;
    for (int i = 0; i < 100; i++) {
      var request = randomRequest(random, kept);
      // Thousands of names take the search to the namespaces' logs.
      Set<String> labelled =
          Stream.concat(
                  Stream.of("default/a", "ops/a"),
                  IntStream.range(0, random.nextBoolean() ? 0 : 2000)
                      .mapToObj(n -> "default/a" + n))
              .collect(Collectors.toSet());
      var expected = kept.stream().filter(event -> passes(event, request, labelled)).toList();
      int patience = random.nextInt(20);
      assertThat(
              searchAll(
                  request, labelled, () -> patience == 0 || random.nextInt(patience * 10) == 0))
          .as("%s", request)
          .isEqualTo(expected);
      found += expected.size();
    }
    assertThat(found).isGreaterThan(1000);
  }

  @Test
  void aSkipThatGrowsIsOneEntry() throws Exception {
    Event longer = event("default/a", 3000).setSkip(skip(1000, 3000, 3)).build();
    commit(0, List.of(event("default/a", 1000).setSkip(skip(1000, 1000, 1)).build()), true);
    commit(0, List.of(longer), true);

    var query = new RunQuery(ListRunsRequest.newBuilder().setName("a").build());
    assertThat(index.read(query::page, 0).orElseThrow().getEventsList()).containsExactly(longer);
    assertThat(searchAll(ListEventsRequest.newBuilder(), Set.of(), () -> false))
        .containsExactly(longer);
  }

  @Test
  void findsTheSkipThatCoversATimeBehindAnyNumberOfTriggers() throws Exception {
    Event pause = event("default/a", 9000).setSkip(skip(1000, 9000, 9)).build();
    var events = new ArrayList<>(List.of(pause));
    for (int due = 2000; due < 8000; due++) {
      var run = Run.newBuilder().setId("" + due).setCause(Cause.CAUSE_TRIGGERED);
      events.add(event("default/a", due).setRun(run.setDueTime(toTimestamp(due))).build());
    }
    commit(0, events, true);

    assertThat(index.read(all -> RunQuery.around(all, "default/a", 5000), 0).orElseThrow())
        .contains(pause, events.get(3000), events.get(3001), events.get(3002))
        .hasSizeLessThan(2500);
  }

  @Test
  void refusesBadFiltersByName() {
    Map.of(
            "page_token", ListEventsRequest.newBuilder().setPageToken("habc"),
            "page_size", ListEventsRequest.newBuilder().setPageSize(-1),
            "run_id", ListEventsRequest.newBuilder().setRunId("abc"),
            "kinds", ListEventsRequest.newBuilder().addKindsValue(99),
            "states", ListEventsRequest.newBuilder().addStatesValue(0),
            "name", ListEventsRequest.newBuilder().setNamespace("ops").setName("default/a"),
            "start_time",
                ListEventsRequest.newBuilder().setStartTime(Timestamp.newBuilder().setNanos(-1)),
            "end_time",
                ListEventsRequest.newBuilder()
                    .setStartTime(toTimestamp(2))
                    .setEndTime(toTimestamp(1)))
        .forEach(
            (field, request) ->
                assertThatThrownBy(() -> new EventQuery(request.build(), names -> Set.of()))
                    .isInstanceOf(InvalidFieldException.class)
                    .hasMessageStartingWith(field + ": "));
  }

  /** Commits random events, and returns them in order. */
  private List<Event> record(Random random) throws Exception {
    var all = new ArrayList<Event>();
    var open = new HashMap<String, Run>();
    var skips = new HashMap<String, Skip>();
    long now = 1_000_000;
    for (int commit = 0; commit < 300; commit++) {
      now += 1 + random.nextInt(random.nextInt(10) == 0 ? 90_000 : 2_000);
      int shard = random.nextInt(2);
      var events = new ArrayList<Event>();
      for (int n = random.nextInt(8); n >= 0; n--) {
        now += random.nextInt(3) / 2;
        String name = NAMES.get(shard + 2 * random.nextInt(3 - shard));
        var event = event(name, now);
        switch (random.nextInt(12)) {
          case 0 -> event.setChange(Change.newBuilder().setRevision(all.size() + events.size()));
          case 1 ->
              event.setOverdue(
                  Overdue.newBuilder()
                      .setRunId(open.getOrDefault(name, Run.getDefaultInstance()).getId()));
          case 2, 3 -> {
            Skip last = skips.get(name);
            boolean grows = last != null && random.nextBoolean();
            skips.put(name, skip(grows ? Millis.of(last.getFirstDueTime()) : now, now, 1));
            event.setSkip(skips.get(name));
          }
          default -> event.setRun(step(open, name, now, random));
        }
        events.add(event.build());
      }
      commit(shard, events, commit == 299 || random.nextInt(3) == 0);
      all.addAll(events);
    }
    return all;
  }

  private static Run step(Map<String, Run> open, String name, long now, Random random) {
    Run run = open.remove(name);
    if (run == null) {
      long due = now - random.nextInt(random.nextInt(4) == 0 ? 900_000 : 60_000) + 1_000;
      run =
          Run.newBuilder()
              .setId("%032x".formatted(random.nextLong()).substring(16))
              .setDueTime(toTimestamp(due))
              .build();
    }
    RunState state = STATES.get(random.nextInt(STATES.size()));
    run = run.toBuilder().setState(state).build();
    if (state != RUN_STATE_SUCCEEDED && state != RUN_STATE_FAILED && random.nextInt(5) > 0) {
      open.put(name, run);
    }
    return run;
  }

  private static List<Event> latestFirst(List<Event> all) {
    var kept = new ArrayList<Event>();
    var seen = new HashSet<String>();
    for (int i = all.size() - 1; i >= 0; i--) {
      Event event = all.get(i);
      String id = event.getSchedule() + event.getRun().getId() + event.getSkip().getFirstDueTime();
      boolean lasting = !event.hasRun() && !event.hasSkip();
      if (lasting || seen.add(id) || event.getRun().getState() == RUN_STATE_RETRYING) {
        kept.add(event);
      }
    }
    return kept;
  }

  private static ListEventsRequest.Builder randomRequest(Random random, List<Event> events) {
    var request = ListEventsRequest.newBuilder().setPageSize(1 + random.nextInt(60));
    switch (random.nextInt(6)) {
      case 0 -> request.setNamespace("-");
      case 1 -> request.setNamespace("ops");
      case 2 -> request.setNamespace("-").setName("a");
      case 3 -> request.setPrefix("a");
      case 4 -> request.setNamespace("-").putLabels("team", "x");
      default -> request.setName(NAMES.get(random.nextInt(NAMES.size())));
    }
    while (random.nextInt(3) == 0) {
      request.addStates(STATES.get(random.nextInt(STATES.size())));
    }
    while (random.nextInt(4) == 0) {
      request.addKindsValue(1 + random.nextInt(4));
    }
    int late = random.nextInt(events.size());
    if (random.nextInt(3) == 0) {
      request.setEndTime(events.get(late).getTime());
    }
    if (random.nextInt(3) == 0) {
      request.setStartTime(events.get(late + random.nextInt(events.size() - late)).getTime());
    }
    return random.nextInt(10) == 0 ? request.setRunId(events.get(late).getRun().getId()) : request;
  }

  private static boolean passes(
      Event event, ListEventsRequest.Builder request, Set<String> labelled) {
    long time = Millis.of(event.getTime());
    boolean byState = event.hasRun() && request.getStatesCount() > 0;
    return NameFilter.of(request.getNamespace(), request.getName(), request.getPrefix())
            .matches(event.getSchedule())
        && (request.getLabelsCount() == 0 || labelled.contains(event.getSchedule()))
        && time >= Millis.of(request.getStartTime())
        && (!request.hasEndTime() || time <= Millis.of(request.getEndTime()))
        && (event.getRun().getId() + event.getOverdue().getRunId()).startsWith(request.getRunId())
        && (byState
            ? request.getStatesList().contains(event.getRun().getState())
            : request.getKindsCount() + request.getStatesCount() == 0
                || request
                    .getKindsList()
                    .contains(EventKind.valueOf("EVENT_KIND_" + event.getKindCase())));
  }

  private List<Event> searchAll(
      ListEventsRequest.Builder filter, Set<String> labelled, BooleanSupplier timeIsUp)
      throws Exception {
    var request = filter.clone();
    var events = new ArrayList<Event>();
    do {
      var query = new EventQuery(request.build(), names -> labelled);
      var page = index.read(all -> new EventSearch(all, query).page(timeIsUp), 0).orElseThrow();
      assertThat(page.getEventsCount()).isLessThanOrEqualTo(query.pageSize);
      assertThat(page.getNextPageToken())
          .satisfiesAnyOf(
              token -> assertThat(token).isEmpty(),
              token -> assertThat(token).isNotEqualTo(request.getPageToken()));
      events.addAll(page.getEventsList());
      request.setPageToken(page.getNextPageToken());
    } while (!request.getPageToken().isEmpty());
    return events;
  }

  private void commit(int shard, List<Event> events, boolean write) throws Exception {
    rows.add(EventBatch.newBuilder().addAllEvents(events).build().toByteArray(), shard, offset++);
    if (write) {
      index.write(rows, new Bookmark(Uuid.ONE_UUID, new long[] {offset, offset}));
      rows = new Rows();
    }
  }

  private static Event.Builder event(String name, long millis) {
    return Event.newBuilder().setSchedule(name).setTime(toTimestamp(millis));
  }

  private static Skip skip(long first, long last, int count) {
    return Skip.newBuilder()
        .setReason(SkipReason.SKIP_REASON_OVERLAP)
        .setCause(Cause.CAUSE_SCHEDULED)
        .setFirstDueTime(toTimestamp(first))
        .setLastDueTime(toTimestamp(last))
        .setCount(count)
        .build();
  }
}
