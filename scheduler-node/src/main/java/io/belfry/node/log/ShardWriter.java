package io.belfry.node.log;

import com.google.common.base.Stopwatch;
import com.google.protobuf.MessageLite;
import io.belfry.core.shard.Commit;
import io.belfry.core.shard.Firing;
import io.belfry.core.shard.StateRecord;
import io.belfry.internal.v1.ReportBatch;
import io.belfry.internal.v1.StopBatch;
import io.belfry.wire.Batches;
import io.belfry.wire.Topics;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InvalidTimestampException;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.RecordBatchTooLargeException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Writes a shard's commits, each as one Kafka transaction under the shard's transactional id.
 *
 * <p>After any exception, it is unknown whether the transaction went through. The writer is then of
 * no more use: the next one's {@link #fence} settles the matter, and the state topic tells how.
 */
public final class ShardWriter implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ShardWriter.class);

  /** Also how long a dead owner blocks readers if no successor fences it. */
  private static final Duration TRANSACTION_TIMEOUT = Duration.ofSeconds(10);

  /** A target that is this much slower than the state topic is taken to be broken. */
  private static final Duration TARGET_PATIENCE = Duration.ofSeconds(3);

  /** How long a takeover may spend on looking targets up ahead. */
  private static final Duration PREPARATION = Duration.ofMillis(600);

  /** A blocked call comes back this often, so that we can see whether a target is the cause. */
  private static final int LOOK_UP_MILLIS = 250;

  private static final Map<String, Object> TUNING =
      Map.of(
          ProducerConfig.COMPRESSION_TYPE_CONFIG,
          "lz4",
          ProducerConfig.BATCH_SIZE_CONFIG,
          128 * 1024,
          // Room for a batch to each of 512 partitions; it is taken only when needed.
          ProducerConfig.BUFFER_MEMORY_CONFIG,
          64 << 20,
          // The commit flushes. Until then, fewer and larger requests are cheaper.
          ProducerConfig.LINGER_MS_CONFIG,
          100,
          ProducerConfig.METADATA_MAX_IDLE_CONFIG,
          Duration.ofHours(2).toMillis());

  /**
   * A transaction went through.
   *
   * @param stateEnd the offset after its last state record
   */
  public record Receipt(long stateEnd, BrokerTime brokerTime) {}

  private final ClusterTopics cluster;
  private final TargetTopics targets;
  private final int shard;
  private final CloudEvents cloudEvents;
  private final KafkaProducer<byte[], byte[]> producer;

  public ShardWriter(ClusterTopics cluster, TargetTopics targets, int shard) {
    this.cluster = cluster;
    this.targets = targets;
    this.shard = shard;
    String prefix = cluster.names().prefix();
    cloudEvents = new CloudEvents(prefix, shard, cluster.shards());
    Map<String, Object> required =
        Map.of(
            ProducerConfig.TRANSACTIONAL_ID_CONFIG,
            cluster.names().transactionalIds() + shard,
            ProducerConfig.TRANSACTION_TIMEOUT_CONFIG,
            (int) TRANSACTION_TIMEOUT.toMillis(),
            ProducerConfig.MAX_BLOCK_MS_CONFIG,
            LOOK_UP_MILLIS);
    producer = cluster.settings().newProducer("shard-" + shard, TUNING, required);
  }

  /** Does what it can of the first commits' work without disturbing the last writer. */
  public void prepare(List<Firing> coming) {
    Topics names = cluster.names();
    var write = new Write();
    coming.stream().limit(1).forEach(firing -> cloudEvents.record(firing, cluster.shards(), 0));
    List<String> topics = coming.stream().map(Firing::topic).distinct().toList();
    List<String> sound = targets.soundAmong(topics, PREPARATION);
    List.of(names.state(), names.history()).forEach(write::partitionCount);
    try {
      sound.stream()
          .takeWhile(topic -> !write.longerThan(PREPARATION))
          .forEach(producer::partitionsFor);
    } catch (TimeoutException | TopicAuthorizationException | InvalidTopicException e) {
      LOG.debug("shard {} will look its targets up as it fires", shard, e);
    }
  }

  /** Ends the last writer's transaction, one way or the other, and bars it from making another. */
  public void fence() {
    new Write().patiently(producer::initTransactions);
  }

  public Receipt commit(Commit commit) {
    var write = new Write();
    try {
      return write.commit(commit);
    } catch (KafkaException e) {
      write.blameTargets();
      throw e;
    }
  }

  @Override
  public void close() {
    closeSoon(producer, "shard-" + shard);
  }

  /** On another thread, as closing can hang. */
  static void closeSoon(KafkaProducer<?, ?> producer, String name) {
    var closer = new Thread(() -> producer.close(Duration.ZERO), "belfry-close-" + name);
    closer.setDaemon(true);
    closer.start();
  }

  /** The records of one transaction for one topic. */
  private static final class Flow implements Callback {
    final AtomicInteger acknowledged = new AtomicInteger();
    int sent;
    int partitions;
    volatile @Nullable Exception fault;

    @Override
    public void onCompletion(RecordMetadata metadata, @Nullable Exception e) {
      if (e == null) {
        acknowledged.incrementAndGet();
      } else if (isTheTopicsFault(e)) {
        fault = e;
      }
    }

    boolean isPending() {
      return partitions == 0 || acknowledged.get() < sent;
    }

    private static boolean isTheTopicsFault(Exception e) {
      return e instanceof TopicAuthorizationException
          || e instanceof InvalidTopicException
          || e instanceof InvalidRecordException
          || e instanceof InvalidTimestampException
          || e instanceof RecordTooLargeException
          || e instanceof RecordBatchTooLargeException;
    }
  }

  /** One transaction. */
  private final class Write {
    private final Stopwatch elapsed = Stopwatch.createStarted();
    private final Map<String, Flow> targetFlows = new HashMap<>();
    private volatile @Nullable Receipt stateWritten;

    Receipt commit(Commit commit) {
      Topics names = cluster.names();
      partitionCount(names.state());
      producer.beginTransaction();
      long now = System.currentTimeMillis();
      for (Firing firing : commit.firings()) {
        Flow flow = flowTo(firing.topic());
        flow.sent++;
        var unused = producer.send(cloudEvents.record(firing, flow.partitions, now), flow);
      }
      commit.history().records().forEach(events -> send(names.history(), shard, events));
      for (var stops : Batches.of(commit.stops())) {
        send(names.control(), shard, StopBatch.newBuilder().addAllStops(stops).build());
      }
      for (var starts : Batches.of(commit.starts())) {
        send(names.control(), shard, StopBatch.newBuilder().addAllStarts(starts).build());
      }
      commit
          .letters()
          .forEach(
              (to, all) ->
                  Batches.of(all)
                      .forEach(
                          letters ->
                              send(
                                  names.inbox(),
                                  to,
                                  ReportBatch.newBuilder().addAllLetters(letters).build())));
      sendState(commit.state(), now);
      patiently(producer::commitTransaction);
      Receipt receipt = stateWritten;
      if (receipt == null) {
        throw new KafkaException("a commit succeeded without its state records");
      }
      return receipt;
    }

    private Flow flowTo(String topic) {
      Flow flow = targetFlows.get(topic);
      if (flow == null) {
        flow = new Flow();
        targetFlows.put(topic, flow);
        try {
          flow.partitions = partitionCount(topic);
        } catch (TopicAuthorizationException | InvalidTopicException e) {
          flow.fault = e;
          throw e;
        }
      }
      return flow;
    }

    private void send(String topic, int partition, MessageLite value) {
      send(topic, partition, value.toByteArray());
    }

    private void send(String topic, int partition, byte[] value) {
      partitionCount(topic);
      var unused = producer.send(new ProducerRecord<>(topic, partition, null, value));
    }

    private void sendState(List<StateRecord> records, long now) {
      String topic = cluster.names().state();
      long asked = System.nanoTime();
      Callback last =
          (metadata, e) -> {
            if (e == null) {
              var time = new BrokerTime(metadata.timestamp(), asked, System.nanoTime());
              stateWritten = new Receipt(metadata.offset() + 1, time);
            }
          };
      for (int i = 0; i < records.size(); i++) {
        StateRecord state = records.get(i);
        var record = new ProducerRecord<>(topic, shard, now, state.key(), state.value());
        var unused = producer.send(record, i == records.size() - 1 ? last : null);
      }
    }

    /** Also fetches the topic's metadata, for which a send would not wait long enough. */
    private int partitionCount(String topic) {
      return patiently(() -> producer.partitionsFor(topic)).size();
    }

    void patiently(Runnable call) {
      var unused =
          patiently(
              () -> {
                call.run();
                return true;
              });
    }

    private <T> T patiently(Supplier<T> call) {
      while (true) {
        try {
          return call.get();
        } catch (TimeoutException e) {
          if (longerThan(TRANSACTION_TIMEOUT)) {
            throw new TimeoutException("Kafka did not answer within 10 s");
          }
          if (targets.anyBroken(pendingTargets()) || targetsLag()) {
            throw new TimeoutException("a target holds the transaction up: " + pendingTargets());
          }
        }
      }
    }

    private boolean targetsLag() {
      Receipt receipt = stateWritten;
      return receipt != null
          && System.nanoTime() - receipt.brokerTime().answeredNanos() > TARGET_PATIENCE.toNanos()
          && !pendingTargets().isEmpty();
    }

    private boolean longerThan(Duration limit) {
      return elapsed.elapsed().compareTo(limit) > 0;
    }

    private List<String> pendingTargets() {
      return targetFlows.entrySet().stream()
          .filter(flow -> flow.getValue().isPending())
          .map(Map.Entry::getKey)
          .toList();
    }

    void blameTargets() {
      boolean lag = targetsLag();
      targetFlows.forEach(
          (topic, flow) -> {
            Exception fault = flow.fault;
            if (fault instanceof TopicAuthorizationException denied) {
              // One refusal fails the records for every topic with the same exception.
              if (denied.unauthorizedTopics().contains(topic)) {
                targets.blame(topic, "Kafka does not allow Belfry to write to it");
              }
            } else if (fault != null) {
              targets.blame(topic, String.valueOf(fault.getMessage()));
            } else if (lag && flow.isPending()) {
              targets.blame(topic, "its brokers did not acknowledge the write in time");
            }
          });
    }
  }
}
