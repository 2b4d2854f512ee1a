package io.belfry.benchmarks.workload;

import io.belfry.benchmarks.evidence.Plan;
import io.belfry.benchmarks.evidence.Request.Action;
import io.belfry.benchmarks.evidence.Request.Outcome;
import io.belfry.benchmarks.evidence.Times;
import io.belfry.benchmarks.rig.BenchmarkFailure;
import io.belfry.benchmarks.rig.Patience;
import io.belfry.benchmarks.rig.Rig;
import io.belfry.benchmarks.testbed.Kafka;
import io.belfry.benchmarks.testbed.Testbed;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Steady schedules, clients that keep changing others, and the recorder of what comes of it. */
public final class Workload implements AutoCloseable {
  public static final String TOPIC = "firings";

  /** The target that the nemesis deletes. */
  public static final String DOOMED_TOPIC = "doomed";

  /** Starts the names of the schedules that fire to {@link #TOPIC} and never change. */
  public static final String PROBE = "default/probe-";

  private static final int THREADS = 48;

  /**
   * How much of each.
   *
   * @param mixed further unchanging schedules, which fire each second to every kind of target
   * @param pace a client's rest between two changes
   * @param oneShots whether clients also create those, each of which stays for a week
   */
  public record Mix(
      int probes, Duration probePeriod, int mixed, int clients, Duration pace, boolean oneShots) {}

  private interface Task {
    void run() throws InterruptedException;
  }

  private final Testbed testbed;
  private final Api api;
  private final Recorder recorder;
  private final List<String> probes = new ArrayList<>();
  private final List<Future<?>> clients = new ArrayList<>();
  private final ExecutorService threads = Executors.newFixedThreadPool(THREADS);
  private volatile boolean changing = true;

  public Workload(Rig rig, Testbed testbed) throws IOException, InterruptedException {
    this.testbed = testbed;
    api = new Api(rig, testbed);
    recorder = rig.own(new Recorder(rig, testbed.kafka()));
  }

  public void start(Mix mix, long seed) throws InterruptedException {
    recorder.createTarget(TOPIC);
    recorder.createTarget(DOOMED_TOPIC);
    var steady = new HashMap<String, Plan>();
    long period = mix.probePeriod().toMillis();
    for (int i = 0; i < mix.probes(); i++) {
      probes.add(PROBE + i);
      // Probes that are quicker than the marks share one.
      var times = Times.every(period, Plans.start(period < 1000 ? 0 : i));
      steady.put(PROBE + i, new Plan(Plan.Style.TOPIC, TOPIC, times));
    }
    for (int i = 0; i < mix.mixed(); i++) {
      steady.put(
          "default/mixed-" + i, Plans.of(i, Times.every(1000, Plans.start(i / Plans.VARIETY))));
    }
    forEach(steady, this::create);
    if (mix.mixed() > 0) {
      recorder.follow(Kafka.QUEUE);
    }
    for (int i = 0; i < mix.clients(); i++) {
      var client = new Client(api, i, seed, mix.oneShots());
      clients.add(
          submit(
              () -> {
                while (changing) {
                  client.step();
                  Thread.sleep(mix.pace().toMillis());
                }
              }));
    }
  }

  public Recorder recorder() {
    return recorder;
  }

  /** How many changes were sent, each with a request id. */
  public long changes() {
    return api.changes();
  }

  /** Waits until every probe has fired a time that is not before this call. */
  public void awaitCaughtUp() throws InterruptedException {
    long now = System.currentTimeMillis();
    Patience.await(
        "firing to catch up",
        () -> {
          checkAlive();
          long behind = probes.stream().filter(name -> recorder.latestDue(name) < now).count();
          return behind == 0 ? null : behind + " of " + probes.size() + " probes are behind";
        });
  }

  /** Fails if a process, a consumer or a client has ended by itself. */
  public void checkAlive() throws IOException, InterruptedException {
    testbed.checkAlive();
    recorder.checkAlive();
    join(clients.stream().filter(Future::isDone).toList());
  }

  /** Stops the clients and reads every schedule. Resumes the paused, to release what they hold. */
  public void finish() throws InterruptedException {
    changing = false;
    join(clients);
    forEach(
        Map.copyOf(api.plans()),
        (name, plan) -> {
          if (api.read(name).paused()) {
            api.change(name, Action.RESUME, plan, /* patient= */ true);
          }
        });
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }

  private void create(String name, Plan plan) throws InterruptedException {
    if (api.change(name, Action.CREATE, plan, /* patient= */ true) != Outcome.ACKNOWLEDGED) {
      throw new BenchmarkFailure("cannot create " + name + "; the journal says why");
    }
  }

  private interface Visit {
    void to(String name, Plan plan) throws InterruptedException;
  }

  private void forEach(Map<String, Plan> plans, Visit visit) throws InterruptedException {
    var visits = new ArrayList<Future<?>>();
    plans.forEach((name, plan) -> visits.add(submit(() -> visit.to(name, plan))));
    join(visits);
  }

  private Future<?> submit(Task task) {
    return threads.submit(
        () -> {
          task.run();
          return true;
        });
  }

  private static void join(List<Future<?>> tasks) throws InterruptedException {
    try {
      for (Future<?> task : tasks) {
        task.get(Patience.LIMIT.toSeconds(), TimeUnit.SECONDS);
      }
    } catch (ExecutionException e) {
      throw new BenchmarkFailure("a client failed: " + e.getCause());
    } catch (TimeoutException e) {
      throw new BenchmarkFailure("no node answered a client in " + Patience.LIMIT);
    }
  }
}
