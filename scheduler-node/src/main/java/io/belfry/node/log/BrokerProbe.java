package io.belfry.node.log;

import io.belfry.internal.v1.ReportBatch;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;

/**
 * Finds out, without owning a shard, whether a node can write to Kafka and what time it is there.
 */
public final class BrokerProbe {
  private static final int TIMEOUT_MILLIS = 3_000;

  private BrokerProbe() {}

  /** Writes the heartbeat of a worker that has no runs, which means nothing to a shard. */
  public static BrokerTime probe(KafkaSettings settings, String nodeId)
      throws InterruptedException {
    Map<String, Object> required =
        Map.of(
            ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG, false,
            ProducerConfig.LINGER_MS_CONFIG, 0,
            ProducerConfig.MAX_BLOCK_MS_CONFIG, TIMEOUT_MILLIS,
            ProducerConfig.REQUEST_TIMEOUT_MS_CONFIG, TIMEOUT_MILLIS,
            ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG, TIMEOUT_MILLIS);
    var producer = settings.newProducer("probe", Map.of(), required);
    try {
      String inbox = settings.topics().inbox();
      var unused = producer.partitionsFor(inbox);
      byte[] heartbeat = ReportBatch.newBuilder().setWorker(nodeId).build().toByteArray();
      long asked = System.nanoTime();
      long stamp = producer.send(new ProducerRecord<>(inbox, 0, null, heartbeat)).get().timestamp();
      return new BrokerTime(stamp, asked, System.nanoTime());
    } catch (ExecutionException e) {
      throw new KafkaException(e.getMessage(), e);
    } finally {
      producer.close(Duration.ZERO);
    }
  }
}
