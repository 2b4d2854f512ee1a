package io.belfry.benchmarks.ceiling;

import com.google.protobuf.InvalidProtocolBufferException;
import io.belfry.benchmarks.belfry.BelfryCreates;
import io.belfry.benchmarks.belfry.Broker;
import io.belfry.benchmarks.belfry.Cluster;
import io.belfry.benchmarks.scenario.Creates;
import io.belfry.benchmarks.scenario.Span;
import io.belfry.benchmarks.scenario.Waits;
import io.belfry.v1.EventBatch;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import org.apache.kafka.clients.consumer.Consumer;

/** Creates by bare Kafka: writers in the callers' own process commit together all that waits. */
public final class BareCreates implements Creates.Subject {
  private record Request(List<String> names, CompletableFuture<Void> done) {}

  private final BlockingQueue<Request> waiting = new LinkedBlockingQueue<>();
  private final Consumer<byte[], byte[]> history;
  private long events;

  public BareCreates(Cluster cluster, int writers) throws Exception {
    cluster.createTopic(Sample.TOPIC);
    Instant began = Span.next(1).from();
    Waits.until(began);
    new BelfryCreates(cluster).createBatch(Sample.SCHEDULES.names());
    Span creation = Span.since(began);
    cluster.stopNodes();
    String kafka = cluster.broker.kafka;
    Sample sample = Sample.read(kafka, creation);
    history = cluster.rig.own(Broker.read(kafka, Broker.TOPICS.history()));
    ExecutorService threads = Executors.newFixedThreadPool(writers);
    for (int number = 0; number < writers; number++) {
      Writer writer = cluster.rig.own(new Writer(kafka, sample, number));
      threads.execute(() -> serve(writer));
    }
    cluster.rig.own(threads::shutdownNow);
  }

  @Override
  public void create(String name) throws Exception {
    createAsync(name).get();
  }

  @Override
  public CompletableFuture<?> createAsync(String name) {
    return submit(List.of(name));
  }

  @Override
  public void createBatch(List<String> names) throws Exception {
    submit(names).get();
  }

  /** Reads the history topic until it falls quiet. */
  @Override
  public long count() throws InvalidProtocolBufferException {
    for (boolean more = true; more; ) {
      var records = history.poll(Duration.ofSeconds(1));
      more = !records.isEmpty();
      for (var record : records) {
        events += EventBatch.parseFrom(record.value()).getEventsCount();
      }
    }
    return events;
  }

  private CompletableFuture<Void> submit(List<String> names) {
    var request = new Request(names, new CompletableFuture<>());
    waiting.add(request);
    return request.done();
  }

  private void serve(Writer writer) {
    try {
      while (true) {
        var taken = new ArrayList<>(List.of(waiting.take()));
        waiting.drainTo(taken, Writer.FULL / taken.get(0).names().size() - 1);
        commit(writer, taken);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static void commit(Writer writer, List<Request> requests) {
    try {
      requests.forEach(request -> request.names().forEach(writer::change));
      writer.commit();
      requests.forEach(request -> request.done().complete(null));
    } catch (RuntimeException e) {
      requests.forEach(request -> request.done().completeExceptionally(e));
    }
  }
}
