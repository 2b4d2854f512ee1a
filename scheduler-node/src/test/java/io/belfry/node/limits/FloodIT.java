package io.belfry.node.limits;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.ListenableFuture;
import com.google.protobuf.ByteString;
import io.belfry.client.Belfry;
import io.belfry.node.testing.Eventually;
import io.belfry.node.testing.Load;
import io.belfry.node.testing.SharedServers;
import io.belfry.node.testing.TestCluster;
import io.belfry.node.testing.TestCluster.Member;
import io.belfry.v1.BatchCreateSchedulesRequest;
import io.belfry.v1.CreateScheduleRequest;
import io.belfry.v1.GetScheduleRequest;
import io.belfry.v1.HistoryServiceGrpc;
import io.belfry.v1.ListSchedulesRequest;
import io.belfry.v1.Schedule;
import io.belfry.v1.ScheduleServiceGrpc;
import io.belfry.v1.ScheduleState;
import io.belfry.v1.WatchRequest;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Status;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** One node with a heap of 384 MiB, which exits if that runs out. */
class FloodIT {
  private static final ByteString LARGE = ByteString.copyFrom(new byte[200_000]);

  @AutoClose private final TestCluster cluster = new TestCluster();
  private final Member node =
      cluster.start(1, SharedServers.zookeeper(), "--max-schedules", "small=100").get(0);
  @AutoClose private final Belfry client = node.connect();

  @AutoClose("shutdownNow")
  private final ManagedChannel channel =
      Grpc.newChannelBuilder(node.address(), InsecureChannelCredentials.create()).build();

  @Test
  void aFloodABacklogAndWatchersThatDoNotReadLeaveOthersWorking() throws Exception {
    try (Load load = Load.start(cluster, "load", 20).keepCreating()) {
      for (int i = 0; i < 16; i++) {
        var unused =
            HistoryServiceGrpc.newBlockingStub(channel)
                .watch(WatchRequest.newBuilder().setNamespace("-").build());
      }
      buildBacklog();
      Set<Status.Code> answers = EnumSet.noneOf(Status.Code.class);
      for (int wave = 0;
          wave < 40 && metric("belfry_requests_refused_total{limit=\"memory\"}") == 0;
          wave++) {
        answers.addAll(flood(wave));
      }

      assertThat(metric("belfry_requests_refused_total{limit=\"memory\"}")).isPositive();
      assertThat(metric("belfry_requests_refused_total{limit=\"request_memory\"}")).isPositive();
      assertThat(answers)
          .contains(Status.Code.OK, Status.Code.RESOURCE_EXHAUSTED)
          .doesNotContain(Status.Code.UNKNOWN, Status.Code.INTERNAL);
      var created =
          client.createAll(IntStream.range(0, 300).mapToObj(i -> idle("small/s" + i)).toList());
      // Shards that take a last place at the same instant may each get it.
      assertThat(created.stream().filter(result -> result.getStatus().getCode() == 0).count())
          .isBetween(100L, 100L + TestCluster.SHARDS - 1);
      load.verify();
      assertThat(metric("belfry_takeovers_total")).isEqualTo(TestCluster.SHARDS);
    }
  }

  private void buildBacklog() {
    String now = "at(" + Instant.now().truncatedTo(ChronoUnit.SECONDS) + ")";
    client.createAll(
        IntStream.range(0, 40_000)
            .mapToObj(i -> Belfry.schedule("backlog/s" + i).when(now).handler("nobody").build())
            .toList(),
        result -> assertThat(result.getStatus().getMessage()).isEmpty());
    Eventually.until(
        "the queue is full",
        () ->
            client.get("backlog/s39999").getStatus().getState()
                == ScheduleState.SCHEDULE_STATE_HELD);
    Eventually.holds(
        "the metrics show it",
        () -> {
          assertThat(metric("belfry_queue_backlog{queue=\"backlog/default\"}"))
              .isBetween(30_000.0, 39_999.0);
          assertThat(metric("belfry_queue_running{queue=\"backlog/default\"}")).isZero();
          assertThat(metric("belfry_queue_oldest_seconds{queue=\"backlog/default\"}")).isPositive();
          assertThat(metric("belfry_shard_owned{shard=\"0\"}")).isOne();
        });
  }

  /** Sends 60 MB at once, and asks for 400 MB. */
  private Set<Status.Code> flood(int wave) throws Exception {
    var stub = ScheduleServiceGrpc.newFutureStub(channel);
    var calls = new ArrayList<ListenableFuture<?>>();
    for (int i = 0; i < 100; i++) {
      String name = "flood/s" + wave + "-" + i;
      calls.add(
          stub.createSchedule(CreateScheduleRequest.newBuilder().setSchedule(large(name)).build()));
      if (i % 10 == 0) {
        List<Schedule> batch = IntStream.range(0, 20).mapToObj(n -> large(name + "-" + n)).toList();
        calls.add(
            stub.batchCreateSchedules(
                BatchCreateSchedulesRequest.newBuilder().addAllSchedules(batch).build()));
      }
    }
    for (int i = 0; i < 500; i++) {
      calls.add(stub.getSchedule(GetScheduleRequest.newBuilder().setName("flood/s0-0").build()));
      if (i % 5 == 0) {
        calls.add(
            stub.listSchedules(ListSchedulesRequest.newBuilder().setNamespace("flood").build()));
      }
    }
    Eventually.until("every call is answered", Futures.successfulAsList(calls)::isDone);
    Set<Status.Code> codes = EnumSet.noneOf(Status.Code.class);
    for (var call : calls) {
      try {
        call.get();
        codes.add(Status.Code.OK);
      } catch (ExecutionException e) {
        codes.add(Status.fromThrowable(e).getCode());
      }
    }
    return codes;
  }

  private static Schedule idle(String name) {
    return Belfry.schedule(name).when("never").handler("nobody").build();
  }

  private static Schedule large(String name) {
    return idle(name).toBuilder().setPayload(LARGE).build();
  }

  private double metric(String series) throws Exception {
    var line =
        Pattern.compile("(?m)^" + Pattern.quote(series) + " (\\S+)$")
            .matcher(node.http("/metrics").body());
    assertThat(line.find()).as("%s is there", series).isTrue();
    return Double.parseDouble(line.group(1));
  }
}
