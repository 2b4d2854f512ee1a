package io.belfry.client.worker;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Feeds the dispatcher from a queue's topic, and commits an offset once its report is durable. */
final class QueueReader extends Loop implements ConsumerRebalanceListener {
  private static final Logger log = LoggerFactory.getLogger(QueueReader.class);

  private static final int MAX_WAITING = 2048;
  private static final long MAX_WAITING_BYTES = 16 << 20;
  private static final int MAX_UNSETTLED = 32_768;
  private static final Duration POLL = Duration.ofMillis(200);
  private static final Duration COMMIT_EVERY = Duration.ofSeconds(1);

  /** Bounds each wait for a broker. Two in a row stay within the session. */
  private static final Duration BROKER_WAIT = Duration.ofSeconds(2);

  private final KafkaClients kafka;
  private final Dispatcher dispatcher;
  private final Reporter reporter;
  private final StopReader stops;
  private final Balancer balancer;
  private final Consumer<byte[], byte[]> consumer;

  private final Map<TopicPartition, Backlog> backlogs = new HashMap<>();
  private final Map<TopicPartition, OffsetAndMetadata> committed = new HashMap<>();

  /** By firing id. A partition that was lost and has come back may deliver these again. */
  private Map<String, Attempt> runningWhenAssigned = Map.of();

  private String awaited = "";
  private boolean subscribed;
  private int shards;
  private long polledAt;
  private long roomAt;
  private long committedAt;

  QueueReader(
      KafkaClients kafka,
      Consumer<byte[], byte[]> consumer,
      Balancer balancer,
      Dispatcher dispatcher,
      Reporter reporter,
      StopReader stops) {
    super("belfry-queue", "read " + kafka.queueTopic);
    this.kafka = kafka;
    this.consumer = consumer;
    this.balancer = balancer;
    this.dispatcher = dispatcher;
    this.reporter = reporter;
    this.stops = stops;
  }

  @Override
  void step() throws InterruptedException {
    if (subscribed) {
      poll();
    } else if (!topicsExist()) {
      pause(POLL);
    } else if (stops.awaitCaughtUp(POLL)) {
      consumer.subscribe(List.of(kafka.queueTopic), this);
      subscribed = true;
      polledAt = roomAt = committedAt = System.nanoTime();
      log.info("Worker {} serves {}", kafka.worker, kafka.queueTopic);
    }
  }

  @Override
  void finish() {
    onPartitionsRevoked(List.copyOf(backlogs.keySet()));
    ConsumerClose.within(BROKER_WAIT, consumer);
  }

  /** Nothing is read, or written, before this: a producer would create a missing inbox. */
  private boolean topicsExist() {
    String missing;
    try {
      if (!consumer.partitionsFor(kafka.queueTopic, BROKER_WAIT).isEmpty()) {
        shards = consumer.partitionsFor(kafka.topics.inbox(), BROKER_WAIT).size();
        if (shards > 0) {
          return true;
        }
        missing = "the topic " + kafka.topics.inbox() + ", which a node creates when it starts";
      } else {
        missing = "the topic " + kafka.queueTopic + ", which comes with the queue's first schedule";
      }
    } catch (TimeoutException e) {
      missing = "Kafka at " + kafka.bootstrap;
    }
    if (!missing.equals(awaited)) {
      awaited = missing;
      log.info("Worker {} is waiting for {}", kafka.worker, missing);
    }
    return false;
  }

  private void poll() {
    var records = consumer.poll(throttle());
    long now = System.nanoTime();
    if (now - polledAt > KafkaClients.SESSION.toNanos()) {
      // The process was frozen: what it has read may have gone to others, unknown to the consumer.
      rejoin();
      return;
    }
    polledAt = now;
    try {
      take(records);
    } catch (RuntimeException | OutOfMemoryError e) {
      rejoin();
      throw e;
    }
    boolean cutOff = reporter.isCutOff();
    dispatcher.allowStartsUntil(cutOff ? now : now + KafkaClients.SESSION.toNanos());
    if (balancer.update(dispatcher.usage(), cutOff, now)) {
      consumer.enforceRebalance("the worker's load has changed");
    }
    if (now - committedAt >= COMMIT_EVERY.toNanos()) {
      committedAt = now;
      passMarkers();
      commit();
    }
  }

  /** Drops all that has not started, to read again from the committed offsets. */
  private void rejoin() {
    subscribed = false;
    onPartitionsRevoked(List.copyOf(backlogs.keySet()));
    consumer.unsubscribe();
  }

