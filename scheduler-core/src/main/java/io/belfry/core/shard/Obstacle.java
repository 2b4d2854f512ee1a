package io.belfry.core.shard;

/**
 * Why a firing must wait.
 *
 * @param name of the topic or the queue
 */
record Obstacle(String reason, Kind kind, String name) {
  enum Kind {
    BROKEN_TOPIC,
    CROWDED_QUEUE,
    OTHER
  }

  static Obstacle other(String reason) {
    return new Obstacle(reason, Kind.OTHER, "");
  }
}
