package io.belfry.client.worker;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.belfry.client.WorkerStreams;
import io.belfry.client.security.TlsFailures;
import io.belfry.v1.TaskReport;
import io.belfry.v1.WorkRequest;
import io.belfry.v1.WorkResponse;
import io.belfry.v1.WorkerHello;
import io.belfry.wire.Batches;
import io.grpc.Status;
import io.grpc.stub.ClientCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** Connects a dispatcher to a cluster through the worker service of one node after another. */
final class GrpcTransport extends Loop implements Transport {
  private static final Logger log = LoggerFactory.getLogger(GrpcTransport.class);
  private static final long HEARTBEAT = MILLISECONDS.toNanos(500);
  private static final long SILENCE = SECONDS.toNanos(4);

  /** A JVM that has just started, on a busy machine, can take seconds over its first call. */
  private static final long FIRST_SILENCE = SECONDS.toNanos(10);

  private static final long RETRY = MILLISECONDS.toNanos(200);
  private static final long LAST_FLUSH = SECONDS.toNanos(5);

  private final WorkerStreams streams;
  private final WorkerHello hello;
  private final Dispatcher dispatcher;
  private final long clockOrigin = System.nanoTime();

  // All below is under this object's lock.
  private final Tasks tasks;
  private @Nullable Stream stream;
  private long connectAt = clockOrigin;
  private boolean connected = true;
  private boolean toldOfRefusal;
  private volatile long patience = FIRST_SILENCE;

  GrpcTransport(WorkerStreams streams, WorkerHello hello, Dispatcher dispatcher) {
    super("belfry-stream", "talk to " + streams);
    this.streams = streams;
    this.hello = hello;
    this.dispatcher = dispatcher;
    tasks = new Tasks(dispatcher);
  }

  /** The next request tells the node that the dispatcher drains. */
  @Override
  public void leaveQueue() {}

  @Override
  void step() throws InterruptedException {
    dispatcher.awaitNews();
    exchange();
  }

  @Override
  void finish() throws InterruptedException {
    long deadline = System.nanoTime() + LAST_FLUSH;
    try {
      exchange();
      while (owesReports() && System.nanoTime() - deadline < 0) {
        step();
      }
      if (owesReports()) {
        log.warn("Worker {} could not report all its runs; they will be repeated", hello.getName());
      }
    } finally {
      synchronized (this) {
        stream = null;
      }
      streams.close();
    }
  }

  private synchronized boolean owesReports() {
    return tasks.hasUnsettledEnds();
  }

  private void exchange() {
    long now = System.nanoTime();
    Stream current;
    List<TaskReport> reports;
    synchronized (this) {
      tasks.update(now);
      if (stream == null && now - connectAt >= 0) {
        stream = new Stream(now);
      }
      current = stream;
      reports = tasks.takeChanges();
      if (current != null && current.requests == null) {
        reports = tasks.kept();
      }
    }
    if (current != null) {
      current.send(reports, now);
    }
  }

  private static boolean isRefusal(Status status) {
    return status.getCode() == Status.Code.UNAUTHENTICATED
        || status.getCode() == Status.Code.PERMISSION_DENIED
        || TlsFailures.explain(status.getCause()) != null;
  }

  /** One call. Only the transport's thread writes to it. */
  private final class Stream implements StreamObserver<WorkResponse> {
    @Nullable ClientCallStreamObserver<WorkRequest> requests;
    private volatile long heardAt;
    private long sentAt;
    private boolean answered;
    private boolean saidDraining;

    Stream(long now) {
      heardAt = now;
    }

    void send(List<TaskReport> reports, long now) {
      boolean draining = dispatcher.isDraining();
      var request =
          WorkRequest.newBuilder()
              .setClockMillis(NANOSECONDS.toMillis(now - clockOrigin))
              .setDraining(draining);
      List<TaskReport> rest = reports;
      if (requests == null) {
        requests = streams.open(this);
        int open = (int) reports.stream().filter(report -> Ending.of(report) == null).count();
        requests.onNext(
            request.clone().setHello(hello).addAllReports(reports.subList(0, open)).build());
        rest = reports.subList(open, reports.size());
      } else if (now - heardAt > patience) {
        lose(Status.DEADLINE_EXCEEDED.withDescription("the node is silent"));
        requests.cancel("the node is silent", null);
        return;
      } else if (reports.isEmpty()) {
        if (now - sentAt < HEARTBEAT && draining == saidDraining) {
          return;
        }
        requests.onNext(request.build());
      }
      for (List<TaskReport> batch : Batches.of(rest)) {
        requests.onNext(request.clearReports().addAllReports(batch).build());
      }
      sentAt = now;
      saidDraining = draining;
    }

    @Override
    public void onNext(WorkResponse response) {
      synchronized (GrpcTransport.this) {
        if (stream != this) {
          return;
        }
        heardAt = System.nanoTime();
        if (!answered) {
          answered = true;
          connected = true;
          patience = SILENCE;
          log.info(
              "Worker {} serves {}/{} through {}",
              hello.getName(),
              hello.getNamespace(),
              hello.getQueue(),
              streams.address());
        }
        tasks.take(response, clockOrigin + MILLISECONDS.toNanos(response.getLeaseUntilMillis()));
      }
    }

    @Override
    public void onError(Throwable failure) {
      lose(Status.fromThrowable(failure));
    }

    @Override
    public void onCompleted() {
      lose(Status.UNAVAILABLE.withDescription("the node ended the stream"));
    }

    private void lose(Status why) {
      synchronized (GrpcTransport.this) {
        if (stream != this) {
          return;
        }
        // A stream that was served ends so when its token expires, which is no fault yet.
        boolean refused = !answered && isRefusal(why);
        Level level = refused && !toldOfRefusal ? Level.WARN : connected ? Level.INFO : Level.DEBUG;
        toldOfRefusal = refused || (toldOfRefusal && !answered);
        log.atLevel(level)
            .log(
                "Worker {} is waiting for a node, as {} failed: {}: {}",
                hello.getName(),
                streams.address(),
                why.getCode(),
                streams.explain(why));
        connected = false;
        patience = SILENCE;
        streams.moveOn();
        connectAt = System.nanoTime() + (answered ? 0 : RETRY);
        stream = null;
      }
    }
  }
}
