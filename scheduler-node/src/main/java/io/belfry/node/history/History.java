package io.belfry.node.history;

import io.belfry.node.log.KafkaSettings;
import io.belfry.v1.HistoryServiceGrpc;
import io.belfry.v1.ListRunsRequest;
import io.belfry.v1.ListRunsResponse;
import io.belfry.v1.WatchRequest;
import io.belfry.v1.WatchResponse;
import io.belfry.wire.InvalidFieldException;
import io.grpc.BindableService;
import io.grpc.StatusRuntimeException;
import io.grpc.protobuf.StatusProto;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.nio.file.Path;
import java.util.function.BooleanSupplier;

/** A node's history service. Nothing else in the node waits for it or depends on it. */
public final class History implements AutoCloseable {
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

  /** ListRuns may block for a few seconds, so the server must not use a direct executor. */
  public BindableService service() {
    return new HistoryServiceGrpc.HistoryServiceImplBase() {
      @Override
      public void listRuns(ListRunsRequest request, StreamObserver<ListRunsResponse> response) {
        reportingErrors(
            response,
            () -> {
              response.onNext(indexer.list(RunQuery.of(request)));
              response.onCompleted();
            });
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
