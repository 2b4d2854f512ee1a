package io.belfry.core.shard;

/**
 * A shard's attempts on one queue.
 *
 * @param queued those that are on its topic, and that no worker has started
 * @param oldestMillis the second in which the oldest of those was put there, or {@link Shard#NEVER}
 */
public record QueueLoad(String queue, int queued, int running, long oldestMillis) {
  /** With another shard's attempts on the same queue. */
  public QueueLoad plus(QueueLoad other) {
    return new QueueLoad(
        queue,
        queued + other.queued,
        running + other.running,
        Math.min(oldestMillis, other.oldestMillis));
  }
}
