package io.belfry.wire;

import java.time.Duration;

/** The limits that a shard's owner and its workers both count on. */
public final class WorkerProtocol {
  /** How often a worker writes to each shard whose runs it holds. */
  public static final Duration HEARTBEAT = Duration.ofSeconds(2);

  /** After this long without an acknowledged heartbeat, a worker stops its handlers. */
  public static final Duration GIVE_UP = Duration.ofSeconds(12);

  /** After this long without a word from a worker, the owner attempts its runs again. */
  public static final Duration LEASE = Duration.ofSeconds(15);

  /** A worker passes over a queue record older than this, and need remember no stop for longer. */
  public static final Duration QUEUE_RECORD_LIFE = Duration.ofHours(24);

  /** An attempt that nobody has started by then is published again. Allows for clock skew. */
  public static final Duration REPUBLISH_AFTER = QUEUE_RECORD_LIFE.plusMinutes(5);

  /** The most items in one inbox, control or history record, which keeps it within Kafka's size. */
  public static final int MAX_BATCH = 500;

  private static final int MAX_MESSAGE = 1024;

  private WorkerProtocol() {}

  /** Cuts a result or error text to the length that is stored. */
  public static String capped(String message) {
    if (message.length() <= MAX_MESSAGE) {
      return message;
    }
    int end = MAX_MESSAGE - 1;
    return message.substring(0, Character.isLowSurrogate(message.charAt(end)) ? end - 1 : end)
        + "…";
  }
}
