package io.belfry.node.log;

import static io.belfry.node.log.TopicSetting.atLeast;
import static io.belfry.node.log.TopicSetting.exactly;
import static io.belfry.node.log.TopicSetting.preferably;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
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

import io.belfry.wire.Topics;
import io.belfry.wire.WorkerProtocol;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;

/**
 * One of Belfry's topics: how it is created, and what an existing one must have to be safe. Nodes,
 * {@code kafka plan} and {@code kafka check} all go by this.
 */
public record TopicSpec(
    String name, String purpose, int partitions, Layout layout, List<TopicSetting> settings) {
  /** A standby that has not read the state for this long may have missed a tombstone. */
  static final Duration SHORTEST_TOMBSTONE_LIFE = Duration.ofDays(7);

  private static final Duration TOMBSTONE_LIFE = Duration.ofDays(14);
  private static final Duration WEEK = Duration.ofDays(7);
  private static final Duration SHORTEST_RETENTION = WorkerProtocol.REPUBLISH_AFTER;
  private static final int KAFKA_DEFAULT_MAX_MESSAGE = 1_048_588;
  private static final int SAFE_COPIES = 2;

  /** So that this many workers can share a queue, however few the shards. */
  private static final int MIN_QUEUE_PARTITIONS = 8;

  /** What settles a cluster's topics, and those topics. */
  public record Layout(Topics names, int shards, int replicas) {
    /** As many as a topic gets where there are brokers enough. */
    public static final int SAFE_REPLICAS = 3;

    /** Those that every cluster has. */
    public List<TopicSpec> fixed() {
      return List.of(state(), inbox(), history(), control());
    }

    TopicSpec state() {
      String segments = "a starting node reads all of the newest segment, which is never compacted";
      return topic(
          names.state(),
          "Schedules, cursors and open runs. Its partitions are the shards: never add any.",
          shards,
          exactly(CLEANUP_POLICY_CONFIG, CLEANUP_POLICY_COMPACT, "this is the only copy").seen(),
          brokerTime(),
          atLeast(
              DELETE_RETENTION_MS_CONFIG,
              TOMBSTONE_LIFE.toMillis(),
              SHORTEST_TOMBSTONE_LIFE.toMillis(),
              "a reader that was away must still see deletes"),
          preferably(SEGMENT_MS_CONFIG, Duration.ofHours(1).toMillis(), segments),
          preferably(SEGMENT_BYTES_CONFIG, 16 << 20, segments));
    }

    public TopicSpec queue(String topic) {
      int perShard = (MIN_QUEUE_PARTITIONS + shards - 1) / shards;
      return forWorkers(topic, "A queue's attempts, with their payloads.", perShard * shards);
    }

    private TopicSpec inbox() {
      return topic(
          names.inbox(),
          "Workers' reports, and the shards' letters to each other.",
          shards,
          notCompacted(),
          brokerTime(),
          keptFor(WEEK));
    }

    private TopicSpec history() {
      return topic(
          names.history(),
          "The events of every schedule.",
          shards,
          notCompacted(),
          preferably(RETENTION_MS_CONFIG, WEEK.toMillis(), "how far back the history goes"));
    }

    private TopicSpec control() {
      return forWorkers(names.control(), "Orders to workers to start or stop a run.", shards);
    }

    private TopicSpec forWorkers(String name, String purpose, int partitions) {
      var noSizeLimit = exactly(RETENTION_BYTES_CONFIG, "-1", "a backlog must not drop records");
      return topic(
          name, purpose, partitions, notCompacted(), keptFor(Duration.ofDays(3)), noSizeLimit);
    }

    private TopicSpec topic(String name, String purpose, int partitions, TopicSetting... own) {
      int inSync = replicas >= SAFE_REPLICAS ? SAFE_COPIES : 1;
      var settings = new ArrayList<>(List.of(own));
      settings.add(
          atLeast(
              MIN_IN_SYNC_REPLICAS_CONFIG, inSync, inSync, "copies of each acknowledged write"));
      settings.add(
          exactly(UNCLEAN_LEADER_ELECTION_ENABLE_CONFIG, "false", "a stale leader loses commits"));
      settings.add(
          atLeast(
              MAX_MESSAGE_BYTES_CONFIG,
              KAFKA_DEFAULT_MAX_MESSAGE,
              1_000_000,
              "room for the largest batch"));
      return new TopicSpec(name, purpose, partitions, this, List.copyOf(settings));
    }

    private static TopicSetting notCompacted() {
      return exactly(CLEANUP_POLICY_CONFIG, CLEANUP_POLICY_DELETE, "every record counts");
    }

    private static TopicSetting brokerTime() {
      return exactly(
              MESSAGE_TIMESTAMP_TYPE_CONFIG, "LogAppendTime", "nodes check their clocks by it")
          .seen();
    }

    private static TopicSetting keptFor(Duration retention) {
      return atLeast(
          RETENTION_MS_CONFIG,
          retention.toMillis(),
          SHORTEST_RETENTION.toMillis(),
          "records must outlast an outage of their readers");
    }
  }

  public int replicas() {
    return layout.replicas();
  }

  NewTopic toNewTopic() {
    return new NewTopic(name, partitions, (short) replicas())
        .configs(settings.stream().collect(toMap(TopicSetting::name, TopicSetting::value)));
  }

  public Fault missing(KafkaTools tools) {
    return new Fault("the topic " + name + " does not exist", tools.create(this));
  }

  /** What is unsafe about the existing topic's replicas and settings. */
  public List<Fault> unsafe(TopicDescription topic, Config config, KafkaTools tools) {
    var faults = new ArrayList<Fault>();
    int found = topic.partitions().stream().mapToInt(p -> p.replicas().size()).min().orElse(0);
    // Two replicas are as durable as three if a write is known to need both.
    boolean bothInSync =
        found >= SAFE_COPIES && shown(config, MIN_IN_SYNC_REPLICAS_CONFIG).isPresent();
    if (found < replicas() && !bothInSync) {
      faults.add(
          new Fault(
              "the topic %s has a replication factor of %d and needs %d, each named in a FILE"
                  .formatted(name, found, replicas()),
              tools.command(
                  "kafka-reassign-partitions.sh",
                  "--execute",
                  "--reassignment-json-file",
                  "FILE")));
    }
    List<TopicSetting> wrong =
        settings.stream()
            .filter(
                setting ->
                    shown(config, setting.name())
                        .map(value -> !setting.isSafe().test(value))
                        .orElse(setting.mustBeSeen()))
            .toList();
    if (!wrong.isEmpty()) {
      String values =
          wrong.stream()
              .map(each -> each.name() + "=" + shown(config, each.name()).orElse("(not shown)"))
              .collect(joining(", "));
      String right = wrong.stream().map(TopicSetting::toString).collect(joining(","));
      faults.add(
          new Fault(
              "the topic " + name + " is unsafe with " + values,
              tools.command(
                  "kafka-configs.sh", "--alter", "--topic", name, "--add-config", right)));
    }
    return faults;
  }

  /** A fault if some shard would have no partition of its own. */
  public Optional<Fault> tooNarrow(TopicDescription topic, KafkaTools tools) {
    int found = topic.partitions().size();
    if (found >= layout.shards()) {
      return Optional.empty();
    }
    return Optional.of(
        new Fault(
            "the topic %s has %d partitions and needs %d, as %s has"
                .formatted(name, found, layout.shards(), layout.names().state()),
            tools.command(
                "kafka-topics.sh", "--alter", "--topic", name, "--partitions", "" + partitions)));
  }

  /** The settings that matter and that the brokers hide, which are taken on trust. */
  public List<TopicSetting> trusted(Config config) {
    return settings.stream()
        .filter(each -> !each.isAdvice() && !each.mustBeSeen())
        .filter(each -> shown(config, each.name()).isEmpty())
        .toList();
  }

  private static Optional<String> shown(Config config, String setting) {
    return Optional.ofNullable(config.get(setting)).map(ConfigEntry::value);
  }
}
