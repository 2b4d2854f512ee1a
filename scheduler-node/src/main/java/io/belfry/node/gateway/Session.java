package io.belfry.node.gateway;

import io.belfry.client.worker.RemoteWorker;
import io.belfry.v1.WorkRequest;
import io.belfry.v1.WorkResponse;
import io.belfry.wire.InvalidFieldException;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.protobuf.StatusProto;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One stream. Its lock comes before the gateway's. */
final class Session implements StreamObserver<WorkRequest> {
  private static final Logger LOG = LoggerFactory.getLogger(Session.class);
  private static final Duration SILENCE = Duration.ofSeconds(6);

  private final Gateway gateway;
  private final ServerCallStreamObserver<WorkResponse> responses;
  private String name = "";
  private @Nullable Pool pool;
  private @Nullable RemoteWorker worker;
  private long heardAt = System.nanoTime();
  private boolean ended;

  Session(Gateway gateway, ServerCallStreamObserver<WorkResponse> responses) {
    this.gateway = gateway;
    this.responses = responses;
    responses.setOnCancelHandler(() -> end(Status.CANCELLED.asRuntimeException()));
    responses.setOnReadyHandler(this::flush);
  }

  @Override
  public synchronized void onNext(WorkRequest request) {
    if (ended) {
      return;
    }
    heardAt = System.nanoTime();
    try {
      if (request.hasHello() != (worker == null)) {
        throw new InvalidFieldException("hello", "belongs in the first request, and in no other");
      }
      if (worker == null) {
        var greeting = Greeting.of(request.getHello());
        name = greeting.name();
        pool = gateway.admit(this, greeting);
        worker = pool.attach(greeting);
      }
      worker.accept(request);
      flush();
    } catch (InvalidFieldException e) {
      end(StatusProto.toStatusRuntimeException(e.toStatus()));
    } catch (StatusRuntimeException e) {
      end(e);
    }
  }

  @Override
  public void onError(Throwable failure) {
    end(Status.fromThrowable(failure).asRuntimeException());
  }

  @Override
  public void onCompleted() {
    end(null);
  }

  /** Sends what is due, unless the worker has yet to read what it was sent before. */
  synchronized void flush() {
    if (!ended && worker != null && responses.isReady()) {
      WorkResponse response = worker.poll();
      if (response != null) {
        responses.onNext(response);
      }
    }
  }

  synchronized boolean owesAnswers() {
    return worker != null && worker.owesAnswers();
  }

  synchronized void endIfSilent() {
    if (System.nanoTime() - heardAt > SILENCE.toNanos()) {
      String reason = "the worker sent nothing for " + SILENCE.toSeconds() + " s";
      end(Status.DEADLINE_EXCEEDED.withDescription(reason).asRuntimeException());
    }
  }

  /** Ends the stream with this failure, or else normally. */
  synchronized void end(@Nullable StatusRuntimeException failure) {
    if (ended) {
      return;
    }
    ended = true;
    if (worker != null) {
      worker.close();
      LOG.info("worker {} has gone{}", name, failure == null ? "" : ": " + failure.getMessage());
    }
    gateway.dismiss(this, pool);
    if (failure == null) {
      responses.onCompleted();
    } else {
      responses.onError(failure);
    }
  }
}
