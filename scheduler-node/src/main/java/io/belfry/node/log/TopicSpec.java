package io.belfry.node.log;

import static org.apache.kafka.common.config.TopicConfig.CLEANUP_POLICY_COMPACT;
import static org.apache.kafka.common.config.TopicConfig.CLEANUP_POLICY_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.CLEANUP_POLICY_DELETE;
import static org.apache.kafka.common.config.TopicConfig.DELETE_RETENTION_MS_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.MAX_MESSAGE_BYTES_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.MESSAGE_TIMESTAMP_TYPE_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.MIN_IN_SYNC_REPLICAS_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.RETENTION_BYTES_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.RETENTION_MS_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.SEGMENT_BYTES_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.SEGMENT_MS_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.UNCLEAN_LEADER_ELECTION_ENABLE_CONFIG;

import io.belfry.wire.WorkerProtocol;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.jspecify.annotations.Nullable;

/** One of Belfry's topics: how it is created, and what an existing one must have to be safe. */
record TopicSpec(String name, int partitions, int replicas, List<Setting> settings) {
  /** A standby that has not read the state for this long may have missed a tombstone. */
  static final Duration SHORTEST_TOMBSTONE_LIFE = Duration.ofDays(7);

  private static final Duration TOMBSTONE_LIFE = Duration.ofDays(28);
  private static final Duration WEEK = Duration.ofDays(7);
  private static final Duration SHORTEST_RETENTION = WorkerProtocol.REPUBLISH_AFTER;
  private static final int KAFKA_DEFAULT_MAX_MESSAGE = 1_048_588;

  /** The value that we set, and the values that we accept. */
  record Setting(String name, String value, Predicate<String> isSafe) {
    static Setting exactly(String name, String value) {
      return new Setting(name, value, value::equals);
    }

    static Setting preferably(String name, long value) {
      return new Setting(name, Long.toString(value), found -> true);
    }

    /** Kafka's -1, for no limit, is always enough. */
    static Setting atLeast(String name, long value, long least) {
      return new Setting(
          name,
          Long.toString(value),
          found -> found.equals("-1") || Long.parseLong(found) >= least);
    }
  }

  static TopicSpec state(String name, int shards, int replicas) {
    return of(
        name,
        shards,
        replicas,
        Setting.exactly(CLEANUP_POLICY_CONFIG, CLEANUP_POLICY_COMPACT),
        brokerTime(),
        Setting.atLeast(
            DELETE_RETENTION_MS_CONFIG,
            TOMBSTONE_LIFE.toMillis(),
            SHORTEST_TOMBSTONE_LIFE.toMillis()),
        // The active segment is never compacted, and a starting node reads all of it.
        Setting.preferably(SEGMENT_MS_CONFIG, Duration.ofHours(1).toMillis()),
        Setting.preferably(SEGMENT_BYTES_CONFIG, 16 << 20));
  }

  static TopicSpec inbox(String name, int shards, int replicas) {
    return of(name, shards, replicas, notCompacted(), brokerTime(), keptFor(WEEK));
  }

  static TopicSpec history(String name, int shards, int replicas) {
    var retention = Setting.preferably(RETENTION_MS_CONFIG, WEEK.toMillis());
    return of(name, shards, replicas, notCompacted(), retention);
  }

  /** A queue, or the control topic: a worker counts on finding a day's records in both. */
  static TopicSpec forWorkers(String name, int partitions, int replicas) {
    var noSizeLimit = Setting.exactly(RETENTION_BYTES_CONFIG, "-1");
    return of(name, partitions, replicas, notCompacted(), keptFor(Duration.ofDays(3)), noSizeLimit);
  }

  NewTopic toNewTopic() {
    return new NewTopic(name, partitions, (short) replicas)
        .configs(settings.stream().collect(Collectors.toMap(Setting::name, Setting::value)));
  }

  /** What is unsafe about the existing topic, with the fix; null if nothing is. */
  @Nullable String fault(TopicDescription topic, Config config, String bootstrap) {
    int found = topic.partitions().stream().mapToInt(p -> p.replicas().size()).min().orElse(0);
    if (found < replicas) {
      return ("the topic %s has a replication factor of %d and needs %d; raise it with"
              + " kafka-reassign-partitions.sh")
          .formatted(name, found, replicas);
    }
    var wrong = new ArrayList<String>();
    var right = new ArrayList<String>();
    for (Setting setting : settings) {
      var entry = config.get(setting.name());
      if (entry != null && entry.value() != null && !setting.isSafe().test(entry.value())) {
        wrong.add(setting.name() + "=" + entry.value());
        right.add(setting.name() + "=" + setting.value());
      }
    }
    return wrong.isEmpty()
        ? null
        : ("the topic %s is unsafe with %s; fix it with: kafka-configs.sh --bootstrap-server %s"
                + " --alter --topic %s --add-config %s")
            .formatted(name, String.join(", ", wrong), bootstrap, name, String.join(",", right));
  }

  private static TopicSpec of(String name, int partitions, int replicas, Setting... own) {
    var settings = new ArrayList<>(List.of(own));
    int inSync = replicas >= 3 ? 2 : 1;
    settings.add(Setting.atLeast(MIN_IN_SYNC_REPLICAS_CONFIG, inSync, inSync));
    settings.add(Setting.exactly(UNCLEAN_LEADER_ELECTION_ENABLE_CONFIG, "false"));
    settings.add(Setting.atLeast(MAX_MESSAGE_BYTES_CONFIG, KAFKA_DEFAULT_MAX_MESSAGE, 1_000_000));
    return new TopicSpec(name, partitions, replicas, List.copyOf(settings));
  }

  private static Setting notCompacted() {
    return Setting.exactly(CLEANUP_POLICY_CONFIG, CLEANUP_POLICY_DELETE);
  }

  /** The broker's stamp on our records is how we check our clock. */
  private static Setting brokerTime() {
    return Setting.exactly(MESSAGE_TIMESTAMP_TYPE_CONFIG, "LogAppendTime");
  }

  private static Setting keptFor(Duration retention) {
    return Setting.atLeast(
        RETENTION_MS_CONFIG, retention.toMillis(), SHORTEST_RETENTION.toMillis());
  }
}
