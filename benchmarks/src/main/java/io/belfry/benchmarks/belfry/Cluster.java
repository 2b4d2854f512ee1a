package io.belfry.benchmarks.belfry;

import com.google.rpc.Code;
import io.belfry.benchmarks.rig.BenchmarkFailure;
import io.belfry.benchmarks.rig.Child;
import io.belfry.benchmarks.rig.Patience;
import io.belfry.benchmarks.rig.Rig;
import io.belfry.benchmarks.scenario.Calls;
import io.belfry.client.Belfry;
import io.belfry.v1.Schedule;
import io.belfry.v1.ScheduleResult;
import io.belfry.v1.ShardStatus;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A broker and some nodes, which the launcher starts as it would for a user. */
public final class Cluster {
  /**
   * How to make one.
   *
   * @param heap each node's JVM flags
   * @param allPublish whether the shards are spread over the nodes, or all the leader's
   */
  public record Setup(boolean fsync, int shards, List<String> heap, int nodes, boolean allPublish) {
    /** One node with 4 GiB. */
    public Setup(boolean fsync, int shards) {
      this(fsync, shards, Rig.heap("4g"));
    }

    /** One node. */
    public Setup(boolean fsync, int shards, List<String> heap) {
      this(fsync, shards, heap, 1, false);
    }
  }

  public final Rig rig;
  public final Broker broker;

  /** The address of the first node, which the client speaks to. */
  public final String server;

  public final String httpServer;
  public final Belfry client;
  private final Setup setup;
  private final int port;
  private final List<Child> nodes = new ArrayList<>();

  public Cluster(Rig rig, Setup setup) throws IOException, InterruptedException {
    this.rig = rig;
    this.setup = setup;
    broker = new Broker(rig, setup.fsync());
    port = Launcher.freePorts(2);
    server = Rig.HOST + ":" + port;
    httpServer = Rig.HOST + ":" + (port + 1);
    client = connect(rig, server);
    startNodes();
  }

  /** A client that outwaits a slow batch. */
  public static Belfry connect(Rig rig, String server) {
    return rig.own(Belfry.connect(server, Duration.ofMinutes(2)));
  }

  /** Returns once every node that should publish has shards. */
  public void startNodes() throws IOException, InterruptedException {
    nodes.add(startNode("node", port));
    for (int number = 2; number <= setup.nodes(); number++) {
      nodes.add(startNode("node-" + number, Launcher.freePorts(2)));
    }
    int publishers = setup.allPublish() ? Math.min(setup.nodes(), setup.shards()) : 1;
    Patience.await(
        "the shards' owners",
        () -> {
          var owners =
              client.cluster().getShardsList().stream()
                  .map(ShardStatus::getOwner)
                  .collect(Collectors.toSet());
          return owners.size() == publishers && !owners.contains("") ? null : owners.toString();
        });
  }

  public void stopNodes() throws IOException, InterruptedException {
    for (Child node : nodes) {
      node.terminate();
    }
    nodes.clear();
  }

  /** A worker on Kafka for a namespace's default queue. */
  public Calls.Of startWorker(String namespace) throws IOException, InterruptedException {
    return WorkerProcess.start(rig, WorkerProcess.Via.KAFKA, broker.kafka, namespace);
  }

  public int shards() {
    return setup.shards();
  }

  /** With a partition for each shard. */
  public void createTopic(String name) throws ExecutionException, InterruptedException {
    broker.createTopic(name, setup.shards());
  }

  public void create(int count, IntFunction<Schedule> schedule) {
    create(count, schedule, created -> {});
  }

  void create(int count, IntFunction<Schedule> schedule, Consumer<Schedule> created) {
    client.createAll(
        () -> IntStream.range(0, count).mapToObj(schedule).iterator(),
        result -> created.accept(checked(result)));
  }

  /** How many schedules a cluster holds. It may lag a moment behind their creation. */
  public static long schedules(Belfry client) {
    return client.cluster().getShardsList().stream().mapToLong(ShardStatus::getSchedules).sum();
  }

  public void checkAlive() throws IOException {
    broker.process.checkAlive();
    for (Child node : nodes) {
      node.checkAlive();
    }
  }

  static Schedule checked(ScheduleResult result) {
    if (result.getStatus().getCode() != Code.OK_VALUE) {
      throw new BenchmarkFailure(
          "cannot create %s: %s"
              .formatted(result.getSchedule().getName(), result.getStatus().getMessage()));
    }
    return result.getSchedule();
  }

  private Child startNode(String name, int port) throws IOException, InterruptedException {
    var flags = new ArrayList<>(setup.heap());
    flags.addAll(rig.extraFlags("node"));
    var command =
        Launcher.command(
            flags,
            "node",
            "--kafka=" + broker.kafka,
            "--zookeeper=" + broker.zookeeper,
            "--data=" + rig.folder().resolve(name),
            "--port=" + port,
            "--shards=" + setup.shards(),
            "--publishers=" + (setup.allPublish() ? "all" : "1"));
    return rig.startJvm(name, "node", command).awaitReady();
  }
}
