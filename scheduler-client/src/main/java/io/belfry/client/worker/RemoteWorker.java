package io.belfry.client.worker;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.belfry.client.worker.Attempt.State;
import io.belfry.v1.Task;
import io.belfry.v1.TaskReport;
import io.belfry.v1.TaskState;
import io.belfry.v1.TaskStop;
import io.belfry.v1.WorkRequest;
import io.belfry.v1.WorkResponse;
import io.belfry.wire.InvalidFieldException;
import io.belfry.wire.WorkerProtocol;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A node's side of one stream of the worker service; see {@link Relay}. A shard hears of an attempt
 * only once the worker has answered for it, so whatever is held under the worker's lease, the
 * worker knows of and will report through one node or another.
 */
public final class RemoteWorker implements AutoCloseable {
  /** Tasks that the worker keeps, ended or not, before it gets no more. */
  private static final int MAX_KEPT = 8192;

  private static final int MAX_RESPONSE_BYTES = 1 << 20;
  private static final int MAX_UNANSWERED_BYTES = 4 << 20;
  private static final long MAX_CLOCK = 1L << 53;
  private static final long RENEW_EVERY = MILLISECONDS.toNanos(500);
  private static final long SETTLE_EVERY = MILLISECONDS.toNanos(20);

  private record Delivery(Place place, Firing firing) {}

  private final String name;
  private final int concurrency;
  private final int shards;
  private final Relay.Seal seal;
  private final Dispatcher dispatcher;
  private final Runnable wake;
  private final Dispatcher.Crew crew = new Seats();

  // All below is under the dispatcher's lock.
  private final Map<String, Place> places = new HashMap<>();
  private final ArrayDeque<Place> granted = new ArrayDeque<>();
  private final List<TaskStop> stops = new ArrayList<>();
  private final List<Place> unsettled = new ArrayList<>();
  private final List<String> disowned = new ArrayList<>();
  private int busy;
  private int unansweredBytes;
  private boolean greeted;
  private boolean draining;
  private boolean closed;
  private long clockMillis;
  private long clockReadAt;
  private long leaseEnd = System.nanoTime();
  private long renewAt = leaseEnd;
  private long settleAt = leaseEnd;

  RemoteWorker(
      String name,
      int concurrency,
      int shards,
      Relay.Seal seal,
      Dispatcher dispatcher,
      Runnable wake) {
    this.seal = seal;
    this.name = name;
    this.concurrency = concurrency;
    this.shards = shards;
    this.dispatcher = dispatcher;
    this.wake = wake;
    dispatcher.join(crew);
  }

  /** Takes each request, from the first. Throws {@link InvalidFieldException} for a bad one. */
  public void accept(WorkRequest request) {
    if (request.getClockMillis() < 0 || request.getClockMillis() > MAX_CLOCK) {
      throw new InvalidFieldException("clock_millis", "must be from 0 to 2^53");
    }
    long millis = System.currentTimeMillis();
    synchronized (dispatcher) {
      if (closed) {
        return;
      }
      clockMillis = request.getClockMillis();
      clockReadAt = System.nanoTime();
      request.getReportsList().forEach(report -> take(report, millis));
      greeted = true;
      if (request.getDraining() && !draining) {
        draining = true;
        declineUnsent(Dispatcher.DRAINING);
      }
    }
  }

  /** What there is to send, or null. Call it when woken, after a request, and every 100 ms. */
  public @Nullable WorkResponse poll() {
    var response = WorkResponse.newBuilder();
    var deliveries = new ArrayList<Delivery>();
    boolean renewed;
    synchronized (dispatcher) {
      if (closed || !greeted) {
        return null;
      }
      long now = System.nanoTime();
      renewed = renewLease(now, response);
      fill(now, response, deliveries);
      response.addAllStops(stops);
      stops.clear();
      response.addAllSettled(disowned);
      disowned.clear();
      settle(now, response);
    }
    deliveries.forEach(delivery -> deliver(delivery, response));
    WorkResponse built = response.build();
    return renewed || built.getSerializedSize() > 0 ? built : null;
  }

