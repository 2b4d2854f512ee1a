package io.belfry.wire;

/** The names of the topics of the cluster with this prefix. */
public record Topics(String prefix) {
  public static final String DEFAULT_PREFIX = "belfry";

  public String state() {
    return prefix + ".state";
  }

  public String history() {
    return prefix + ".history";
  }

  public String inbox() {
    return prefix + ".inbox";
  }

  public String control() {
    return prefix + ".control";
  }

  /** A queue's topic, and the consumer group of its workers. */
  public String queue(String namespace, String queue) {
    return prefix + ".queue." + namespace + "." + queue;
  }

  /** Likewise, from {@code namespace/queue}. */
  public String queue(String fullName) {
    return prefix + ".queue." + fullName.replace('/', '.');
  }

  /** Starts every transactional id of the cluster. A shard's ends with its number. */
  public String transactionalIds() {
    return prefix + ".shard.";
  }

  /** Whether the name is the cluster's to use, now or in a later version. */
  public boolean isOwn(String topic) {
    return topic.startsWith(prefix + ".");
  }
}
