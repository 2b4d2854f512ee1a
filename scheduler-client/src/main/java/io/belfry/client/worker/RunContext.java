package io.belfry.client.worker;

import java.time.Instant;
import java.time.ZoneId;
import java.util.Map;
import java.util.Optional;

/** What a handler knows of the attempt that it is making. */
public interface RunContext {
  /** The same for every attempt at this firing and for no other firing: an idempotency key. */
  String firingId();

  /** Counts from 1. */
  int attempt();

  /** The schedule's full name, {@code namespace/name}. */
  String schedule();

  Instant dueTime();

  /** The time that the expression gave, before calendar and jitter. */
  Instant nominalTime();

  /** The nominal time before this one. Empty for a first firing and for a trigger. */
  Optional<Instant> previousTime();

  ZoneId zone();

  /** The schedule's revision when it fired. */
  long revision();

  /** False if the calendar denies this time and the schedule fires all the same. */
  boolean conforms();

  byte[] payload();

  /** The payload, read as UTF-8. */
  String payloadText();

  /** The schedule's own headers. */
  Map<String, String> headers();

  /** Sets the text that history shows if the attempt succeeds. It is cut to 1,024 characters. */
  void setResult(String result);

  /**
   * Whether the attempt has been told to stop. It then counts as abandoned whatever the handler
   * does, and another worker may already be making the next.
   */
  boolean stopRequested();
}