  /** Whether it was sent a task that it has not answered for, which another would then repeat. */
  public boolean owesAnswers() {
    synchronized (dispatcher) {
      return !closed && places.values().stream().anyMatch(p -> p.attempt.state == State.OFFERED);
    }
  }

  /** Stops its heartbeats. What it is running stays its own until the lease ends. */
  @Override
  public void close() {
    synchronized (dispatcher) {
      if (!closed) {
        closed = true;
        dispatcher.leave(crew);
        declineUnsent("the worker lost its node");
        active().forEach(place -> dispatcher.release(place.attempt));
        places.clear();
      }
    }
  }

  private List<Place> active() {
    return places.values().stream().filter(place -> place.seated).toList();
  }

  private void declineUnsent(String reason) {
    for (Place place : active()) {
      if (!place.sent) {
        place.end(System.currentTimeMillis(), Ending.declined(reason));
      }
    }
  }

  private void take(TaskReport report, long millis) {
    TaskState state = report.getState();
    if (state == TaskState.TASK_STATE_UNSPECIFIED || state == TaskState.UNRECOGNIZED) {
      throw new InvalidFieldException("reports.state", "is required, and must be a TaskState");
    }
    Place place = places.get(report.getToken());
    if (place == null) {
      resume(report, millis);
    } else if (place.seated && place.sent != (state == TaskState.TASK_STATE_RESERVED)) {
      place.take(report, millis);
    }
  }

  /** Takes a report on a task of an earlier stream. */
  private void resume(TaskReport report, long millis) {
    Attempt attempt = Token.parse(report.getToken(), shards, seal);
    boolean running = report.getState() == TaskState.TASK_STATE_RUNNING;
    if (attempt == null) {
      disown(report.getToken(), running);
      return;
    }
    if (attempt.worker.equals(name) || (running && greeted)) {
      return; // It came after the task was settled.
    }
    if (places.size() >= 4 * MAX_KEPT) {
      throw new InvalidFieldException(
          "reports", "these are more tasks than a worker is ever given");
    }
    var place = new Place(report.getToken(), attempt);
    place.sent = true;
    place.resumed = true;
    if (report.getState() == TaskState.TASK_STATE_RESERVED) {
      place.end(millis, Ending.declined("the worker lost its node"));
      return;
    }
    if (running) {
      dispatcher.resume(attempt);
    }
    place.take(report, millis);
  }

  /**
   * No shard hears of a task whose seal is not good. The worker may be honest, with a task from
   * before the cluster's secret was replaced, so it is helped to forget it.
   */
  private void disown(String token, boolean running) {
    if (disowned.size() + stops.size() >= MAX_KEPT) {
      throw new InvalidFieldException("reports", "these are not tasks of this queue");
    }
    if (running) {
      stops.add(TaskStop.newBuilder().setToken(token).setReason("no node gave it out").build());
    } else {
      disowned.add(token);
    }
  }

  /** Tells the worker, by its own clock, when the first of its attempts would lose its lease. */
  private boolean renewLease(long now, WorkResponse.Builder response) {
    boolean due = now - renewAt >= 0;
    if (!due && now - leaseEnd < 0) {
      return false;
    }
    long left = WorkerProtocol.GIVE_UP.toNanos();
    for (Place place : active()) {
      boolean unconfirmed = place.resumed && !place.attempt.isSettled();
      left = Math.min(left, unconfirmed ? 0 : place.attempt.leaseEndNanos - now);
    }
    if (left > 0) {
      leaseEnd = now + left;
      // The worker read its clock before we read ours, so any error shortens the lease.
      response.setLeaseUntilMillis(clockMillis + NANOSECONDS.toMillis(leaseEnd - clockReadAt));
    }
    if (due) {
      renewAt = now + RENEW_EVERY;
    }
    return due;
  }

