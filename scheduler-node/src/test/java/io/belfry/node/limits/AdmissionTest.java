package io.belfry.node.limits;

import static io.grpc.Status.Code.INVALID_ARGUMENT;
import static io.grpc.Status.Code.RESOURCE_EXHAUSTED;
import static io.grpc.Status.Code.UNAVAILABLE;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import com.google.common.util.concurrent.ListenableFuture;
import com.google.protobuf.ByteString;
import io.belfry.api.Caller;
import io.belfry.client.Belfry;
import io.belfry.node.calls.Arrival;
import io.belfry.v1.BatchCreateSchedulesRequest;
import io.belfry.v1.BatchSchedulesResponse;
import io.belfry.v1.ClusterServiceGrpc;
import io.belfry.v1.GetScheduleRequest;
import io.belfry.v1.GetSessionRequest;
import io.belfry.v1.HistoryServiceGrpc;
import io.belfry.v1.Schedule;
import io.belfry.v1.ScheduleServiceGrpc;
import io.belfry.v1.ScheduleServiceGrpc.ScheduleServiceFutureStub;
import io.belfry.v1.Session;
import io.belfry.v1.WatchRequest;
import io.belfry.v1.WatchResponse;
import io.belfry.wire.Exhausted;
import io.grpc.ManagedChannel;
import io.grpc.Server;
import io.grpc.Status;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.protobuf.StatusProto;
import io.grpc.stub.StreamObserver;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Over a real socket, with a service that answers only when the test says so. */
class AdmissionTest {
  private static final int MIB = 1 << 20;
  private static final GetScheduleRequest GET = GetScheduleRequest.getDefaultInstance();

  private final Refusals refusals = new Refusals(new SimpleMeterRegistry());
  private final BlockingQueue<StreamObserver<Schedule>> gets = new LinkedBlockingQueue<>();
  private final BlockingQueue<StreamObserver<BatchSchedulesResponse>> batches =
      new LinkedBlockingQueue<>();
  private final List<ManagedChannel> channels = new ArrayList<>();
  private Server server;

  @BeforeEach
  void start() throws IOException {
    var usual = Limits.defaults();
    var schedules =
        new ScheduleServiceGrpc.ScheduleServiceImplBase() {
          @Override
          public void getSchedule(GetScheduleRequest request, StreamObserver<Schedule> reply) {
            gets.add(reply);
          }

          @Override
          public void batchCreateSchedules(
              BatchCreateSchedulesRequest request, StreamObserver<BatchSchedulesResponse> reply) {
            batches.add(reply);
          }
        };
    var history =
        new HistoryServiceGrpc.HistoryServiceImplBase() {
          @Override
          public void watch(WatchRequest request, StreamObserver<WatchResponse> reply) {
            reply.onNext(WatchResponse.getDefaultInstance());
          }
        };
    var cluster =
        new ClusterServiceGrpc.ClusterServiceImplBase() {
          @Override
          public void getSession(GetSessionRequest request, StreamObserver<Session> reply) {
            answer(reply, Session.getDefaultInstance());
          }
        };
    var builder =
        NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
            .maxInboundMessageSize(16 * MIB);
    new Admission(new Limits(usual.schedules(), usual.firingsPerSecond(), 10, 0), refusals)
        .guard(
            builder,
            List.of(schedules.bindService(), history.bindService(), cluster.bindService()),
            (call, headers) -> new Arrival(null, Caller.INTERCEPTOR));
    server = builder.build().start();
  }

  @AfterEach
  void stop() {
    channels.forEach(ManagedChannel::shutdownNow);
    server.shutdownNow();
  }

  @Test
  void aCallerAtItsShareIsRefusedAndAnotherIsNot() throws Exception {
    var greedy = newCaller();
    var taken = Stream.generate(() -> greedy.getSchedule(GET)).limit(8).toList();
    await().until(() -> gets.size() == 8);

    Throwable refusal = failureOf(greedy.getSchedule(GET), RESOURCE_EXHAUSTED);
    assertThat(refusal).hasMessageContaining("limit of 10 requests");
    assertThat(Exhausted.isBusy(StatusProto.fromThrowable(refusal))).isTrue();
    assertThat(refusals.of("requests").count()).isEqualTo(1);
    var other = newCaller().getSchedule(GET);
    await().until(() -> gets.size() == 9);

    taken.forEach(call -> call.cancel(true));
    other.cancel(true);
    gets.clear();
    await().until(() -> !greedy.getSchedule(GET).isCancelled() && gets.size() == 8);
  }

