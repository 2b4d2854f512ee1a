package io.belfry.client.worker;

import static java.util.stream.Collectors.toMap;

import com.google.protobuf.InvalidProtocolBufferException;
import io.belfry.internal.v1.Stop;
import io.belfry.internal.v1.StopBatch;
import io.belfry.wire.WorkerProtocol;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tails the control topic, and passes the stops and starts that concern it to the dispatcher. */
final class StopReader extends Loop {
  private static final Logger log = LoggerFactory.getLogger(StopReader.class);
  private static final Duration POLL = Duration.ofMillis(500);
  private static final Duration LOOK_AGAIN = Duration.ofMillis(200);
  private static final Duration BROKER_WAIT = Duration.ofSeconds(2);

  private final KafkaClients kafka;
  private final Consumer<byte[], byte[]> consumer;
  private final Dispatcher dispatcher;
  private final Predicate<String> isOurs;
  private final CountDownLatch caughtUp = new CountDownLatch(1);

  /** The ends, as they were at the start, that have yet to be reached. */
  private final Map<TopicPartition, Long> ends = new HashMap<>();

  private boolean assigned;

  StopReader(
      KafkaClients kafka,
      Consumer<byte[], byte[]> consumer,
      Dispatcher dispatcher,
      Predicate<String> isOurs) {
    super("belfry-control", "read " + kafka.topics.control());
    this.kafka = kafka;
    this.consumer = consumer;
    this.dispatcher = dispatcher;
    this.isOurs = isOurs;
  }

  /** Whether the dispatcher has every stop that was sent before the worker started. */
  boolean awaitCaughtUp(Duration limit) throws InterruptedException {
    return caughtUp.await(limit.toNanos(), TimeUnit.NANOSECONDS);
  }

  @Override
  void step() throws InterruptedException {
    if (!assigned && !assign()) {
      pause(LOOK_AGAIN);
      return;
    }
    ends.entrySet().removeIf(end -> consumer.position(end.getKey(), BROKER_WAIT) >= end.getValue());
    if (ends.isEmpty()) {
      caughtUp.countDown();
    }
    consumer.poll(POLL).forEach(this::take);
  }

  @Override
  void finish() {
    ConsumerClose.within(Duration.ZERO, consumer);
  }

  /** Seeks to the oldest stop that can still matter, if the topic is there. */
  private boolean assign() {
    try {
      var partitions =
          consumer.partitionsFor(kafka.topics.control(), BROKER_WAIT).stream()
              .map(info -> new TopicPartition(info.topic(), info.partition()))
              .toList();
      if (partitions.isEmpty()) {
        return false;
      }
      consumer.assign(partitions);
      ends.putAll(consumer.endOffsets(partitions, BROKER_WAIT));
      long since = System.currentTimeMillis() - WorkerProtocol.QUEUE_RECORD_LIFE.toMillis();
      var firsts =
          consumer.offsetsForTimes(
              partitions.stream().collect(toMap(partition -> partition, partition -> since)),
              BROKER_WAIT);
      ends.forEach(
          (partition, end) -> {
            var first = firsts.get(partition);
            consumer.seek(partition, first == null ? end : first.offset());
          });
      assigned = true;
    } catch (TimeoutException e) {
      log.debug("Kafka did not answer: {}", e.toString());
    }
    return assigned;
  }

  private List<Stop> ours(List<Stop> orders) {
    return orders.stream()
        .filter(order -> order.getQueueTopic().equals(kafka.queueTopic))
        .filter(order -> order.getWorker().isEmpty() || isOurs.test(order.getWorker()))
        .toList();
  }

  private void take(ConsumerRecord<byte[], byte[]> record) {
    if (record.value() == null) {
      return;
    }
    try {
      StopBatch batch = StopBatch.parseFrom(record.value());
      List<Stop> stops = ours(batch.getStopsList());
      if (!stops.isEmpty()) {
        dispatcher.stop(stops);
      }
      List<Stop> starts = ours(batch.getStartsList());
      if (!starts.isEmpty()) {
        dispatcher.grant(starts);
      }
    } catch (InvalidProtocolBufferException e) {
      log.warn(
          "Passing over the malformed record at offset {} of {}-{}",
          record.offset(),
          record.topic(),
          record.partition());
    }
  }
}