  private void fill(long now, WorkResponse.Builder response, List<Delivery> deliveries) {
    long millis = System.currentTimeMillis();
    int bytes = 0;
    while (bytes < MAX_RESPONSE_BYTES && now - leaseEnd < 0) {
      Place place = granted.isEmpty() ? takeNext(millis) : granted.remove();
      if (place == null) {
        return;
      } else if (place.attempt.awaitsClaim()) {
        response.addReserved(place.token);
      } else if (place.seated) {
        place.sent = true;
        deliveries.add(new Delivery(place, place.attempt.firing()));
        bytes += place.attempt.size + 1024;
      }
    }
    if (bytes >= MAX_RESPONSE_BYTES) {
      wake.run();
    }
  }

  private @Nullable Place takeNext(long millis) {
    while (crew.freeSeats() > 0
        && places.size() < MAX_KEPT
        && unansweredBytes < MAX_UNANSWERED_BYTES) {
      Attempt attempt = dispatcher.take(name, millis);
      if (attempt == null) {
        break;
      }
      String token = Token.of(attempt, seal);
      while (places.containsKey(token)) {
        // A second record of one attempt, in one millisecond.
        attempt.startMillis++;
        token = Token.of(attempt, seal);
      }
      return new Place(token, attempt);
    }
    return null;
  }

  private void deliver(Delivery delivery, WorkResponse.Builder response) {
    Place place = delivery.place();
    try {
      response.addTasks(TaskFiring.toTask(place.token, delivery.firing()));
    } catch (IllegalArgumentException e) {
      synchronized (dispatcher) {
        if (place.seated && !closed) {
          place.end(System.currentTimeMillis(), Ending.failed("its record is malformed: " + e));
        }
      }
    }
  }

  private void settle(long now, WorkResponse.Builder response) {
    if (now - settleAt >= 0) {
      settleAt = now + SETTLE_EVERY;
      unsettled.removeIf(
          place -> {
            boolean settled = place.attempt.isEndDurable() && response.getSettledCount() < MAX_KEPT;
            if (settled) {
              places.remove(place.token);
              response.addSettled(place.token);
            }
            return settled;
          });
    }
  }

  private final class Seats implements Dispatcher.Crew {
    @Override
    public int concurrency() {
      return concurrency;
    }

    @Override
    public int freeSeats() {
      return draining ? 0 : Math.max(0, concurrency - busy);
    }

    @Override
    public void wake() {
      if (freeSeats() > 0) {
        wake.run();
      }
    }
  }

  /** A token that the worker keeps. */
  private final class Place implements Attempt.Seat {
    final String token;
    final Attempt attempt;
    boolean seated = true;
    boolean sent;
    boolean resumed;

    /** Whether we keep the payload, should the attempt have to go to another worker. */
    private boolean loaded = true;

    Place(String token, Attempt attempt) {
      this.token = token;
      this.attempt = attempt;
      attempt.seat = this;
      places.put(token, this);
      busy++;
      unansweredBytes += attempt.size;
    }

    @Override
    public void claimAnswered() {
      if (attempt.state == State.RUNNING) {
        granted.add(this);
      } else {
        vacate();
      }
      wake.run();
    }

    @Override
    public void interrupt(String reason) {
      if (sent) {
        stops.add(TaskStop.newBuilder().setToken(token).setReason(reason).build());
      } else {
        end(System.currentTimeMillis(), Ending.declined(reason));
      }
      wake.run();
    }

    void take(TaskReport report, long millis) {
      Ending ending = Ending.of(report);
      if (ending != null) {
        end(millis, ending);
        return;
      }
      if (attempt.state == State.OFFERED) {
        dispatcher.accept(attempt);
      }
      if (sent) {
        if (loaded) {
          unload();
          attempt.replaceFiring(new TaskFiring(Task.getDefaultInstance(), attempt.shard));
        }
        attempt.firing().progress(WorkerProtocol.capped(report.getMessage()));
      }
    }

    void end(long millis, Ending ending) {
      dispatcher.end(attempt, millis, ending);
      vacate();
    }

    private void vacate() {
      unload();
      seated = false;
      busy--;
      unsettled.add(this);
    }

    private void unload() {
      unansweredBytes -= loaded ? attempt.size : 0;
      loaded = false;
    }
  }
}
