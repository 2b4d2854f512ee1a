package io.belfry.node.log;

import io.belfry.client.worker.KafkaErrors;
import io.belfry.wire.Topics;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * How a node reaches Kafka, and the one place that makes its clients. The user's properties
 * override our tuning, but not the settings that the guarantees rest on.
 *
 * @param anyTransactionVersion whether to accept brokers whose transactions are not known to be
 *     safe
 */
public record KafkaSettings(
    String bootstrap,
    Topics topics,
    Map<String, String> properties,
    boolean anyTransactionVersion) {
  public KafkaSettings(String bootstrap, Topics topics, Map<String, String> properties) {
    this(bootstrap, topics, properties, false);
  }

  boolean isSecured() {
    return KafkaErrors.isSecured(properties);
  }

  /** What to say when no answer comes. A listener ignores a client with another protocol. */
  public String silence() {
    return "it does not answer; if it is up, its security.protocol may not be "
        + KafkaErrors.protocol(properties);
  }

  /** A reader of committed records that has no group and never moves its own position. */
  public KafkaConsumer<byte[], byte[]> newConsumer(String name) {
    var config =
        config(
            name,
            Map.of(
                ConsumerConfig.MAX_POLL_RECORDS_CONFIG,
                10_000,
                ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG,
                2 << 20));
    config.remove(ConsumerConfig.GROUP_ID_CONFIG);
    config.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
    config.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false);
    config.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "none");
    config.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
    return new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer());
  }

  public Admin newAdmin() {
    return Admin.create(config("admin", Map.of()));
  }

  KafkaProducer<byte[], byte[]> newProducer(
      String name, Map<String, Object> tuning, Map<String, Object> required) {
    var config = config(name, tuning);
    config.remove(ProducerConfig.TRANSACTIONAL_ID_CONFIG);
    config.put(ProducerConfig.ACKS_CONFIG, "all");
    config.put(ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG, true);
    config.putAll(required);
    return new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer());
  }

  /** Leaves out the properties, which may hold secrets. */
  @Override
  public String toString() {
    return bootstrap;
  }

  private Map<String, Object> config(String name, Map<String, Object> tuning) {
    var config = new HashMap<String, Object>(tuning);
    config.put(CommonClientConfigs.CLIENT_ID_CONFIG, topics.prefix() + "-" + name);
    config.put(CommonClientConfigs.RETRY_BACKOFF_MS_CONFIG, 10);
    config.put(CommonClientConfigs.RECEIVE_BUFFER_CONFIG, -1);
    config.put(CommonClientConfigs.SEND_BUFFER_CONFIG, -1);
    config.put(CommonClientConfigs.METRIC_REPORTER_CLASSES_CONFIG, "");
    config.put(CommonClientConfigs.ENABLE_METRICS_PUSH_CONFIG, false);
    config.putAll(properties);
    config.put(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG, bootstrap);
    return config;
  }
}
