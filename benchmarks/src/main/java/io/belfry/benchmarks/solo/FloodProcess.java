package io.belfry.benchmarks.solo;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.util.concurrent.FutureCallback;
import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.ListenableFuture;
import com.google.common.util.concurrent.MoreExecutors;
import io.belfry.benchmarks.belfry.Schedules;
import io.belfry.benchmarks.rig.Parent;
import io.belfry.benchmarks.scenario.Table;
import io.belfry.client.Belfry;
import io.belfry.v1.BatchCreateSchedulesRequest;
import io.belfry.v1.CreateScheduleRequest;
import io.belfry.v1.ListSchedulesRequest;
import io.belfry.v1.Schedule;
import io.belfry.v1.ScheduleServiceGrpc;
import io.belfry.v1.ScheduleServiceGrpc.ScheduleServiceFutureStub;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.Status;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A client that sends a new request for each answer, whatever that was. It has a process of its
 * own, so that its garbage does not hold up the observer.
 */
public final class FloodProcess {
  private static final String NAMESPACE = "flood";
  private static final Schedule SCHEDULE =
      Belfry.schedule("job")
          .when(Schedules.restingCron(0))
          .topic("flood")
          .payload(Schedules.payload(0, 1024))
          .build();

  private final Multiset<Status.Code> answers = ConcurrentHashMultiset.create();
  private final AtomicLong names = new AtomicLong();
  private final CountDownLatch underWay = new CountDownLatch(1);

  private FloodProcess() {}

  /** Takes the node's address. Asked anything, it says how its requests have ended. */
  public static void main(String[] arguments) throws InterruptedException {
    var flood = new FloodProcess();
    String server = arguments[0];
    // Each is more than the node admits of its kind.
    for (int connection = 0; connection < 3; connection++) {
      var stub = connect(server);
      flood.keep(4000, () -> stub.createSchedule(flood.create()));
    }
    var batches = connect(server);
    flood.keep(48, () -> batches.batchCreateSchedules(flood.batch()));
    var lists = connect(server);
    var page = ListSchedulesRequest.newBuilder().setNamespace(NAMESPACE).setPageSize(1000).build();
    flood.keep(100, () -> lists.listSchedules(page));
    flood.underWay.await();
    Parent.serve(question -> flood.describe());
  }

  private static ScheduleServiceFutureStub connect(String server) {
    return ScheduleServiceGrpc.newFutureStub(
        Grpc.newChannelBuilder(server, InsecureChannelCredentials.create())
            .maxInboundMessageSize(16 << 20)
            .build());
  }

  private void keep(int inFlight, Supplier<ListenableFuture<?>> request) {
    var room = new Semaphore(inFlight);
    var counting =
        new FutureCallback<Object>() {
          @Override
          public void onSuccess(@Nullable Object answer) {
            ended(Status.Code.OK);
          }

          @Override
          public void onFailure(Throwable failure) {
            ended(Status.fromThrowable(failure).getCode());
          }

          private void ended(Status.Code code) {
            answers.add(code);
            underWay.countDown();
            room.release();
          }
        };
    new Thread(
            () -> {
              while (true) {
                room.acquireUninterruptibly();
                Futures.addCallback(request.get(), counting, MoreExecutors.directExecutor());
              }
            })
        .start();
  }

  private CreateScheduleRequest create() {
    return CreateScheduleRequest.newBuilder().setSchedule(schedule()).build();
  }

  private BatchCreateSchedulesRequest batch() {
    var batch = BatchCreateSchedulesRequest.newBuilder();
    for (int i = 0; i < 1000; i++) {
      batch.addSchedules(schedule());
    }
    return batch.build();
  }

  private Schedule schedule() {
    return SCHEDULE.toBuilder().setName(NAMESPACE + "/job-" + names.incrementAndGet()).build();
  }

  private String describe() {
    return answers.entrySet().stream()
        .map(code -> Table.text("%,d ", code.getCount()) + code.getElement())
        .collect(joining(", "));
  }
}
