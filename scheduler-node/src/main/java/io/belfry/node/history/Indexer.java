package io.belfry.node.history;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import io.belfry.node.history.HistoryTopic.Description;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.rocksdb.RocksDBException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the index level with the topic on a thread of its own, and rebuilds it when it must. */
final class Indexer implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Indexer.class);

  private static final int MAX_RECORDS = 200;
  private static final int MAX_FETCH_BYTES = 4 << 20;

  /** Lets records gather, as a fetch and a write cost more than an event does. */
  private static final Duration GATHER = Duration.ofMillis(50);

  private static final Duration RETRY = Duration.ofSeconds(1);
  private static final Duration QUERY_PATIENCE = Duration.ofSeconds(3);
  private static final long[] NOWHERE = {};
  private static final String CATCHING_UP = "it is catching up";

  private final HistoryTopic topic;
  private final Path folder;
  private final RightOfWay rightOfWay;
  private final Thread thread = new Thread(this::run, "history-indexer");

  /** Complete while the index holds all that the topic held when the index was opened. */
  private volatile CompletableFuture<Index> current = new CompletableFuture<>();

  private volatile long[] indexed = NOWHERE;
  private volatile String whyUnavailable = CATCHING_UP;
  private volatile boolean damaged;
  private volatile boolean closed;

  private Indexer(HistoryTopic topic, Path folder, BooleanSupplier firingIsBehind) {
    this.topic = topic;
    this.folder = folder;
    this.rightOfWay = new RightOfWay(firingIsBehind);
  }

  static Indexer start(HistoryTopic topic, Path folder, BooleanSupplier firingIsBehind) {
    var indexer = new Indexer(topic, folder, firingIsBehind);
    indexer.thread.setDaemon(true);
    indexer.thread.start();
    return indexer;
  }

  /** Answers UNAVAILABLE rather than pass off a half-built index as all that happened. */
  <T> T read(Index.Reading<T> reading) {
    try {
      return current
          .get(closed ? 0 : QUERY_PATIENCE.toMillis(), TimeUnit.MILLISECONDS)
          .read(reading, System.currentTimeMillis())
          .orElseThrow(this::unavailable);
    } catch (RocksDBException e) {
      damaged = true;
      report(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (ExecutionException | TimeoutException e) {
      throw unavailable();
    }
    throw unavailable();
  }

  /**
   * Waits a few seconds at most for all that is committed by now. Returns whether it is indexed.
   */
  boolean catchUp() {
    long deadline = System.nanoTime() + QUERY_PATIENCE.toNanos();
    try {
      long[] end = topic.endOffsets().get(QUERY_PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
      while (!hasIndexed(end) && deadline - System.nanoTime() > 0) {
        Thread.sleep(GATHER.toMillis() / 5);
      }
      return hasIndexed(end);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    } catch (ExecutionException | TimeoutException e) {
      return false;
    }
  }

  @Override
  public void close() {
    closed = true;
    thread.interrupt();
    Uninterruptibles.joinUninterruptibly(thread);
  }

  private boolean hasIndexed(long[] end) {
    long[] reached = indexed;
    return reached.length == end.length
        && IntStream.range(0, end.length).allMatch(shard -> reached[shard] >= end[shard]);
  }

  private StatusRuntimeException unavailable() {
    String why = closed ? "the node is stopping" : whyUnavailable;
    return Status.UNAVAILABLE
        .withDescription("this node's history index cannot answer: " + why)
        .asRuntimeException();
  }

  private void run() {
    while (!closed) {
      try (var reader = new HistoryReader(topic, "history", MAX_RECORDS, MAX_FETCH_BYTES)) {
        Description description = reader.description();
        try (var index = open(reader, description)) {
          whyUnavailable = CATCHING_UP;
          follow(reader, description, index);
        } catch (RocksDBException e) {
          damaged = true;
          throw e;
        } finally {
          if (current.isDone()) {
            current = new CompletableFuture<>();
          }
        }
      } catch (Exception | UnsatisfiedLinkError e) {
        if (!closed) {
          report(e);
          pause();
        }
      }
    }
  }

  /** Opens the stored index, or an empty one in its place, and seeks to where it ends. */
  private Index open(HistoryReader reader, Description description)
      throws IOException, RocksDBException {
    long[] first = reader.firstOffsets();
    if (!damaged) {
      var index = Index.open(folder, description.retentionMillis());
      boolean usable = false;
      try {
        Optional<Bookmark> stored =
            index.bookmark(first.length).filter(mark -> mark.topicId().equals(description.id()));
        if (stored.isPresent()) {
          reader.seek(stored.get().offsets());
          usable = true;
          return index;
        }
      } finally {
        if (!usable) {
          index.close();
        }
      }
    }
    Index.delete(folder);
    damaged = false;
    reader.seek(first);
    return Index.open(folder, description.retentionMillis());
  }

  /** Returns when the index no longer stands for the topic. */
  private void follow(HistoryReader reader, Description description, Index index)
      throws RocksDBException, InterruptedException {
    long[] end = reader.endOffsets();
    indexed = NOWHERE;
    var records = ConsumerRecords.<byte[], byte[]>empty();
    while (!closed && !damaged && reader.description().equals(description)) {
      long[] reached = reader.positions();
      if (!Arrays.equals(reached, indexed)) {
        index.write(rowsOf(records), new Bookmark(description.id(), reached));
        indexed = reached;
      }
      if (hasIndexed(end)) {
        current.complete(index);
      }
      if (!records.isEmpty() && records.count() < MAX_RECORDS) {
        Thread.sleep(GATHER.toMillis());
      }
      rightOfWay.giveWay();
      try {
        records = reader.poll();
      } catch (OffsetOutOfRangeException e) {
        records = ConsumerRecords.empty();
        recover(reader, e);
      }
    }
  }

  /** Retention may overtake the index. An index that is ahead holds events that Kafka has lost. */
  private void recover(HistoryReader reader, OffsetOutOfRangeException e) {
    long[] first = reader.firstOffsets();
    long[] positions = reader.positions();
    for (var partition : e.partitions()) {
      int shard = partition.partition();
      if (positions[shard] >= first[shard]) {
        damaged = true;
      }
      positions[shard] = first[shard];
    }
    reader.seek(positions);
  }

  private static Rows rowsOf(ConsumerRecords<byte[], byte[]> records) {
    var rows = new Rows();
    for (var record : records) {
      try {
        if (record.value() != null) {
          rows.add(record.value(), record.partition(), record.offset());
        }
      } catch (IOException e) {
        log.warn(
            "Offset {} of {}-{} is not a batch of events, and is left out of history",
            record.offset(),
            record.topic(),
            record.partition());
      }
    }
    return rows;
  }

  private void report(Throwable e) {
    String why = Throwables.getRootCause(e).toString();
    if (!why.equals(whyUnavailable)) {
      whyUnavailable = why;
      log.warn(
          "The history index in {} will be {}: {}",
          folder,
          damaged ? "rebuilt" : "tried again",
          why);
    }
  }

  private static void pause() {
    try {
      Thread.sleep(RETRY.toMillis());
    } catch (InterruptedException closing) {
      Thread.currentThread().interrupt();
    }
  }
}
