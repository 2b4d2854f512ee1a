package io.belfry.testkit;

import io.belfry.client.Belfry;
import io.belfry.client.worker.Handler;
import io.belfry.client.worker.RunContext;
import io.belfry.core.recurrence.Zones;
import io.belfry.core.shard.Commit;
import io.belfry.v1.Event;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Function;

/**
 * Belfry's real core and your real handlers, on a clock that the test steps.
 *
 * <pre>{@code
 * try (var kit = TestKit.startingAt("2027-03-01T00:00:00Z")) {
 *   kit.handler("report", new ReportHandler(kit.clock()));
 *   kit.client().create(Belfry.schedule("nightly").when("@daily").handler("report").build());
 *   kit.advance(Duration.ofDays(31));
 *   assertEquals(31, kit.runs("nightly").size());
 * }
 * }</pre>
 *
 * <p>Handlers run only while the clock is being advanced, on the thread that advances it. The same
 * test gives the same times and ids on every run. Use a kit from one thread.
 */
public final class TestKit implements AutoCloseable {
  private static final int MAX_STEPS_AT_ONE_INSTANT = 1_000_000;

  private final SteppedClock clock;
  private final ZoneId defaultZone;
  private final SteppedCluster cluster;
  private final SimulatedWorker worker;
  private final InProcessApi api;
  private final Journal journal = new Journal();
  private boolean stepping;

  private TestKit(Instant start, ZoneId defaultZone) {
    this.defaultZone = defaultZone;
    clock = new SteppedClock(start);
    cluster = new SteppedCluster(clock, defaultZone.getId());
    worker = new SimulatedWorker(clock, cluster::post);
    api = new InProcessApi(cluster, defaultZone.getId());
  }

  /** Starts at an instant such as {@code 2027-03-01T00:00:00Z}. The default zone is UTC. */
  public static TestKit startingAt(String instant) {
    return startingAt(Instant.parse(instant), "UTC");
  }

  /** The zone is that of schedules that name none, and of {@link #clock}. */
  public static TestKit startingAt(Instant start, String defaultZone) {
    return new TestKit(start, Zones.parse("defaultZone", defaultZone));
  }

  /**
   * A real client, for the test, the code under test and handlers. It has no history and no watch.
   */
  public Belfry client() {
    return api.client();
  }

  /** The kit's time, for the code under test. */
  public Clock clock() {
    return clock.withZone(defaultZone);
  }

  public Instant now() {
    return clock.instant();
  }

  /** Registers or replaces a handler, for every queue. Its attempts take no time. */
  public TestKit handler(String name, Handler handler) {
    return handler(name, Duration.ZERO, handler);
  }

  /**
   * A handler whose attempts last this long. Its code runs when an attempt starts, and the outcome
   * counts when the time has passed, unless a timeout, a cancel or a replacement comes first.
   */
  public TestKit handler(String name, Duration duration, Handler handler) {
    requireNotNegative(duration);
    return handler(name, run -> duration, handler);
  }

  /** Likewise, with a duration for each attempt. */
  public TestKit handler(String name, Function<RunContext, Duration> duration, Handler handler) {
    worker.register(name, duration, handler);
    return this;
  }

  /**
   * Lets time pass, and does all that is due up to and at its end. {@link Duration#ZERO} does what
   * is due now, such as a trigger. An {@link AssertionError} in a handler comes out of this method.
   */
  public void advance(Duration time) {
    long end = endOf(time);
    stepping = true;
    try {
      int steps = 0;
      for (long wake = nextWake(); wake <= end; wake = nextWake()) {
        steps = wake > clock.millis() ? 0 : steps + 1;
        if (steps > MAX_STEPS_AT_ONE_INSTANT) {
          throw new IllegalStateException(
              "time stands still at " + now() + "; does a handler keep triggering itself?");
        }
        clock.moveTo(wake);
        step();
      }
      clock.moveTo(end);
    } finally {
      stepping = false;
    }
  }

  /** As {@link #advance}, up to an instant. */
  public void advanceTo(Instant time) {
    advance(Duration.between(now(), time));
  }

  /**
   * Lets time pass with no node running. Attempts under way go on. A node then takes over, and
   * deals with the times that were missed as each schedule's policy says.
   */
  public void downtime(Duration time) {
    long end = endOf(time);
    advance(Duration.ZERO);
    clock.moveTo(end);
    worker.reportEnds();
    cluster.failOver();
    advance(Duration.ZERO);
  }

  /** Loses the attempts that are running. The cluster notices when their lease ends, 16 s later. */
  public void crashWorker() {
    advance(Duration.ZERO);
    worker.crash();
    cluster.watchLeases();
  }

  /** What has been published to a topic, in order. */
  public List<TopicFiring> firings(String topic) {
    return journal().firings(topic);
  }

  /** A schedule's firings, oldest first, each as it stands now. */
  public List<RunSummary> runs(String schedule) {
    return journal().runs(schedule);
  }

  /** A schedule's due times that did not fire, oldest first. */
  public List<SkipSummary> skips(String schedule) {
    return journal().skips(schedule);
  }

  /** A schedule's whole history, oldest first: each attempt, skip, change and overdue alert. */
  public List<Event> events(String schedule) {
    return journal().events(schedule);
  }

  /** Closes its clients too. What has happened can still be read. */
  @Override
  public void close() {
    api.close();
  }

  static void requireNotNegative(Duration time) {
    if (time.isNegative()) {
      throw new IllegalArgumentException("time cannot go back, but was given " + time);
    }
  }

  private long endOf(Duration time) {
    requireNotNegative(time);
    if (stepping) {
      // An error, so that it fails the test and not just the attempt.
      throw new AssertionError("a handler cannot move the clock; register it with a duration");
    }
    return now().plus(time).toEpochMilli();
  }

  /** The cluster goes first, so that a stop overtakes an attempt that has not started. */
  private void step() {
    worker.reportEnds();
    if (cluster.nextWake() <= clock.millis()) {
      cluster.round(worker.heartbeat());
    } else {
      worker.startOne();
    }
  }

  private long nextWake() {
    deliverCommits();
    return Math.min(cluster.nextWake(), worker.nextWake());
  }

  private Journal journal() {
    deliverCommits();
    return journal;
  }

  private void deliverCommits() {
    for (Commit commit = cluster.takeCommit(); commit != null; commit = cluster.takeCommit()) {
      journal.add(commit, now());
      worker.receive(commit);
    }
  }
}
