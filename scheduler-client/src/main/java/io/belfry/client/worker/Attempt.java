package io.belfry.client.worker;

import io.belfry.internal.v1.Report;
import io.belfry.wire.FiringHeaders;
import io.belfry.wire.WorkerProtocol;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One attempt at a run, from its arrival until it is reported. It changes under the {@link
 * Runner}'s lock, and what a report says of it is fixed before the runner hands it over.
 */
final class Attempt {
  private static final int MAX_ID = 128;

  enum State {
    WAITING,
    /** Handed back to its queue without being started. */
    WITHDRAWN,
    STARTED,
    /** Still running, and its start has been handed over to be reported. */
    ANNOUNCED,
    ENDED
  }

  final String firingId;
  final int number;
  final int shard;
  final String handler;
  final int size;

  /** After this, in epoch milliseconds, it must not start: its shard publishes it anew. */
  final long expiryMillis;

  State state = State.WAITING;
  long startNanos;

  private @Nullable Firing firing;
  private long startMillis;
  private long endMillis;
  private @Nullable Ending ending;
  private volatile boolean settled;

  /** Throws {@link IllegalArgumentException} if no shard could be told about this firing. */
  Attempt(Firing firing, long publishedMillis, int shards) {
    this.firing = firing;
    firingId = firing.firingId();
    number = firing.attempt();
    shard = Integer.parseInt(firing.required(FiringHeaders.SHARD));
    handler = firing.required(FiringHeaders.HANDLER);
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

  boolean isRunning() {
    return state == State.STARTED || state == State.ANNOUNCED;
  }

  void start(long millis, long nanos) {
    state = State.STARTED;
    startMillis = millis;
    startNanos = nanos;
  }

  /** Lets go of the payload, which may be large, while the report is on its way. */
  void end(long millis, Ending ending) {
    state = State.ENDED;
    endMillis = Math.max(millis, startMillis);
    this.ending = ending;
    firing = null;
  }

  /** Ends it without a start, and so without a report. */
  void passOver() {
    state = State.ENDED;
    firing = null;
    settle();
  }

  Report startReport() {
    return report().build();
  }

  Report endReport() {
    return Objects.requireNonNull(ending).addTo(report()).setEndMillis(endMillis).build();
  }

  /** Notes that its queue need not deliver it again: a report is durable, or none is owed. */
  void settle() {
    settled = true;
  }

  boolean isSettled() {
    return settled;
  }

  private Report.Builder report() {
    return Report.newBuilder().setFiringId(firingId).setAttempt(number).setStartMillis(startMillis);
  }
}
