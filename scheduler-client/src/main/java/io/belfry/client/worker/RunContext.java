package io.belfry.client.worker;

import io.belfry.v1.Cause;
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

  /** The name under which the schedule asked for this handler. */
  String handler();

  /** Why it fired. */
  Cause cause();

  /** Who triggered it, or the id of the parent run, backfill or dead letter. */
  Optional<String> origin();

  /** The W3C trace context of the request that led to this firing, if that had one. */
  Optional<String> traceParent();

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

  /** The firing's CloudEvents attributes, by their bare names: {@code id}, {@code source}, …. */
  Map<String, String> attributes();

  /**
   * Says how far the attempt has come. It is cheap, and any thread may call it: about once a second
   * the latest text goes to history, cut to 1,024 characters.
   */
  void progress(String text);

  /** Sets the text that history shows if the attempt succeeds. It is cut to 1,024 characters. */
  void setResult(String result);

  /**
   * Whether the attempt has been told to stop. It then counts as abandoned whatever the handler
   * does, and its run waits a while for the handler to return.
   */
  boolean stopRequested();
}
