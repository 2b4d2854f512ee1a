package io.belfry.client;

import static io.belfry.v1.HistoryServiceGrpc.getWatchMethod;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.belfry.v1.Event;
import io.belfry.v1.WatchRequest;
import io.belfry.v1.WatchResponse;
import io.grpc.Status;
import io.grpc.stub.StreamObserver;
import java.time.Duration;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

@Timeout(60)
class WatchTest {
  @RegisterExtension final FakeNodes nodes = new FakeNodes();

  /** Begins the watch, and sends two events whose names count on from the token. */
  private static void sendTwo(WatchRequest request, StreamObserver<WatchResponse> stream) {
    int seen = request.getResumeToken().isEmpty() ? 0 : Integer.parseInt(request.getResumeToken());
    stream.onNext(WatchResponse.newBuilder().setResumeToken("" + seen).build());
    for (int next = seen + 1; next <= seen + 2; next++) {
      stream.onNext(
          WatchResponse.newBuilder()
              .setResumeToken("" + next)
              .addEvents(Event.newBuilder().setSchedule("e" + next))
              .build());
    }
  }

  @Test
  void goesOnAtAnotherNodeWithNoGapOrRepeat() {
    var doomed = nodes.serve("a", getWatchMethod(), WatchTest::sendTwo);
    nodes.serve("b", getWatchMethod(), WatchTest::sendTwo);
    try (var watch = nodes.client("a,b").watch("hello")) {
      assertThat(watch.events().limit(2))
          .extracting(Event::getSchedule)
          .containsExactly("e1", "e2");

      doomed.shutdownNow();

      assertThat(watch.events().limit(2))
          .extracting(Event::getSchedule)
          .containsExactly("e3", "e4");
      assertThat(watch.resumeToken()).isEqualTo("4");
    }
  }

  @Test
  void beginsAtAnotherNodeIfTheFirstIsSilent() {
    nodes.serve("a", getWatchMethod(), (request, stream) -> {});
    nodes.serve("b", getWatchMethod(), WatchTest::sendTwo);
    try (var watch =
        nodes.client("a,b", Duration.ofSeconds(30), Duration.ofMillis(100)).watch("hello")) {
      assertThat(watch.take()).extracting(Event::getSchedule).containsExactly("e1");
    }
  }

  @Test
  void closingWakesTheReader() throws Exception {
    nodes.serve(
        "a",
        getWatchMethod(),
        (request, stream) -> stream.onNext(WatchResponse.getDefaultInstance()));
    var watch = nodes.client("a").watch("hello");
    var taken = new FutureTask<>(watch::take);
    var reader = new Thread(taken);
    reader.start();
    await().until(() -> reader.getState() == Thread.State.WAITING);

    watch.close();

    assertThat(taken.get()).isEmpty();
  }

  @Test
  void aRefusalIsThrownAtOnce() {
    nodes.serve(
        "a",
        getWatchMethod(),
        (request, stream) ->
            stream.onError(Status.OUT_OF_RANGE.withDescription("too old").asException()));

    assertThatThrownBy(() -> nodes.client("a").watch("hello"))
        .isInstanceOf(BelfryException.class)
        .hasMessage("OUT_OF_RANGE: too old");
  }
}
