package io.belfry.node.gateway;

import static java.util.stream.IntStream.range;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.api.Caller;
import io.belfry.client.worker.Relay;
import io.belfry.node.calls.Arrival;
import io.belfry.node.limits.Admission;
import io.belfry.node.limits.Limits;
import io.belfry.node.limits.Refusals;
import io.belfry.node.log.KafkaSettings;
import io.belfry.node.testing.Eventually;
import io.belfry.v1.WorkRequest;
import io.belfry.v1.WorkResponse;
import io.belfry.v1.WorkerHello;
import io.belfry.v1.WorkerServiceGrpc;
import io.belfry.wire.Topics;
import io.grpc.ManagedChannel;
import io.grpc.Server;
import io.grpc.Status;
import io.grpc.inprocess.InProcessChannelBuilder;
import io.grpc.inprocess.InProcessServerBuilder;
import io.grpc.stub.StreamObserver;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What the gateway refuses. Its broker never answers. */
class GatewayTest {
  private final ServerSocket broker = new ServerSocket(0, 500, InetAddress.getLoopbackAddress());
  private final Gateway gateway =
      new Gateway(
          new KafkaSettings(
              broker.getInetAddress().getHostAddress() + ":" + broker.getLocalPort(),
              new Topics("test"),
              Map.of()),
          1,
          topic -> Relay.Seal.NONE);
  private final String name = InProcessServerBuilder.generateName();
  private final Server server = serve();
  private final ManagedChannel channel =
      InProcessChannelBuilder.forName(name).directExecutor().build();

  GatewayTest() throws IOException {}

  private Server serve() throws IOException {
    var builder = InProcessServerBuilder.forName(name);
    new Admission(Limits.defaults(), new Refusals(new SimpleMeterRegistry()))
        .guard(
            builder,
            List.of(gateway.bindService()),
            (call, headers) -> new Arrival("worker", Caller.INTERCEPTOR));
    return builder.directExecutor().build().start();
  }

  @AfterEach
  void stop() throws IOException {
    gateway.close();
    channel.shutdownNow();
    server.shutdownNow();
    broker.close();
  }

  @Test
  void aBadRequestIsRefusedByName() {
    assertRefused("hello: ", WorkRequest.getDefaultInstance());
    assertRefused("hello: ", request(hello()), request(hello()));
    assertRefused("hello.queue: ", request(hello().setQueue("Mail")));
    assertRefused("hello.namespace: ", request(hello().setNamespace("-")));
    assertRefused("hello.name: ", request(hello().setName("x".repeat(101))));
    assertRefused("hello.name: ", request(hello().setName("two\nlines")));
    assertRefused("hello.handlers: ", request(hello().clearHandlers()));
    assertRefused("hello.handlers: ", request(hello().addHandlers("a b")));
    assertRefused("hello.concurrency: ", request(hello().setConcurrency(4097)));
    assertRefused("clock_millis: ", request(hello()).toBuilder().setClockMillis(-1).build());
  }

  @Test
  void streamsAreLimitedAndSilentOnesMakeRoom() {
    List<Call> silent = range(0, 1024).mapToObj(i -> new Call()).toList();

    assertThat(new Call().end.join().getCode()).isEqualTo(Status.Code.RESOURCE_EXHAUSTED);

    assertThat(silent).allMatch(call -> call.end.join().getCode() == Status.Code.DEADLINE_EXCEEDED);
    assertThat(new Call().end).isNotDone();
  }

  @Test
  void workersAreSentAwayFromANodeThatCannotReachKafka() {
    var call = new Call(request(hello()));

    Eventually.until(
        "the stream ends",
        () -> {
          call.requests.onNext(WorkRequest.getDefaultInstance());
          return call.end.isDone();
        });

    assertThat(call.end.join().getCode()).isEqualTo(Status.Code.UNAVAILABLE);
    assertThat(new Call(request(hello())).end.join().getDescription())
        .isEqualTo("this node cannot reach Kafka");
  }

  private void assertRefused(String field, WorkRequest... requests) {
    Status status = new Call(requests).end.join();
    assertThat(status.getCode()).isEqualTo(Status.Code.INVALID_ARGUMENT);
    assertThat(status.getDescription()).startsWith(field);
  }

  private static WorkerHello.Builder hello() {
    return WorkerHello.newBuilder().addHandlers("work");
  }

  private static WorkRequest request(WorkerHello.Builder hello) {
    return WorkRequest.newBuilder().setHello(hello).build();
  }

  private final class Call implements StreamObserver<WorkResponse> {
    final CompletableFuture<Status> end = new CompletableFuture<>();
    final StreamObserver<WorkRequest> requests = WorkerServiceGrpc.newStub(channel).work(this);

    Call(WorkRequest... first) {
      List.of(first).forEach(requests::onNext);
    }

    @Override
    public void onNext(WorkResponse response) {}

    @Override
    public void onError(Throwable failure) {
      end.complete(Status.fromThrowable(failure));
    }

    @Override
    public void onCompleted() {
      end.complete(Status.OK);
    }
  }
}
