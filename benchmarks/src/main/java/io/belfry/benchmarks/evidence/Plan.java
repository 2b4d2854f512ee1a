package io.belfry.benchmarks.evidence;

/**
 * What a client asks a schedule to be. Only its times ever change.
 *
 * @param target a topic, or a handler
 */
public record Plan(Style style, String target, Times times) {
  public static final int MAX_ATTEMPTS = 3;

  /** Short, so that ordinary faults make times missed. */
  public static final long MISSED_AFTER = 5_000;

  /** The kind of target, with its policies. */
  public enum Style {
    /** A topic, which gets every time however late. */
    TOPIC,
    /** A handler that gets every time, however late, with runs side by side. */
    EVERY_RUN,
    /** A handler with the defaults: overlap skip and missed latest. */
    ONE_AT_A_TIME,
    /** As EVERY_RUN, but at most once. */
    AT_MOST_ONCE
  }

  public Plan with(Times other) {
    return new Plan(style, target, other);
  }
}