  @Test
  void askingForTheSessionIsAProbe() throws Exception {
    var channel = newChannel();
    for (int i = 0; i < 8; i++) {
      var unused = ScheduleServiceGrpc.newFutureStub(channel).getSchedule(GET);
    }
    await().until(() -> gets.size() == 8);

    var cluster = ClusterServiceGrpc.newFutureStub(channel);
    assertThat(cluster.getSession(GetSessionRequest.getDefaultInstance()).get(10, SECONDS))
        .isEqualTo(Session.getDefaultInstance());
    var padded = GetSessionRequest.parseFrom(batchOf(2_000).toByteString());
    assertThat(failureOf(cluster.getSession(padded), INVALID_ARGUMENT))
        .hasMessageContaining("1 KiB");
  }

  @Test
  void largeRequestsAreRefusedUntilEarlierOnesEnd() throws Exception {
    var caller = newCaller();
    var first = caller.batchCreateSchedules(batchOf(7 * MIB));
    var reply = batches.poll(10, SECONDS);

    assertThat(failureOf(caller.batchCreateSchedules(batchOf(7 * MIB)), RESOURCE_EXHAUSTED))
        .hasMessageContaining("memory");
    assertThat(batches).isEmpty();
    answer(reply, BatchSchedulesResponse.getDefaultInstance());
    first.get(10, SECONDS);
    await()
        .until(
            () ->
                !caller.batchCreateSchedules(batchOf(7 * MIB)).isCancelled() && !batches.isEmpty());
  }

  @ParameterizedTest
  @ValueSource(strings = {"identity", "gzip"})
  void aRequestPastItsLimitsNeverReachesTheService(String compression) {
    var caller = newCaller().withCompression(compression);
    var empties =
        BatchCreateSchedulesRequest.newBuilder()
            .addAllSchedules(Collections.nCopies(600_000, Schedule.getDefaultInstance()));

    assertThat(failureOf(caller.batchCreateSchedules(batchOf(9 * MIB)), INVALID_ARGUMENT))
        .hasMessageContaining("8 MiB");
    assertThat(failureOf(caller.batchCreateSchedules(empties.build()), INVALID_ARGUMENT))
        .hasMessageContaining("500,000 fields");
    assertThat(batches).isEmpty();
  }

  @Test
  void anAnswerThatThereIsNoRoomForIsToBeAskedForAgain() throws Exception {
    var call = newCaller().getSchedule(GET);
    answer(gets.poll(10, SECONDS), batchOf(40 * MIB).getSchedules(0));
    assertThat(failureOf(call, UNAVAILABLE)).hasMessageContaining("memory");
  }

  @Test
  void oneCallerCannotTakeEveryWatch() {
    var greedy = HistoryServiceGrpc.newBlockingStub(newChannel());
    for (int i = 0; i < 64; i++) {
      assertThat(greedy.watch(WatchRequest.getDefaultInstance()).hasNext()).isTrue();
    }
    assertThat(catchThrowable(() -> greedy.watch(WatchRequest.getDefaultInstance()).next()))
        .hasMessageContaining("limit of 80 watches");
    assertThat(
            HistoryServiceGrpc.newBlockingStub(newChannel())
                .watch(WatchRequest.getDefaultInstance())
                .hasNext())
        .isTrue();
  }

  @Test
  void theJavaClientWaitsForRoom() throws Exception {
    try (var client = Belfry.connect("127.0.0.1:" + server.getPort())) {
      var answers =
          Stream.generate(
                  () ->
                      CompletableFuture.supplyAsync(
                          () -> client.get("job"), task -> new Thread(task).start()))
              .limit(9)
              .toList();
      await().until(() -> refusals.of("requests").count() > 0);
      for (int i = 0; i < 9; i++) {
        answer(gets.poll(10, SECONDS), Schedule.newBuilder().setName("default/job").build());
      }
      assertThat(answers)
          .allSatisfy(answer -> assertThat(answer.join().getName()).isEqualTo("default/job"));
    }
  }

  private static <T> void answer(StreamObserver<T> reply, T value) {
    reply.onNext(value);
    reply.onCompleted();
  }

  private static Throwable failureOf(ListenableFuture<?> call, Status.Code code) {
    Throwable failure = catchThrowable(() -> call.get(20, SECONDS));
    assertThat(Status.fromThrowable(failure).getCode()).as("%s", failure).isEqualTo(code);
    return failure;
  }

  private static BatchCreateSchedulesRequest batchOf(int bytes) {
    var schedule = Schedule.newBuilder().setPayload(ByteString.copyFrom(new byte[bytes]));
    return BatchCreateSchedulesRequest.newBuilder().addSchedules(schedule).build();
  }

  private ScheduleServiceFutureStub newCaller() {
    return ScheduleServiceGrpc.newFutureStub(newChannel());
  }

  private ManagedChannel newChannel() {
    var channel =
        NettyChannelBuilder.forAddress("127.0.0.1", server.getPort()).usePlaintext().build();
    channels.add(channel);
    return channel;
  }
}
