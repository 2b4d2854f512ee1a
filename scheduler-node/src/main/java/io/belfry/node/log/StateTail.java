package io.belfry.node.log;

import io.belfry.core.shard.ShardState;
import io.belfry.core.shard.StateRecord;
import io.belfry.core.shard.UnreadableStateException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.function.LongSupplier;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.WakeupException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a shard's state up to date from its partition of the state topic. For one thread. */
public final class StateTail implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(StateTail.class);
  private static final Duration STEP = Duration.ofMillis(100);

  /** Longer than a transaction can stay open before its coordinator aborts it. */
  private static final Duration MAX_STALL = Duration.ofSeconds(25);

  /** More at once would load no faster, and would starve whatever else runs on the machine. */
  private static final Semaphore CORES = new Semaphore(Runtime.getRuntime().availableProcessors());

  private final ClusterTopics cluster;
  private final TopicPartition partition;
  private final KafkaConsumer<byte[], byte[]> consumer;
  private final LongSupplier wallClock;
  private volatile ShardState state = new ShardState();
  private long position;
  private boolean positioned;
  private long lastAdvanceMillis;

  public StateTail(ClusterTopics cluster, int shard) {
    this(cluster, shard, System::currentTimeMillis);
  }

  StateTail(ClusterTopics cluster, int shard, LongSupplier wallClock) {
    this.cluster = cluster;
    this.wallClock = wallClock;
    lastAdvanceMillis = wallClock.getAsLong();
    partition = new TopicPartition(cluster.names().state(), shard);
    consumer = cluster.settings().newConsumer("state-" + shard);
    consumer.assign(List.of(partition));
  }

  /** Another object after a rebuild. */
  public ShardState state() {
    return state;
  }

  /** Replays what has been committed, waiting up to the timeout or a {@link #wake} for any. */
  public void follow(Duration timeout) {
    // Owners commit twice a minute, so such a silence means that we were away.
    if (wallClock.getAsLong() - lastAdvanceMillis
        > TopicSpec.SHORTEST_TOMBSTONE_LIFE.dividedBy(2).toMillis()) {
      rebuild("it has read nothing for days, and may have missed a delete");
    }
    try {
      if (!positioned) {
        long end = cluster.admin().endOffset(partition, IsolationLevel.READ_COMMITTED);
        skipTo(StateStart.find(consumer, partition, end));
      }
      replay(consumer.poll(timeout));
      advanceTo(consumer.position(partition, Duration.ZERO));
    } catch (WakeupException | TimeoutException e) {
      LOG.trace("no position yet");
    } catch (OffsetOutOfRangeException e) {
      rebuild("the topic no longer holds the offset that it had reached");
    }
  }

  /** Reads up to the first transaction that is still open. */
  public void readCommitted() {
    readTo(cluster.admin().endOffset(partition, IsolationLevel.READ_COMMITTED));
  }

  /**
   * Reads to the partition's true end. After fencing, that includes every commit that was ever
   * acknowledged, even one whose markers are still on their way.
   */
  public void readAll() {
    readTo(cluster.admin().endOffset(partition, IsolationLevel.READ_UNCOMMITTED));
  }

  /** The state needs nothing before this offset, as when this node wrote it. */
  public void skipTo(long offset) {
    consumer.seek(partition, offset);
    positioned = true;
    advanceTo(offset);
  }

  /** Whether somebody has committed within the last second. */
  public boolean hasJustAdvanced() {
    return wallClock.getAsLong() - lastAdvanceMillis < 1_000;
  }

  /** From any thread. */
  public void wake() {
    consumer.wakeup();
  }

  @Override
  public void close() {
    consumer.close(CloseOptions.timeout(Duration.ZERO));
  }

  private void replay(ConsumerRecords<byte[], byte[]> records) {
    CORES.acquireUninterruptibly();
    try {
      records.forEach(this::replay);
    } finally {
      CORES.release();
    }
  }

  /** The consumer is past the record already, so no failure may be taken for a passing one. */
  private void replay(ConsumerRecord<byte[], byte[]> record) {
    if (record.key() == null) {
      throw new UnreadableStateException("a record has no key");
    }
    try {
      state.replay(new StateRecord(record.key(), record.value()));
    } catch (UnreadableStateException e) {
      throw e;
    } catch (RuntimeException e) {
      throw new UnreadableStateException(
          "the record at offset %d is damaged: %s".formatted(record.offset(), e.getMessage()));
    }
  }

  private void readTo(long end) {
    long stalledSince = System.nanoTime();
    while (position < end) {
      long before = position;
      follow(STEP);
      if (position != before) {
        stalledSince = System.nanoTime();
      } else if (System.nanoTime() - stalledSince > MAX_STALL.toNanos()) {
        throw new TimeoutException(
            "%s cannot be read past offset %d of %d".formatted(partition, position, end));
      }
    }
  }

  private void advanceTo(long offset) {
    if (offset != position) {
      position = offset;
      lastAdvanceMillis = wallClock.getAsLong();
    }
  }

  private void rebuild(String reason) {
    LOG.warn("reading {} again from its start: {}", partition, reason);
    state = new ShardState();
    position = 0;
    lastAdvanceMillis = wallClock.getAsLong();
    positioned = false;
  }
}
