package io.belfry.benchmarks.evidence;

/**
 * A record that a {@code read_committed} consumer got from a target topic or a queue.
 *
 * @param attempt 0 on a target topic
 * @param written the broker's stamp, or on a queue the same as {@code seen}
 * @param seen when the consumer got it
 */
public record Firing(
    String schedule,
    String id,
    long due,
    long revision,
    int attempt,
    String payload,
    long written,
    long seen) {}
