package io.belfry.node.history;

import static io.belfry.node.history.HistoryFixture.published;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Sets;
import io.belfry.node.history.HistoryFixture.Served;
import io.belfry.v1.Event;
import io.belfry.v1.WatchRequest;
import io.belfry.v1.WatchResponse;
import io.grpc.Context;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WatchIT {
  private static final String NAME = "default/report";

  @TempDir static Path folders;
  @AutoClose private final HistoryFixture fixture = new HistoryFixture();
  private Served node;

  @BeforeEach
  void serve() throws Exception {
    node = fixture.serve(folders.resolve(fixture.topic()));
  }

  @Test
  void streamsOnlyCommittedMatchingEventsFromNowOn() throws Exception {
    fixture.commit(0, published(NAME, 1));
    // A commit returns before its marker is written, but the next transaction starts after it.
    fixture.abort(0, published(NAME, 1));
    var watch = watch(node, "");
    assertThat(watch.next().getEventsList()).isEmpty();

    Event wanted = published(NAME, 3);
    fixture.abort(0, published(NAME, 2));
    fixture.commit(0, new byte[] {10, 99, 1});
    fixture.commit(0, published("other/report", 3), wanted);
    assertThat(watch.next().getEventsList()).containsExactly(wanted);
  }

  @Test
  void aWatchMovesToAnotherNodeAfterAnyResponseWithoutGapOrRepeat() throws Exception {
    String token = watch(node, "").next().getResumeToken();
    List<List<Event>> written = List.of(new ArrayList<>(), new ArrayList<>());
    for (int batch = 0; batch < 6; batch++) {
      String name = NAME + batch % 2;
      List<Event> events =
          LongStream.range(batch * 300L, batch * 300L + 300)
              .mapToObj(due -> published(name, due))
              .toList();
      fixture.commit(batch % 2, events.toArray(Event[]::new));
      written.get(batch % 2).addAll(events);
    }

    Served other = fixture.serve(folders.resolve(fixture.topic() + "-other"));
    var seen = new ArrayList<Event>();
    for (int move = 0; seen.size() < 1800; move++) {
      var watch = watch(move % 2 == 0 ? other : node, token);
      assertThat(watch.next().getResumeToken()).isEqualTo(token);
      WatchResponse response = watch.next();
      assertThat(response.getEventsCount()).isBetween(1, 500);
      seen.addAll(response.getEventsList());
      token = response.getResumeToken();
    }
    for (int shard = 0; shard < 2; shard++) {
      assertThat(seen).filteredOn("schedule", NAME + shard).isEqualTo(written.get(shard));
    }
  }

  @Test
  void aSlowClientsBacklogStaysInKafkaAndAGapIsAnError() throws Exception {
    var watch = watch(node, "");
    watch.next();
    var events = LongStream.range(0, 500).mapToObj(n -> published(NAME, n)).toArray(Event[]::new);
    int batches = 150;
    long last = 0;
    for (int n = 0; n < batches; n++) {
      last = fixture.commit(0, events);
    }
    fixture.dropBefore(0, last);

    var seen = new ArrayList<WatchResponse>();
    assertThatThrownBy(() -> watch.forEachRemaining(seen::add))
        .hasMessageStartingWith("OUT_OF_RANGE");
    assertThat(seen).as("what the node had read ahead").hasSizeLessThan(batches / 2);
  }

  @Test
  void aRecreatedTopicEndsWatchesAndVoidsTheirTokens() throws Exception {
    var watch = watch(node, "");
    String token = watch.next().getResumeToken();
    fixture.recreateTopic();

    assertThatThrownBy(watch::next).hasMessageStartingWith("OUT_OF_RANGE");
    assertThatThrownBy(watch(node, token)::next).hasMessageStartingWith("OUT_OF_RANGE");
    for (String bad : List.of("?", "hAAAA", token + "AAAA")) {
      assertThatThrownBy(watch(node, bad)::next)
          .hasMessageStartingWith("INVALID_ARGUMENT: resume_token");
    }
  }

  @Test
  void freesCancelledWatchesAndEndsTheRestOnClose() throws Exception {
    var survivor = watch(node, "");
    survivor.next();
    Set<Thread> before = watchThreads();
    try (var many = Context.current().withCancellation()) {
      for (int n = 0; n < 8; n++) {
        many.call(() -> watch(node, "").next());
      }
      assertThat(Sets.difference(watchThreads(), before)).hasSize(8);
    }
    await().atMost(Duration.ofSeconds(30)).until(() -> before.containsAll(watchThreads()));

    node.history().close();
    assertThatThrownBy(() -> survivor.forEachRemaining(refresh -> {}))
        .hasMessageStartingWith("UNAVAILABLE");
    assertThatThrownBy(watch(node, "")::next).hasMessageStartingWith("UNAVAILABLE");
  }

  private static Set<Thread> watchThreads() {
    return Sets.filter(
        Thread.getAllStackTraces().keySet(),
        thread -> thread.getName().startsWith("history-watch"));
  }

  private static Iterator<WatchResponse> watch(Served node, String token) {
    return node.stub().watch(WatchRequest.newBuilder().setResumeToken(token).build());
  }
}
