package io.belfry.node.cli;

import static org.apache.kafka.clients.CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG;

import io.belfry.node.cli.input.BadInput;
import io.belfry.node.cli.input.Key;
import io.belfry.node.cli.input.Scalars;
import io.belfry.node.cli.input.SecretFiles;
import io.belfry.node.cli.input.Values;
import io.belfry.node.log.KafkaSettings;
import io.belfry.wire.InvalidFieldException;
import io.belfry.wire.Names;
import io.belfry.wire.Topics;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** The settings that say how to reach a cluster's Kafka. */
final class KafkaKeys {
  static final Key KAFKA =
      Key.text("kafka", "HOSTS", "Kafka's bootstrap servers, as HOST:PORT,HOST:PORT.");
  static final Key KAFKA_PROPERTY =
      Key.pairs(
          "kafka-property",
          "kafka-properties",
          "Any property of Kafka's clients. May be repeated.");
  static final Key KAFKA_PROPERTIES_FILE =
      Key.text(
          "kafka-properties-file",
          "FILE",
          "A client.properties, as for TLS and SASL. --kafka and --kafka-property win over it.");
  static final Key SKIP_TRANSACTION_VERSION_CHECK =
      Key.toggle(
          "skip-transaction-version-check",
          "Accept brokers without transaction.version=2, which can lose or tear a transaction.");
  static final Key PREFIX =
      Key.text(
          "prefix",
          "PREFIX",
          "Starts the names of the cluster's topics, groups and znodes. Default: belfry.");

  static final List<Key> ALL =
      List.of(KAFKA, KAFKA_PROPERTY, KAFKA_PROPERTIES_FILE, PREFIX, SKIP_TRANSACTION_VERSION_CHECK);

  private static final Pattern HOST_PORT =
      Pattern.compile("([A-Za-z_]+://)?([\\w.-]+|\\[[\\w:.%]+]):[0-9]{1,5}");

  private KafkaKeys() {}

  static KafkaSettings read(Values values) {
    return new KafkaSettings(
        kafka(values)
            .orElseThrow(() -> values.bad(KAFKA, "a value is required, such as localhost:9092")),
        new Topics(prefix(values, Topics.DEFAULT_PREFIX)),
        properties(values),
        values.isOn(SKIP_TRANSACTION_VERSION_CHECK));
  }

  static Map<String, String> properties(Values values) {
    var properties = new HashMap<>(SecretFiles.kafkaProperties(values, KAFKA_PROPERTIES_FILE));
    properties.putAll(values.pairs(KAFKA_PROPERTY));
    return properties;
  }

  static Optional<String> kafka(Values values) {
    var servers = values.each(KAFKA, KafkaKeys::hostsWithPorts);
    if (!servers.isEmpty()) {
      return Optional.of(String.join(",", servers));
    }
    try {
      return Optional.ofNullable(properties(values).get(BOOTSTRAP_SERVERS_CONFIG))
          .map(KafkaKeys::hostsWithPorts);
    } catch (InvalidFieldException e) {
      throw new BadInput("the Kafka property " + BOOTSTRAP_SERVERS_CONFIG + ": " + e.reason());
    }
  }

  private static String hostsWithPorts(String text) {
    var hosts = new ArrayList<String>();
    for (String host : text.split(",", -1)) {
      if (!HOST_PORT.matcher(host.strip()).matches()) {
        throw Scalars.wrong(host, "HOST:PORT, such as localhost:9092,");
      }
      hosts.add(host.strip());
    }
    return String.join(",", hosts);
  }

  static String prefix(Values values, String otherwise) {
    return values.parsed(PREFIX, text -> Names.prefix(PREFIX.name(), text)).orElse(otherwise);
  }
}
