package io.belfry.client.worker;

import io.belfry.internal.v1.Outcome;
import io.belfry.internal.v1.Report;
import io.belfry.wire.FiringHeaders;
import io.belfry.wire.WorkerProtocol;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One attempt at a run, from its arrival until it is reported. It changes under the {@link
 * Dispatcher}'s lock, and what a report says of it is fixed before the dispatcher hands it over.
 */
final class Attempt {
  private static final int MAX_ID = 128;
  private static final long GIVE_UP = WorkerProtocol.GIVE_UP.toNanos();

  enum State {
    WAITING,
    /** Handed back to its queue without being started. */
    WITHDRAWN,
    /** A worker is being told of it, and has yet to answer. */
    OFFERED,
    /** Its shard is asked whether it may start. */
    CLAIMING,
    RUNNING,
    /** Its worker has gone, and may still be running it. */
    RELEASED,
    ENDED
  }

  /** Where an attempt is made. Called under the dispatcher's lock. */
  interface Seat {
    /** The attempt, which needs a claim, is now running or has been declined. */
    void claimAnswered();

    /** Called at most once. */
    void interrupt(String reason);
  }

  final String firingId;
  final int number;
  final int shard;
  final String handler;
  final boolean needsClaim;
  final int size;

  /** After this, in epoch milliseconds, it must not start: its shard publishes it anew. */
  final long expiryMillis;

  volatile State state = State.WAITING;

  /** The name under which it is reported. */
  String worker = "";

  @Nullable Seat seat;
  long startMillis;
  long startNanos;
  boolean announced;
  volatile boolean stopping;

  /** Until this {@link System#nanoTime}, its shard gives it to no other worker. */
  volatile long leaseEndNanos;

  /** The progress that was last handed over to be reported, and when more may be. */
  String progress = "";

  long nextProgressNanos;

  private @Nullable Firing firing;
  private long endMillis;
  private @Nullable Ending ending;
  private volatile boolean settled;
  private volatile boolean endDurable;

  /** Throws {@link IllegalArgumentException} if no shard could be told about this firing. */
  Attempt(Firing firing, long publishedMillis, int shards) {
    this.firing = firing;
    firingId = firing.firingId();
    number = firing.attempt();
    shard = Integer.parseInt(firing.required(FiringHeaders.SHARD));
    handler = firing.handler();
    needsClaim = "true".equals(firing.attribute(FiringHeaders.CLAIM));
    size = firing.size();
    expiryMillis = publishedMillis + WorkerProtocol.QUEUE_RECORD_LIFE.toMillis();
    if (firingId.isEmpty() || firingId.length() > MAX_ID || number < 1) {
      throw new IllegalArgumentException("its id or attempt number is not valid");
    }
    if (shard < 0 || shard >= shards) {
      throw new IllegalArgumentException("the cluster has no shard " + shard);
    }
  }

  /** Only until it ends. */
  Firing firing() {
    return Objects.requireNonNull(firing);
  }

  /** Lets go of the payload, for a firing that has none. */
  void replaceFiring(Firing light) {
    firing = light;
  }

  boolean isCopyOf(Attempt other) {
    return number == other.number && firingId.equals(other.firingId);
  }

  /** Whether it holds a seat. */
  boolean isActive() {
    State now = state;
    return now == State.OFFERED || now == State.CLAIMING || now == State.RUNNING;
  }

  /** Whether its handler is certain not to have started, as it has yet to win its claim. */
  boolean awaitsClaim() {
    return needsClaim && isActive() && state != State.RUNNING;
  }

  /** Whether the lease that began with its claim may be over. */
  boolean claimIsStale(long nanos) {
    return nanos - startNanos >= GIVE_UP;
  }

  /** Whether the other is this one delivered again, and not published anew after a decline. */
  boolean isRepeatedBy(Attempt other) {
    return isCopyOf(other) && other.expiryMillis <= expiryMillis && state != State.WITHDRAWN;
  }

  void assign(String worker, long millis, long nanos) {
    this.worker = worker;
    startMillis = millis;
    startNanos = nanos;
    nextProgressNanos = nanos;
    leaseEndNanos = nanos + GIVE_UP;
  }

  /** Notes that its shard has heard from its worker since this {@link System#nanoTime}. */
  void renewLease(long nanos) {
    long end = nanos + GIVE_UP;
    if (end - leaseEndNanos > 0) {
      leaseEndNanos = end;
    }
  }

  /** Lets go of the payload, which may be large, while the report is on its way. */
  void end(long millis, Ending ending) {
    endMillis = Math.max(millis, startMillis);
    this.ending = ending;
    firing = null;
    state = State.ENDED;
  }

  /** Ends it without a start, and so without a report. */
  void passOver() {
    state = State.ENDED;
    firing = null;
    settled = true;
  }

  Ending ending() {
    return Objects.requireNonNull(ending);
  }

  /** Its start, its claim or its progress. */
  Report startReport() {
    return report().setMessage(progress).build();
  }

  Report endReport() {
    return ending().addTo(report()).setEndMillis(endMillis).build();
  }

  /** Notes that this report on it is durable. */
  void confirm(Report report) {
    settled = true;
    endDurable = report.getOutcome() != Outcome.OUTCOME_UNSPECIFIED;
  }

  /** Whether its queue need not deliver it again: a report is durable, or none is owed. */
  boolean isSettled() {
    return settled;
  }

  boolean isEndDurable() {
    return endDurable;
  }

  private Report.Builder report() {
    return Report.newBuilder().setFiringId(firingId).setAttempt(number).setStartMillis(startMillis);
  }
}
