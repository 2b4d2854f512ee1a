package io.belfry.node.history;

import com.google.common.base.Throwables;
import com.google.protobuf.InvalidProtocolBufferException;
import io.belfry.v1.Event;
import io.belfry.v1.EventBatch;
import io.belfry.v1.WatchRequest;
import io.belfry.v1.WatchResponse;
import io.belfry.wire.InvalidFieldException;
import io.belfry.wire.WorkerProtocol;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.ServerCallStreamObserver;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.InterruptException;
import org.jspecify.annotations.Nullable;

/**
 * One watch. It reads the topic no faster than its client takes responses, so the backlog of a slow
 * client stays in Kafka. An interrupt ends it.
 */
final class WatchStream implements Runnable {
  private static final int MAX_RECORDS = 16;
  private static final int MAX_FETCH_BYTES = 512 << 10;

  /** A watch that matches nothing still gets new tokens, lest retention overtake its last one. */
  private static final Duration TOKEN_REFRESH = Duration.ofSeconds(30);

  /** However many watches there are, their own work takes half of the cores at most. */
  private static final Semaphore CORES =
      new Semaphore(Math.max(1, Runtime.getRuntime().availableProcessors() / 2), true);

  private final HistoryTopic topic;
  private final String name;
  private final NameFilter filter;
  private final Optional<Bookmark> resume;
  private final ServerCallStreamObserver<WatchResponse> client;
  private final List<Event> unsent = new ArrayList<>();
  private long sentNanos;

  /** Throws {@link InvalidFieldException} for a bad request. */
  WatchStream(
      HistoryTopic topic,
      String name,
      WatchRequest request,
      ServerCallStreamObserver<WatchResponse> client) {
    this.topic = topic;
    this.name = name;
    this.filter = NameFilter.of(request.getNamespace(), request.getName(), request.getPrefix());
    this.client = client;
    this.resume =
        Tokens.decode(request.getResumeToken())
            .flatMap(bytes -> Bookmark.parse(bytes, topic.partitions().size()));
    if (resume.isEmpty() && !request.getResumeToken().isEmpty()) {
      throw new InvalidFieldException("resume_token", "is not from a watch of this cluster");
    }
  }

  static StatusRuntimeException stopping() {
    return Status.UNAVAILABLE.withDescription("the node is stopping").asRuntimeException();
  }

  synchronized void onReady() {
    notifyAll();
  }

  @Override
  public void run() {
    client.onError(streamToItsEnd());
  }

  private StatusRuntimeException streamToItsEnd() {
    try (var reader = inTurn(() -> new HistoryReader(topic, name, MAX_RECORDS, MAX_FETCH_BYTES))) {
      stream(reader);
      return gone();
    } catch (OffsetOutOfRangeException e) {
      return gone();
    } catch (InterruptedException | InterruptException e) {
      return stopping();
    } catch (RuntimeException e) {
      Status status = e instanceof KafkaException ? Status.UNAVAILABLE : Status.INTERNAL;
      String why = "cannot read the history topic: " + Throwables.getRootCause(e).getMessage();
      return status.withDescription(why).asRuntimeException();
    }
  }

  /** Returns only if the topic is not the one that the offsets are from. */
  private void stream(HistoryReader reader) throws InterruptedException {
    Bookmark start =
        resume.orElseGet(() -> new Bookmark(reader.description().id(), reader.endOffsets()));
    Uuid id = start.topicId();
    long[] offsets = start.offsets();
    if (!reader.description().id().equals(id)) {
      return;
    }
    reader.seek(offsets);
    send(start);
    while (reader.description().id().equals(id)) {
      for (var record : reader.poll()) {
        List<Event> events = inTurn(() -> matching(record.value()));
        if (unsent.size() + events.size() > WorkerProtocol.MAX_BATCH) {
          send(new Bookmark(id, offsets));
        }
        unsent.addAll(events);
        offsets[record.partition()] = record.offset() + 1;
      }
      offsets = reader.positions();
      if (!unsent.isEmpty() || System.nanoTime() - sentNanos > TOKEN_REFRESH.toNanos()) {
        send(new Bookmark(id, offsets));
      }
    }
  }

  private interface Work<T> {
    T get() throws InterruptedException;
  }

  private static <T> T inTurn(Work<T> work) throws InterruptedException {
    CORES.acquire();
    try {
      return work.get();
    } finally {
      CORES.release();
    }
  }

  private List<Event> matching(byte @Nullable [] batch) {
    try {
      return batch == null
          ? List.of()
          : EventBatch.parseFrom(batch).getEventsList().stream()
              .filter(event -> filter.matches(event.getSchedule()))
              .toList();
    } catch (InvalidProtocolBufferException reportedByTheIndexer) {
      return List.of();
    }
  }

  private void send(Bookmark after) throws InterruptedException {
    awaitReady();
    client.onNext(
        WatchResponse.newBuilder()
            .addAllEvents(unsent)
            .setResumeToken(Tokens.encode(after.toBytes()))
            .build());
    unsent.clear();
    sentNanos = System.nanoTime();
  }

  private synchronized void awaitReady() throws InterruptedException {
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    while (!client.isReady()) {
      wait();
    }
  }

  private static StatusRuntimeException gone() {
    return Status.OUT_OF_RANGE
        .withDescription(
            "the watch cannot go on without a gap: its events have expired, or the history topic is"
                + " another; start a watch without a resume token")
        .asRuntimeException();
  }
}