  /** Pauses the partitions while there is no room, and returns how long to poll for. */
  private Duration throttle() {
    int unsettled = 0;
    for (Backlog backlog : backlogs.values()) {
      unsettled += backlog.size();
    }
    Dispatcher.Usage usage = dispatcher.usage();
    if (usage.waiting() < MAX_WAITING
        && usage.waitingBytes() < MAX_WAITING_BYTES
        && unsettled < MAX_UNSETTLED) {
      var paused = consumer.paused();
      if (!paused.isEmpty()) {
        consumer.resume(paused);
      }
      roomAt = polledAt;
      return POLL;
    }
    consumer.pause(consumer.assignment());
    // The longer there has been no room, the less likely it is to come soon.
    long millis = 2 + TimeUnit.NANOSECONDS.toMillis(polledAt - roomAt) / 4;
    return Duration.ofMillis(Math.min(millis, POLL.toMillis()));
  }

  private void take(ConsumerRecords<byte[], byte[]> records) {
    var attempts = new ArrayList<Attempt>(records.count());
    try {
      for (TopicPartition partition : records.partitions()) {
        var batch = records.records(partition);
        if (!batch.isEmpty()) {
          Backlog backlog = backlogFrom(partition, batch.get(0).offset());
          batch.forEach(record -> take(record, backlog, attempts));
          backlog.readUpTo(batch.get(batch.size() - 1).offset() + 1);
        }
      }
    } finally {
      dispatcher.submit(attempts);
    }
  }

  private Backlog backlogFrom(TopicPartition partition, long offset) {
    Backlog backlog = backlogs.computeIfAbsent(partition, unused -> new Backlog());
    backlog.readUpTo(offset);
    return backlog;
  }

  private void take(ConsumerRecord<byte[], byte[]> record, Backlog backlog, List<Attempt> toRun) {
    Attempt attempt;
    try {
      attempt = new Attempt(new KafkaFiring(record), record.timestamp(), shards);
    } catch (IllegalArgumentException e) {
      log.warn(
          "Passing over the malformed record at offset {} of {}-{}: {}",
          record.offset(),
          record.topic(),
          record.partition(),
          e.getMessage());
      return;
    }
    Attempt twin = runningWhenAssigned.isEmpty() ? null : runningWhenAssigned.get(attempt.firingId);
    if (twin != null && twin.isRepeatedBy(attempt)) {
      backlog.add(record.offset(), twin);
    } else {
      backlog.add(record.offset(), attempt);
      toRun.add(attempt);
    }
  }

  /** Transactions' markers have offsets too; without these an idle queue would show a lag. */
  private void passMarkers() {
    for (TopicPartition partition : consumer.assignment()) {
      try {
        backlogFrom(partition, consumer.position(partition, Duration.ZERO));
      } catch (TimeoutException e) {
        log.debug("{} has no position yet", partition);
      }
    }
  }

  private void commit() {
    var offsets = safeOffsets(backlogs);
    offsets.entrySet().removeAll(committed.entrySet());
    if (!offsets.isEmpty()) {
      consumer.commitAsync(
          offsets,
          (unused, failure) -> {
            if (failure == null) {
              committed.putAll(offsets);
            } else {
              log.debug("Will commit {} again: {}", offsets, failure.toString());
            }
          });
    }
  }

  @Override
  public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
    if (!partitions.isEmpty()) {
      var running = new HashMap<String, Attempt>();
      dispatcher.active().forEach(attempt -> running.put(attempt.firingId, attempt));
      runningWhenAssigned = running;
    }
  }

  /** Commits past all that has started here, so that the next owner does not run it again. */
  @Override
  public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
    var released = release(partitions);
    if (released.isEmpty()) {
      return;
    }
    try {
      long deadline = System.nanoTime() + BROKER_WAIT.toNanos();
      while (released.values().stream().anyMatch(Backlog::awaitsReports)
          && System.nanoTime() - deadline < 0) {
        Thread.sleep(Reporter.GATHER.toMillis());
      }
      consumer.commitSync(safeOffsets(released), BROKER_WAIT);
    } catch (KafkaException e) {
      log.warn("Cannot commit {}, so some runs may be repeated: {}", partitions, e.toString());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void onPartitionsLost(Collection<TopicPartition> partitions) {
    release(partitions);
  }

  /** Forgets these partitions, and takes their waiting attempts from the dispatcher. */
  private Map<TopicPartition, Backlog> release(Collection<TopicPartition> partitions) {
    var released = new HashMap<>(backlogs);
    released.keySet().retainAll(partitions);
    backlogs.keySet().removeAll(partitions);
    committed.keySet().removeAll(partitions);
    dispatcher.withdraw(released.values().stream().flatMap(b -> b.attempts().stream()).toList());
    return released;
  }

  private static Map<TopicPartition, OffsetAndMetadata> safeOffsets(
      Map<TopicPartition, Backlog> backlogs) {
    var offsets = new HashMap<TopicPartition, OffsetAndMetadata>();
    backlogs.forEach(
        (partition, backlog) ->
            offsets.put(partition, new OffsetAndMetadata(backlog.safeOffset())));
    return offsets;
  }
}
