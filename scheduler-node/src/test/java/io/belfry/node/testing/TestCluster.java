package io.belfry.node.testing;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.client.Belfry;
import io.belfry.client.BelfryException;
import io.belfry.v1.Cluster;
import io.belfry.v1.Node;
import io.belfry.v1.ShardStatus;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.KafkaFuture;

/** Real {@code belfry node} processes under a prefix of their own. */
public final class TestCluster implements AutoCloseable {
  public static final int SHARDS = 4;

  private static final HttpClient HTTP =
      HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();

  /** One node's process, and its gRPC port. */
  public record Member(ChildProcess process, int port) {
    public String address() {
      return FreePorts.HOST + ":" + port;
    }

    /** A new client of this node alone. */
    public Belfry connect() {
      return Belfry.connect(address(), Eventually.PATIENCE);
    }

    /** Gets a path from the node's HTTP port. */
    public HttpResponse<String> http(String path) throws IOException, InterruptedException {
      var uri = URI.create("http://" + FreePorts.HOST + ":" + (port + 1) + path);
      var request = HttpRequest.newBuilder(uri).timeout(Eventually.PATIENCE).build();
      return HTTP.send(request, HttpResponse.BodyHandlers.ofString());
    }

    /** The cluster as this node sees it. */
    public Cluster view() {
      try (var client = Belfry.connect(address(), Duration.ofSeconds(10))) {
        return client.cluster();
      }
    }
  }

  private final Processes processes = new Processes();
  private final String prefix = SharedServers.newPrefix();
  private final List<Member> members = new ArrayList<>();
  private final String kafka;
  private final Admin admin;

  /** On the shared broker. */
  public TestCluster() {
    this(SharedServers.kafka());
  }

  public TestCluster(String kafka) {
    this.kafka = kafka;
    this.admin = Admin.create(Map.of("bootstrap.servers", kafka));
  }

  public String prefix() {
    return prefix;
  }

  public String kafka() {
    return kafka;
  }

  public Admin admin() {
    return admin;
  }

  /** For other processes that should end with the cluster. */
  public Processes processes() {
    return processes;
  }

  /** Starts a node without waiting for it. */
  public Member launch(String zookeeper, Object... flags) {
    int port = FreePorts.block(2);
    var arguments = new ArrayList<Object>(List.of("node", "--kafka", kafka, "--prefix", prefix));
    arguments.addAll(List.of("--zookeeper", zookeeper, "--data", "data", "--port", port));
    arguments.addAll(List.of("--shards", SHARDS));
    arguments.addAll(List.of(flags));
    var member = new Member(processes.belfry(arguments.toArray()), port);
    members.add(member);
    return member;
  }

  /** Starts nodes side by side, and waits until they are ready. */
  public List<Member> start(int count, String zookeeper, Object... flags) {
    var started = Stream.generate(() -> launch(zookeeper, flags)).limit(count).toList();
    started.forEach(member -> member.process().awaitReady());
    return started;
  }

  /** Starts one node on the shared ZooKeeper, and waits until it is ready. */
  public Member startOne() {
    return start(1, SharedServers.zookeeper()).get(0);
  }

  /** A new client of every node started so far, dead ones too. */
  public Belfry connect() {
    String servers = members.stream().map(Member::address).collect(joining(","));
    return Belfry.connect(servers, Eventually.PATIENCE);
  }

  /**
   * Waits until these nodes agree that they are the members, that one of them leads, and that it
   * and others own all shards, {@code publishers} nodes in all. Returns the leader.
   */
  public static Member awaitSettled(List<Member> nodes, int publishers) {
    List<String> addresses = nodes.stream().map(Member::address).toList();
    var leaders = new ArrayList<String>();
    Eventually.await("a settled cluster")
        .ignoreExceptionsInstanceOf(BelfryException.class)
        .untilAsserted(
            () -> {
              leaders.clear();
              for (Member node : nodes) {
                Cluster view = node.view();
                assertThat(view.getZookeeperConnected()).as("%s is connected", node).isTrue();
                assertThat(view.getNodesList().stream().map(Node::getAddress))
                    .containsExactlyInAnyOrderElementsOf(addresses);
                var leading = view.getNodesList().stream().filter(Node::getLeader).toList();
                assertThat(leading).as("leaders").hasSize(1);
                leaders.add(leading.get(0).getAddress());
                assertThat(
                        view.getShardsList().stream().map(ShardStatus::getOwnerAddress).distinct())
                    .as("owners")
                    .hasSize(publishers)
                    .contains(leaders.get(0))
                    .isSubsetOf(addresses);
              }
              assertThat(leaders).containsOnly(leaders.get(0));
            });
    return nodes.get(addresses.indexOf(leaders.get(0)));
  }

  /** Creates a target topic whose records the brokers stamp, and returns its full name. */
  public String createTopic(String name) {
    int brokers = join(admin.describeCluster().nodes()).size();
    var topic =
        new NewTopic(prefix + "-" + name, 3, (short) brokers)
            .configs(Map.of("message.timestamp.type", "LogAppendTime"));
    join(admin.createTopics(List.of(topic)).all());
    return topic.name();
  }

  @Override
  public void close() {
    processes.close();
    admin.close(Duration.ZERO);
  }

  private static <T> T join(KafkaFuture<T> future) {
    return future.toCompletionStage().toCompletableFuture().join();
  }
}
