package io.belfry.benchmarks.testbed;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;
import static java.util.stream.Collectors.joining;

import io.belfry.benchmarks.rig.Patience;
import io.belfry.benchmarks.rig.Rig;
import io.belfry.v1.Cluster;
import io.belfry.v1.ClusterServiceGrpc;
import io.belfry.v1.GetClusterRequest;
import io.belfry.v1.Node;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.StatusRuntimeException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** ZooKeeper servers, brokers, nodes and workers, each a process of a {@link Rig}. */
public final class Testbed {
  private final Shape shape;
  private final Network network;
  private final KafkaRelease release;
  private final Commands commands;
  private final List<Member> members;
  private final Map<Member, ManagedChannel> channels = new HashMap<>();
  private final Kafka kafka;

  /**
   * Starts nothing yet.
   *
   * @param workerMain takes the rig's folder, "kafka" or "grpc", and the addresses
   */
  public Testbed(Rig rig, Shape shape, Class<?> workerMain)
      throws IOException, InterruptedException {
    this.shape = shape;
    network = rig.own(new Network());
    var hosts = new ArrayList<Host>();
    for (Role role : Role.values()) {
      for (int number = 1; number <= shape.count(role); number++) {
        hosts.add(network.add(role, number));
      }
    }
    if (shape.tampering() != Shape.Tampering.NONE) {
      network.relayAll();
    }
    release = KafkaRelease.of(shape.kafkaVersion(), rig);
    commands = new Commands(rig, shape, network, hosts, release, workerMain);
    members = hosts.stream().map(host -> new Member(rig, host, commands)).toList();
    for (Member node : all(Role.NODE)) {
      var channel =
          Grpc.newChannelBuilder(node.host().direct(0), InsecureChannelCredentials.create())
              .maxInboundMessageSize(16 << 20)
              .build();
      rig.own(channel::shutdownNow);
      channels.put(node, channel);
    }
    String bootstrap =
        all(Role.BROKER).stream()
            .map(broker -> broker.host().direct(ServerSettings.OBSERVER_PORT))
            .collect(joining(","));
    kafka = rig.own(new Kafka(bootstrap, shape.servers()));
  }

  public void start() throws IOException, InterruptedException {
    commands.formatBrokers();
    for (Member member : members) {
      member.start();
    }
    awaitHealth();
  }

  /** Makes the servers' later starts quicker. Call it once they have done some work. */
  public void archiveClasses() throws IOException, InterruptedException {
    commands.archiveClasses();
  }

  /** For the nodes that start from now on. */
  public void setPublishers(String publishers) {
    commands.setPublishers(publishers);
  }

  public Shape shape() {
    return shape;
  }

  public Network network() {
    return network;
  }

  public Kafka kafka() {
    return kafka;
  }

  public List<Member> all() {
    return members;
  }

  public List<Member> all(Role role) {
    return members.stream().filter(member -> member.host().role() == role).toList();
  }

  /** Reaches a node past every link. */
  public ManagedChannel channel(Member node) {
    ManagedChannel channel = requireNonNull(channels.get(node));
    channel.resetConnectBackoff();
    return channel;
  }

  /** The node that owns a shard, by the word of the first node that answers. */
  public Optional<Member> owner(int shard) {
    for (Member asked : all(Role.NODE)) {
      try {
        String address = view(asked).getShards(shard).getOwnerAddress();
        return all(Role.NODE).stream()
            .filter(node -> node.host().named(0).equals(address))
            .findAny();
      } catch (StatusRuntimeException down) {
        // The next may know.
      }
    }
    return Optional.empty();
  }

  /** Waits until every broker has joined, and every node sees all nodes well. */
  public void awaitHealth() throws InterruptedException {
    Patience.await("the cluster to be well", this::ailment);
  }

  public void checkAlive() throws IOException {
    for (Member member : members) {
      member.checkAlive();
    }
  }

  @Override
  public String toString() {
    return "nodes %d, shards %d, workers %d, brokers %d (Kafka %s), ZooKeeper servers %4$d"
        .formatted(
            shape.nodes(), shape.shards(), shape.workers(), shape.servers(), release.version());
  }

  private @Nullable String ailment() throws Exception {
    checkAlive();
    for (Member node : all(Role.NODE)) {
      Cluster view;
      try {
        view = view(node);
      } catch (StatusRuntimeException e) {
        return node.name() + " does not answer: " + e.getMessage();
      }
      if (!view.getZookeeperConnected()) {
        return node.name() + " has not reached ZooKeeper";
      }
      if (view.getNodesCount() != shape.nodes()) {
        return node.name() + " sees " + view.getNodesCount() + " nodes";
      }
      for (Node seen : view.getNodesList()) {
        if (!seen.getWithdrawnReason().isEmpty()) {
          return seen.getAddress() + " is withdrawn: " + seen.getWithdrawnReason();
        }
      }
    }
    return kafka.ailment();
  }

  private Cluster view(Member node) {
    return ClusterServiceGrpc.newBlockingStub(channel(node))
        .withDeadlineAfter(2, SECONDS)
        .getCluster(GetClusterRequest.getDefaultInstance());
  }
}
