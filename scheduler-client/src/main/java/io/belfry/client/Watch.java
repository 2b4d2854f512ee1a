package io.belfry.client;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.belfry.v1.Event;
import io.belfry.v1.HistoryServiceGrpc;
import io.belfry.v1.Run;
import io.belfry.v1.WatchRequest;
import io.belfry.v1.WatchResponse;
import io.grpc.CallOptions;
import io.grpc.Status;
import io.grpc.StatusException;
import io.grpc.stub.BlockingClientCall;
import io.grpc.stub.ClientCalls;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Events as they are committed. When its node goes away it goes on at another, or at the same once
 * that is back, and neither misses nor repeats an event. One thread reads; any may close.
 */
public final class Watch implements AutoCloseable {
  private final Calls calls;
  private final WatchRequest request;
  private volatile String resumeToken;
  private volatile boolean closed;
  private volatile @Nullable BlockingClientCall<?, WatchResponse> call;

  Watch(Calls calls, WatchRequest request) {
    this.calls = calls;
    this.request = request;
    this.resumeToken = request.getResumeToken();
  }

  /** Waits for one or more events. Returns none once the watch is closed. */
  public List<Event> take() {
    while (!closed) {
      List<Event> events = next();
      if (!events.isEmpty()) {
        return events;
      }
    }
    return List.of();
  }

  /** The events one by one, until the watch is closed. */
  public Stream<Event> events() {
    return Stream.generate(this::take).takeWhile(events -> !events.isEmpty()).flatMap(List::stream);
  }

  /** Lets a later watch go on after the events that {@link #take} has returned. */
  public String resumeToken() {
    return resumeToken;
  }

  @Override
  public void close() {
    closed = true;
    cancel();
  }

  /** Reads on to the end of a run. */
  Run follow(String id, Consumer<Run> steps) {
    while (true) {
      for (Event event : takeFor(id)) {
        Run run = event.getRun();
        if (run.getId().equals(id)) {
          steps.accept(run);
          if (Runs.hasEnded(run)) {
            return run;
          }
        }
      }
    }
  }

  private List<Event> takeFor(String id) {
    try {
      return take();
    } catch (BelfryException e) {
      String reason = "run %s was triggered, but cannot be followed: %s".formatted(id, e.reason());
      throw new BelfryException(e.code(), reason, e);
    }
  }

  /** Reads one response, connecting as often as it takes. The first says the watch has begun. */
  List<Event> next() {
    Attempts attempts = null;
    while (!closed) {
      try {
        var open = call;
        WatchResponse response;
        if (open != null) {
          response = open.read();
        } else {
          attempts = attempts == null ? calls.newAttempts() : attempts;
          response = connect(attempts);
        }
        if (response == null) {
          throw Status.UNAVAILABLE.withDescription("the node ended the watch").asException();
        }
        resumeToken = response.getResumeToken();
        return response.getEventsList();
      } catch (StatusException e) {
        cancel();
        if (attempts == null) {
          attempts = calls.newAttempts();
          attempts.begin();
        }
        if (!closed) {
          Calls.sleep(attempts.pauseAfter(e));
        }
      } catch (InterruptedException e) {
        cancel();
        throw Calls.interrupted(e);
      }
    }
    return List.of();
  }

  private @Nullable WatchResponse connect(Attempts attempts)
      throws StatusException, InterruptedException {
    var opened =
        ClientCalls.blockingV2ServerStreamingCall(
            calls.nodes().channel(attempts.begin()),
            HistoryServiceGrpc.getWatchMethod(),
            CallOptions.DEFAULT,
            request.toBuilder().setResumeToken(resumeToken).build());
    call = opened;
    if (closed) {
      cancel();
    }
    try {
      return opened.read(attempts.attemptDeadline().timeRemaining(MILLISECONDS), MILLISECONDS);
    } catch (TimeoutException e) {
      throw Status.DEADLINE_EXCEEDED.withCause(e).asException();
    }
  }

  private void cancel() {
    var open = call;
    call = null;
    if (open != null) {
      open.cancel("the watch was closed", null);
    }
  }
}
