package io.belfry.client.worker;

import io.belfry.wire.InvalidFieldException;
import io.belfry.wire.Topics;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * Makes a worker's Kafka clients. The user's properties override our tuning, but not the settings
 * that the guarantees rest on.
 */
final class KafkaClients {
  /** How long a dead worker keeps its partitions. Brokers allow no less by default. */
  static final Duration SESSION = Duration.ofSeconds(6);

  private static final Duration ADMISSION_WAIT = Duration.ofSeconds(10);

  final String bootstrap;
  final Topics topics;
  final String queueTopic;
  final String worker;
  private final Map<String, ?> properties;

  KafkaClients(
      String bootstrap,
      Topics topics,
      String queueTopic,
      String worker,
      Map<String, ?> properties) {
    this.bootstrap = bootstrap;
    this.topics = topics;
    this.queueTopic = queueTopic;
    this.worker = worker;
    this.properties = properties;
  }

  /**
   * Throws {@link InvalidFieldException} if secured brokers and this worker do not accept each
   * other, which waiting would not mend. Brokers that do not answer are left to be waited for.
   */
  void requireAdmitted() {
    var missingTls = KafkaErrors.missingTls(bootstrap, properties);
    if (missingTls.isPresent()) {
      throw new InvalidFieldException("kafka", missingTls.get());
    }
    if (!KafkaErrors.isSecured(properties)) {
      return;
    }
    try (var consumer = newControlConsumer()) {
      var unused = consumer.partitionsFor(queueTopic, ADMISSION_WAIT);
    } catch (AuthenticationException e) {
      throw new InvalidFieldException("kafka", KafkaErrors.notAdmitted(bootstrap, e));
    } catch (TimeoutException | AuthorizationException e) {
      // The queue's reader keeps trying, and says what it waits for.
    } catch (KafkaException e) {
      throw new InvalidFieldException("kafka", KafkaErrors.badSettings(e));
    }
  }

  Consumer<byte[], byte[]> newQueueConsumer(Balancer balancer) {
    var config =
        config(
            "queue",
            Map.of(
                ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG,
                (int) SESSION.toMillis(),
                // Members hear of a rebalance only when they send a heartbeat.
                ConsumerConfig.HEARTBEAT_INTERVAL_MS_CONFIG,
                500,
                // Bounds what one poll inflates from compressed batches of the largest payloads.
                ConsumerConfig.MAX_POLL_RECORDS_CONFIG,
                256,
                ConsumerConfig.FETCH_MAX_BYTES_CONFIG,
                8 << 20));
    config.put(ConsumerConfig.GROUP_ID_CONFIG, queueTopic);
    config.put(ConsumerConfig.GROUP_PROTOCOL_CONFIG, "classic");
    config.put(ConsumerConfig.PARTITION_ASSIGNMENT_STRATEGY_CONFIG, List.of(Load.Assignor.class));
    config.put(Load.Assignor.BALANCER_CONFIG, balancer);
    return newConsumer(config);
  }

  Consumer<byte[], byte[]> newControlConsumer() {
    var config = config("control", Map.of());
    config.remove(ConsumerConfig.GROUP_ID_CONFIG);
    config.remove(ConsumerConfig.GROUP_INSTANCE_ID_CONFIG);
    return newConsumer(config);
  }

  Producer<byte[], byte[]> newInboxProducer() {
    var config =
        config(
            "inbox",
            Map.of(
                // One request then carries the reports to all of a broker's shards.
                ProducerConfig.LINGER_MS_CONFIG, 2,
                ProducerConfig.BATCH_SIZE_CONFIG, 128 << 10,
                // Finds a silent broker's successor before the lease runs out.
                ProducerConfig.REQUEST_TIMEOUT_MS_CONFIG, 5000));
    config.remove(ProducerConfig.TRANSACTIONAL_ID_CONFIG);
    config.put(ProducerConfig.ACKS_CONFIG, "all");
    config.put(ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG, true);
    // The thread that sends also watches the lease.
    config.put(ProducerConfig.MAX_BLOCK_MS_CONFIG, 1000);
    return new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer());
  }

  private static Consumer<byte[], byte[]> newConsumer(Map<String, Object> config) {
    config.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
    config.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false);
    config.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
    config.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
    return new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer());
  }

  private Map<String, Object> config(String role, Map<String, Object> tuning) {
    var config = new HashMap<>(tuning);
    config.put(CommonClientConfigs.CLIENT_ID_CONFIG, worker + "-" + role);
    config.put(CommonClientConfigs.RETRY_BACKOFF_MS_CONFIG, 20);
    config.put(CommonClientConfigs.RECEIVE_BUFFER_CONFIG, -1);
    config.put(CommonClientConfigs.METRIC_REPORTER_CLASSES_CONFIG, "");
    config.put(CommonClientConfigs.ENABLE_METRICS_PUSH_CONFIG, false);
    config.putAll(properties);
    config.put(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG, bootstrap);
    return config;
  }
}
