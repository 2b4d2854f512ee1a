package io.belfry.node.api;

import io.belfry.api.Caller;
import io.belfry.api.Replies;
import io.belfry.node.cluster.Coordinator;
import io.belfry.node.log.KafkaSettings;
import io.belfry.node.runtime.ShardView;
import io.belfry.node.runtime.Shards;
import io.belfry.node.security.Guard;
import io.belfry.v1.Cluster;
import io.belfry.v1.ClusterServiceGrpc;
import io.belfry.v1.GetClusterRequest;
import io.belfry.v1.GetSessionRequest;
import io.belfry.v1.Session;
import io.belfry.v1.ShardStatus;
import io.grpc.stub.StreamObserver;

/** Answers from what this node knows, so it works when nothing else does. */
public final class ClusterApi extends ClusterServiceGrpc.ClusterServiceImplBase {
  private final KafkaSettings kafka;
  private final String defaultZone;
  private final Coordinator coordinator;
  private final Shards shards;
  private final Guard guard;

  public ClusterApi(
      KafkaSettings kafka,
      String defaultZone,
      Coordinator coordinator,
      Shards shards,
      Guard guard) {
    this.kafka = kafka;
    this.defaultZone = defaultZone;
    this.coordinator = coordinator;
    this.shards = shards;
    this.guard = guard;
  }

  @Override
  public void getCluster(GetClusterRequest request, StreamObserver<Cluster> reply) {
    Replies.now(reply, this::describe);
  }

  @Override
  public void getSession(GetSessionRequest request, StreamObserver<Session> reply) {
    Replies.now(reply, guard::session);
  }

  private Cluster describe() {
    var cluster =
        Cluster.newBuilder().setPrefix(kafka.topics().prefix()).setDefaultZone(defaultZone);
    Guard.caller().ifPresent(cluster::setCaller);
    if (!Caller.current().scope().isEverything()) {
      return cluster.build();
    }
    cluster
        .setKafka(kafka.bootstrap())
        .setZookeeperConnected(coordinator.isConnected())
        .addAllNodes(coordinator.members());
    for (int shard = 0; shard < shards.count(); shard++) {
      ShardView view = shards.view(shard);
      cluster.addShards(
          ShardStatus.newBuilder()
              .setShard(shard)
              .setOwner(view.claim().getNode())
              .setOwnerAddress(view.claim().getAddress())
              .setEpoch(view.claim().getEpoch())
              .setSchedules(view.schedules())
              .setOpenRuns(view.openRuns()));
    }
    return cluster.build();
  }
}
