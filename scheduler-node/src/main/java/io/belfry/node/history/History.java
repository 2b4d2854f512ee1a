package io.belfry.node.history;

import io.belfry.node.log.KafkaSettings;
import io.belfry.v1.Event;
import io.belfry.v1.ExplainRequest;
import io.belfry.v1.Explanation;
import io.belfry.v1.HistoryServiceGrpc;
import io.belfry.v1.ListEventsRequest;
import io.belfry.v1.ListEventsResponse;
import io.belfry.v1.ListRunsRequest;
import io.belfry.v1.ListRunsResponse;
import io.belfry.v1.Overview;
import io.belfry.v1.WatchRequest;
import io.belfry.v1.WatchResponse;
import io.belfry.wire.InvalidFieldException;
import io.grpc.BindableService;
import io.grpc.Channel;
import io.grpc.StatusRuntimeException;
import io.grpc.protobuf.StatusProto;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;

/** A node's history service. Nothing else in the node waits for it or depends on it. */
public final class History implements AutoCloseable {
  private static final Duration MAX_SEARCH = Duration.ofSeconds(1);

  private final HistoryTopic topic;
  private final Indexer indexer;
  private final Watches watches;

  private History(HistoryTopic topic, Indexer indexer) {
    this.topic = topic;
    this.indexer = indexer;
    this.watches = new Watches(topic);
  }

  /**
   * Returns at once, and indexes in the background.
   *
   * @param folder for the index alone; all in it can be rebuilt
   * @param firingIsBehind while this holds, indexing gives way for up to 10 s at a stretch
   */
  public static History start(
      KafkaSettings kafka, int shards, Path folder, BooleanSupplier firingIsBehind) {
    var topic = new HistoryTopic(kafka, shards);
    return new History(topic, Indexer.start(topic, folder, firingIsBehind));
  }

  /** Waits a few seconds at most for all that is committed by now. Returns whether it has come. */
  public boolean catchUp() {
    return indexer.catchUp();
  }

  /** Events before this time have expired. */
  public long oldestMillis() {
    return indexer.read(Snapshot::oldestMillis);
  }

  /**
   * A schedule's runs and skips that were due near a time, in no order: about a thousand on each
   * side, and always the nearest on each side that its timing made. A skip counts from its start.
   */
  public List<Event> around(String fullName, long dueMillis) {
    return indexer.read(index -> RunQuery.around(index, fullName, dueMillis));
  }

  /** The part of an overview that says what happened. The caller has checked the filters. */
  public Overview activity(List<String> namespaceFilters, Duration window, long now) {
    return indexer.read(index -> Tallies.read(index, namespaceFilters, window, now));
  }

  /** One page of a search without labels. */
  public ListEventsResponse search(ListEventsRequest request) {
    return search(new EventQuery(request, names -> Set.of()));
  }

  private ListEventsResponse search(EventQuery query) {
    return indexer.read(
        index -> {
          long deadline = System.nanoTime() + MAX_SEARCH.toNanos();
          return new EventSearch(index, query).page(() -> System.nanoTime() - deadline > 0);
        });
  }

  /**
   * Its calls may block for a few seconds, so the server must not use a direct executor.
   *
   * @param node reaches ScheduleService, for searches by label
   */
  public BindableService service(Channel node, Function<ExplainRequest, Explanation> why) {
    var labels = new Labels(node);
    return new HistoryServiceGrpc.HistoryServiceImplBase() {
      @Override
      public void listRuns(ListRunsRequest request, StreamObserver<ListRunsResponse> response) {
        answer(response, () -> indexer.read(new RunQuery(request)::page));
      }

      @Override
      public void listEvents(
          ListEventsRequest request, StreamObserver<ListEventsResponse> response) {
        answer(
            response,
            () ->
                search(
                    new EventQuery(
                        request, names -> labels.select(names, request.getLabelsMap()))));
      }

      @Override
      public void explain(ExplainRequest request, StreamObserver<Explanation> response) {
        answer(response, () -> why.apply(request));
      }

      @Override
      public void watch(WatchRequest request, StreamObserver<WatchResponse> response) {
        reportingErrors(
            response,
            () -> watches.open(request, (ServerCallStreamObserver<WatchResponse>) response));
      }
    };
  }

  /** Ends every watch with UNAVAILABLE, so that its client goes on at another node. */
  @Override
  public void close() {
    try (topic;
        indexer) {
      watches.close();
    }
  }

  private static <T> void answer(StreamObserver<T> response, Supplier<T> answer) {
    reportingErrors(
        response,
        () -> {
          response.onNext(answer.get());
          response.onCompleted();
        });
  }

  private static void reportingErrors(StreamObserver<?> response, Runnable answer) {
    try {
      answer.run();
    } catch (InvalidFieldException e) {
      response.onError(StatusProto.toStatusRuntimeException(e.toStatus()));
    } catch (StatusRuntimeException e) {
      response.onError(e);
    }
  }
}
