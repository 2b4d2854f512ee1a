package io.belfry.node.log;

import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InterruptException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A process's first transaction takes several times as long as the next, to load the code. This one
 * does that under an id of its own, and is aborted, so that no shard has to stand still for it.
 */
public final class TrialTransaction {
  private static final Logger LOG = LoggerFactory.getLogger(TrialTransaction.class);
  private static final int PATIENCE_MILLIS = 1_000;

  private TrialTransaction() {}

  /** A failure does no harm, as when two nodes try at once. */
  public static void run(ClusterTopics cluster) {
    Map<String, Object> required =
        Map.of(
            ProducerConfig.TRANSACTIONAL_ID_CONFIG,
            cluster.names().transactionalIds() + "trial",
            ProducerConfig.TRANSACTION_TIMEOUT_CONFIG,
            2 * PATIENCE_MILLIS,
            ProducerConfig.MAX_BLOCK_MS_CONFIG,
            PATIENCE_MILLIS);
    var tuning = Map.<String, Object>of(ProducerConfig.COMPRESSION_TYPE_CONFIG, "lz4");
    var producer = cluster.settings().newProducer("trial", tuning, required);
    try {
      producer.initTransactions();
      producer.beginTransaction();
      try {
        // No events, should anyone read what is not committed.
        producer
            .send(new ProducerRecord<>(cluster.names().history(), 0, null, new byte[0]))
            .get(PATIENCE_MILLIS, TimeUnit.MILLISECONDS);
      } finally {
        producer.abortTransaction();
      }
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    } catch (KafkaException | ExecutionException | TimeoutException e) {
      LOG.debug("the trial transaction failed", e);
    } finally {
      ShardWriter.closeSoon(producer, "trial");
    }
  }
}
