package io.belfry.client;

import static io.belfry.client.FakeNodes.answer;
import static io.belfry.v1.ScheduleServiceGrpc.getCreateScheduleMethod;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import io.belfry.v1.CreateScheduleRequest;
import io.belfry.v1.Schedule;
import io.belfry.wire.InvalidFieldException;
import io.grpc.Status;
import io.grpc.protobuf.StatusProto;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class RetryTest {
  private static final Schedule HELLO =
      Belfry.schedule("hello").when("every 1s").handler("echo").build();

  @RegisterExtension final FakeNodes nodes = new FakeNodes();
  private final List<CreateScheduleRequest> seen = new CopyOnWriteArrayList<>();

  private void serveWell(String host) {
    nodes.serve(
        host,
        getCreateScheduleMethod(),
        (request, reply) -> {
          seen.add(request);
          answer(reply, request.getSchedule());
        });
  }

  private List<String> requestIds() {
    return seen.stream().map(CreateScheduleRequest::getRequestId).toList();
  }

  @Test
  void aRetryRepeatsItsRequestIdAndTheNextChangeHasAnother() {
    nodes.serve(
        "a",
        getCreateScheduleMethod(),
        (request, reply) -> {
          seen.add(request);
          if (seen.size() < 3) {
            reply.onError(Status.UNAVAILABLE.asException());
          } else {
            answer(reply, request.getSchedule());
          }
        });
    var client = nodes.client("a");

    assertThat(client.create(HELLO)).isEqualTo(HELLO);
    client.create(HELLO);

    String first = requestIds().get(0);
    assertThat(first).isNotEmpty();
    assertThat(requestIds()).hasSize(4).startsWith(first, first, first).last().isNotEqualTo(first);
  }

  @Test
  void aRequestOutlivesTheNodeThatWasKilledUnderIt() {
    var doomed = nodes.serve("a", getCreateScheduleMethod(), (request, reply) -> seen.add(request));
    serveWell("b");
    var created = nodes.client("a,b").createAsync(HELLO);
    await().until(() -> seen.size() == 1);

    doomed.shutdownNow();

    assertThat(created.join()).isEqualTo(HELLO);
    assertThat(requestIds()).hasSize(2).containsOnly(requestIds().get(0));
  }

  @Test
  void aSilentNodeIsLeftForTheNext() {
    nodes.serve("a", getCreateScheduleMethod(), (request, reply) -> {});
    serveWell("b");

    assertThat(nodes.client("a,b", Duration.ofSeconds(30), Duration.ofMillis(100)).create(HELLO))
        .isEqualTo(HELLO);
  }

  @Test
  void aRequestWaitsForItsOnlyNodeToComeUp() {
    var client = nodes.client("a");
    assertThatThrownBy(() -> client.checkReachable(Duration.ofMinutes(5)))
        .hasMessage("UNAVAILABLE: no Belfry node answers at a:7420");
    var created = client.createAsync(HELLO);

    serveWell("a");

    assertThat(created.join()).isEqualTo(HELLO);
  }

  @Test
  void retriesEndAtTheTimeout() {
    var client = nodes.client("a,b", Duration.ofMillis(300), Duration.ofMillis(100));

    var failure = catchThrowableOfType(BelfryException.class, () -> client.create(HELLO));

    assertThat(failure.code()).isIn(Status.Code.UNAVAILABLE, Status.Code.DEADLINE_EXCEEDED);
    assertThat(failure.reason()).startsWith("no answer from a:7420,b:7420 within 300 ms");
  }

  @Test
  void aRefusalIsNotRetriedAndNamesItsField() {
    nodes.serve(
        "a",
        getCreateScheduleMethod(),
        (request, reply) -> {
          seen.add(request);
          reply.onError(
              StatusProto.toStatusException(
                  new InvalidFieldException("timing.zone", "no such zone").toStatus()));
        });

    var failure =
        catchThrowableOfType(BelfryException.class, () -> nodes.client("a").create(HELLO));

    assertThat(failure.code()).isEqualTo(Status.Code.INVALID_ARGUMENT);
    assertThat(failure.field()).isEqualTo("timing.zone");
    assertThat(failure.reason()).isEqualTo("no such zone");
    assertThat(seen).hasSize(1);
  }

  @Test
  void closingEndsOpenRequests() {
    nodes.serve("a", getCreateScheduleMethod(), (request, reply) -> {});
    var client = nodes.client("a");
    var created = client.createAsync(HELLO);

    client.close();

    assertThatThrownBy(created::join).hasMessageContaining("CANCELLED: the client was closed");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "a:", "a:0", "a:65536", "http://a:7420", "a:1,,b:2", "a b:1"})
  void aWrongAddressIsRefused(String servers) {
    assertThatThrownBy(() -> Belfry.connect(servers))
        .isInstanceOf(InvalidFieldException.class)
        .hasMessageContaining("is not HOST:PORT");
  }
}
