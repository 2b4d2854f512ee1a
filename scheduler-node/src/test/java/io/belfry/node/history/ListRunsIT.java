package io.belfry.node.history;

import static io.belfry.node.history.HistoryFixture.event;
import static io.belfry.node.history.HistoryFixture.published;
import static io.belfry.node.history.HistoryFixture.run;
import static io.belfry.node.history.HistoryFixture.skip;
import static io.belfry.v1.RunState.RUN_STATE_QUEUED;
import static io.belfry.v1.RunState.RUN_STATE_SUCCEEDED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.belfry.node.history.HistoryFixture.Served;
import io.belfry.v1.Change;
import io.belfry.v1.Event;
import io.belfry.v1.ListEventsRequest;
import io.belfry.v1.ListRunsRequest;
import io.belfry.wire.Millis;
import io.grpc.StatusRuntimeException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ListRunsIT {
  private static final String NAME = "default/report";

  @TempDir static Path folders;
  @AutoClose private final HistoryFixture fixture = new HistoryFixture();
  private final Path folder = folders.resolve(fixture.topic());

  @Test
  void listsTheLastCommittedEventOfEachFiringAndSkipsLatestFirst() throws Exception {
    Served node = fixture.serve(folder);
    Event first = run(NAME, 1000, RUN_STATE_SUCCEEDED);
    Event skipped = skip(NAME, 2000, 3000);
    Event last = run(NAME, 4000, RUN_STATE_SUCCEEDED);
    Event trigger =
        last.toBuilder().setRun(last.getRun().toBuilder().setId("f".repeat(32))).build();

    fixture.commit(0, run(NAME, 1000, RUN_STATE_QUEUED), published(NAME + "-2", 1000));
    fixture.commit(0, new byte[] {10, 99, 1});
    fixture.commit(0, (byte[]) null);
    fixture.abort(0, published(NAME, 5000));
    fixture.commit(0, event(NAME).setChange(Change.newBuilder().setRevision(2)).build(), skipped);
    fixture.commit(0, run(NAME, 4000, RUN_STATE_QUEUED), last, trigger, first);

    awaitRuns(node, last, trigger, skipped, first);
    assertThat(node.stub().listRuns(request().setName("unknown").build()).getEventsList())
        .isEmpty();
  }

  @Test
  void pagesGoOnAtAnyNode() throws Exception {
    var events = new ArrayList<Event>();
    for (long batch = 0; batch < 3; batch++) {
      var some = LongStream.range(batch * 400, batch * 400 + 400).mapToObj(n -> published(NAME, n));
      events.addAll(some.toList());
      fixture.commit(1, events.subList(events.size() - 400, events.size()).toArray(Event[]::new));
    }
    Collections.reverse(events);
    Served one = fixture.serve(folder);
    Served other = fixture.serve(folder.resolve("other"));
    awaitRuns(one, events.subList(0, 50).toArray(Event[]::new));
    awaitRuns(other, events.subList(0, 50).toArray(Event[]::new));

    var page = one.stub().listRuns(request().setPageSize(5000).build());
    assertThat(page.getEventsList()).isEqualTo(events.subList(0, 1000));
    var next = request().setPageSize(200).setPageToken(page.getNextPageToken());
    page = other.stub().listRuns(next.build());
    assertThat(page.getEventsList()).isEqualTo(events.subList(1000, 1200));
    assertThat(page.getNextPageToken()).isEmpty();

    assertRefused(one, next.setName("another"), "page_token");
    assertRefused(one, request().setPageToken("h?"), "page_token");
    assertRefused(one, request().setPageSize(-1), "page_size");
    assertRefused(one, request().setName(""), "name");
  }

  @Test
  void aRestartGoesOnFromTheStoredRowsEvenIfRetentionOvertookThem() throws Exception {
    Event stored = published(NAME, 1);
    Event kept = published(NAME, 3);
    indexAndStop(stored);
    fixture.commit(0, published(NAME, 2));
    fixture.dropBefore(0, fixture.commit(0, kept));

    awaitRuns(fixture.serve(folder), kept, stored);
  }

  @ParameterizedTest
  @ValueSource(strings = {"*.sst", "MANIFEST-*", "CURRENT"})
  void rebuildsADamagedIndex(String files) throws Exception {
    Event event = published(NAME, 1);
    indexAndStop(event);
    try (var found = Files.newDirectoryStream(folder.resolve("runs"), files);
        var file = new RandomAccessFile(found.iterator().next().toFile(), "rw")) {
      file.writeLong(0x0123456789abcdefL);
    }

    awaitRuns(fixture.serve(folder), event);
  }

  @Test
  void dropsTheIndexOfAnotherCluster() throws Exception {
    indexAndStop(published(NAME, 1));
    try (var another = new HistoryFixture()) {
      Event event = published(NAME, 2);
      another.commit(0, event);
      awaitRuns(another.serve(folder), event);
    }
  }

  @Test
  void followsATopicThatIsRecreated() throws Exception {
    Served node = fixture.serve(folder);
    Event before = published(NAME, 1);
    fixture.commit(0, before);
    awaitRuns(node, before);

    fixture.recreateTopic();
    Event after = published(NAME, 2);
    fixture.commit(0, after);
    awaitRuns(node, after);
  }

  @Test
  void keepsRowsAsLongAsTheTopicKeepsEvents() throws Exception {
    long eightDaysAgo = System.currentTimeMillis() - Duration.ofDays(8).toMillis();
    Event old = published(NAME, 1).toBuilder().setTime(Millis.toTimestamp(eightDaysAgo)).build();
    Event recent = published(NAME, 2);
    fixture.commit(0, old, recent);
    Served node = fixture.serve(folder);
    awaitRuns(node, recent);

    var forGood =
        new AlterConfigOp(new ConfigEntry("retention.ms", "-1"), AlterConfigOp.OpType.SET);
    var topic = new ConfigResource(ConfigResource.Type.TOPIC, fixture.topic());
    fixture.admin.incrementalAlterConfigs(Map.of(topic, List.of(forGood))).all().get();
    awaitRuns(node, recent, old);
  }

  @Test
  void givesWayToFiringButNotForGoodAndNeverAnswersFromHalfAnIndex() throws Exception {
    Event event = published(NAME, 1);
    fixture.commit(0, event);
    fixture.commit(0, event);
    Served node = fixture.serve(folder, () -> true);

    assertThatThrownBy(() -> node.stub().listRuns(request().build()))
        .hasMessageContainingAll("UNAVAILABLE", "catching up");
    assertThatThrownBy(() -> node.stub().listEvents(ListEventsRequest.getDefaultInstance()))
        .hasMessageContainingAll("UNAVAILABLE", "catching up");
    awaitRuns(node, event);
  }

  private void indexAndStop(Event event) throws Exception {
    fixture.commit(0, event);
    try (Served node = fixture.serve(folder)) {
      awaitRuns(node, event);
    }
  }

  private static ListRunsRequest.Builder request() {
    return ListRunsRequest.newBuilder().setName("report");
  }

  private static void awaitRuns(Served node, Event... expected) {
    await()
        .atMost(Duration.ofSeconds(60))
        .ignoreExceptionsInstanceOf(StatusRuntimeException.class)
        .untilAsserted(
            () ->
                assertThat(node.stub().listRuns(request().build()).getEventsList())
                    .containsExactly(expected));
  }

  private static void assertRefused(Served node, ListRunsRequest.Builder request, String field) {
    assertThatThrownBy(() -> node.stub().listRuns(request.build()))
        .hasMessageStartingWith("INVALID_ARGUMENT: " + field + ": ");
  }
}
