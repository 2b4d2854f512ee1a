package io.belfry.testkit;

import static io.belfry.wire.InvalidFieldException.quote;

import io.belfry.client.worker.Handler;
import io.belfry.client.worker.LocalAttempt;
import io.belfry.client.worker.RunContext;
import io.belfry.core.shard.Commit;
import io.belfry.core.shard.Firing;
import io.belfry.core.shard.Shard;
import io.belfry.internal.v1.Outcome;
import io.belfry.internal.v1.Report;
import io.belfry.internal.v1.ReportBatch;
import io.belfry.internal.v1.Stop;
import io.belfry.wire.Names;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Queue;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Serves every queue, any number of attempts at once. It calls a handler when its attempt starts,
 * and holds the outcome back until the attempt's simulated duration has passed.
 */
final class SimulatedWorker {
  private record Registration(Handler handler, Function<RunContext, Duration> duration) {}

  private record Running(Firing firing, Report outcome) {
    long end() {
      return outcome.getEndMillis();
    }
  }

  private final InstantSource clock;
  private final Consumer<ReportBatch> inbox;
  private final Map<String, Registration> handlers = new TreeMap<>();
  private final Map<String, Firing> claiming = new HashMap<>();
  private final Queue<Firing> ready = new ArrayDeque<>();
  private final NavigableSet<Running> running =
      new TreeSet<>(
          Comparator.comparingLong(Running::end)
              .thenComparing(attempt -> attempt.outcome().getFiringId()));
  private int generation = 1;

  SimulatedWorker(InstantSource clock, Consumer<ReportBatch> inbox) {
    this.clock = clock;
    this.inbox = inbox;
  }

  void register(String name, Function<RunContext, Duration> duration, Handler handler) {
    handlers.put(Names.simple("handler", name), new Registration(handler, duration));
  }

  ReportBatch heartbeat() {
    return ReportBatch.newBuilder().setWorker("worker-" + generation).build();
  }

  /** Takes what the commit holds for workers. It calls no handler. */
  void receive(Commit commit) {
    for (Firing firing : commit.firings()) {
      if (firing.schedule().hasHandler()) {
        take(firing);
      }
    }
    for (Stop start : commit.starts()) {
      Firing claimed = claiming.remove(start.getFiringId());
      if (claimed != null) {
        ready.add(claimed);
      }
    }
    commit.stops().forEach(this::stop);
  }

  /** When it next has an attempt to start or to end. */
  long nextWake() {
    if (!ready.isEmpty()) {
      return clock.millis();
    }
    return running.isEmpty() ? Shard.NEVER : running.first().end();
  }

  /** Calls the handler of one attempt, if any is ready. */
  void startOne() {
    Firing next = ready.poll();
    if (next != null) {
      start(next);
    }
  }

  /** Reports the attempts whose time is up. */
  void reportEnds() {
    while (!running.isEmpty() && running.first().end() <= clock.millis()) {
      Running ended = running.first();
      running.remove(ended);
      post(ended.firing(), ended.outcome());
    }
  }

  /** Forgets the attempts that are running, and comes back as another worker. */
  void crash() {
    running.clear();
    generation++;
  }

  private void take(Firing firing) {
    if (firing.run().getMustClaim()) {
      claiming.put(firing.run().getId(), firing);
      post(firing, startOf(firing).build());
    } else {
      ready.add(firing);
    }
  }

  private void start(Firing firing) {
    Registration registration = registrationFor(firing);
    var progress = new AtomicReference<>("");
    var attempt =
        new LocalAttempt(
            Records.headersOf(firing), firing.schedule().getPayload().toByteArray(), progress::set);
    Duration duration = registration.duration().apply(attempt.context());
    TestKit.requireNotNegative(duration);
    var failedAssertions = new ArrayDeque<AssertionError>();
    Handler watched =
        run -> {
          try {
            registration.handler().handle(run);
          } catch (AssertionError e) {
            failedAssertions.add(e);
            throw e;
          }
        };
    Report outcome = attempt.run(Map.of(attempt.context().handler(), watched), clock);

    long end = clock.millis() + duration.toMillis();
    running.add(new Running(firing, outcome.toBuilder().setEndMillis(end).build()));
    if (end > clock.millis()) {
      post(firing, startOf(firing).setMessage(progress.get()).build());
    }
    if (!failedAssertions.isEmpty()) {
      throw failedAssertions.remove();
    }
  }

  /** A real worker would decline, and the run would wait for ever: in a test, that is a slip. */
  private Registration registrationFor(Firing firing) {
    String name = firing.schedule().getHandler().getName();
    Registration registration = handlers.get(name);
    if (registration == null) {
      ready.add(firing);
      throw new IllegalStateException(
          "%s asks for the handler %s, and the kit has only %s"
              .formatted(firing.schedule().getName(), quote(name), handlers.keySet()));
    }
    return registration;
  }

  /** The handler obeys at once. */
  private void stop(Stop order) {
    for (Firing firing : List.copyOf(ready)) {
      if (covers(order, firing)) {
        ready.remove(firing);
        post(firing, abandoned(startOf(firing)));
      }
    }
    Firing claimed = claiming.get(order.getFiringId());
    if (claimed != null && covers(order, claimed)) {
      claiming.remove(order.getFiringId());
      post(claimed, abandoned(startOf(claimed)));
    }
    for (Running attempt : List.copyOf(running)) {
      if (covers(order, attempt.firing())) {
        running.remove(attempt);
        long start = attempt.outcome().getStartMillis();
        post(attempt.firing(), abandoned(startOf(attempt.firing()).setStartMillis(start)));
      }
    }
  }

  private static boolean covers(Stop order, Firing firing) {
    return firing.run().getId().equals(order.getFiringId())
        && firing.run().getAttempt() <= order.getAttempt();
  }

  private Report abandoned(Report.Builder start) {
    return start
        .setOutcome(Outcome.OUTCOME_ABANDONED)
        .setEndMillis(clock.millis())
        .setMessage("the worker was told to stop it")
        .build();
  }

  private Report.Builder startOf(Firing firing) {
    return Report.newBuilder()
        .setFiringId(firing.run().getId())
        .setAttempt(firing.run().getAttempt())
        .setStartMillis(clock.millis());
  }

  private void post(Firing firing, Report report) {
    inbox.accept(heartbeat().toBuilder().setQueueTopic(firing.topic()).addReports(report).build());
  }
}
