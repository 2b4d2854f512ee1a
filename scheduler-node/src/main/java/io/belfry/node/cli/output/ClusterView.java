package io.belfry.node.cli.output;

import com.google.common.collect.ImmutableMap;
import io.belfry.v1.Cluster;
import io.belfry.v1.Identity;
import io.belfry.v1.Node;
import io.belfry.v1.ShardStatus;

/** A cluster's settings, nodes and shards. */
public final class ClusterView {
  private ClusterView() {}

  public static void print(Terminal terminal, Cluster cluster) {
    boolean whole = cluster.getShardsCount() > 0;
    var settings = new Table(terminal).field("Prefix", cluster.getPrefix());
    if (whole) {
      settings
          .field("Kafka", cluster.getKafka())
          .field(
              "ZooKeeper",
              cluster.getZookeeperConnected()
                  ? "connected"
                  : "away: firing goes on, but failover cannot");
    }
    settings.field("Default zone", cluster.getDefaultZone());
    if (cluster.hasCaller()) {
      addCaller(settings, cluster.getCaller());
    }
    settings.print();
    if (!whole) {
      terminal.note("Only a viewer of every namespace sees the nodes and shards.");
      return;
    }
    terminal.line("");
    var nodes =
        new Table(terminal).row("NODE", "ADDRESS", "ROLE", "SHARDS", "VERSION", "TZDB", "STATE");
    for (Node node : cluster.getNodesList()) {
      long shards =
          cluster.getShardsList().stream()
              .filter(shard -> shard.getOwner().equals(node.getId()))
              .count();
      nodes.row(
          node.getId(),
          node.getAddress(),
          node.getLeader() ? "leader" : shards > 0 ? "publisher" : "standby",
          String.valueOf(shards),
          node.getVersion(),
          node.getTzdbVersion(),
          node.getWithdrawnReason().isEmpty() ? "well" : "withdrawn: " + node.getWithdrawnReason());
    }
    nodes.print();

    terminal.line("");
    var shards = new Table(terminal).row("SHARD", "OWNER", "EPOCH", "SCHEDULES", "OPEN RUNS");
    for (ShardStatus shard : cluster.getShardsList()) {
      shards.row(
          String.valueOf(shard.getShard()),
          shard.getOwner().isEmpty() ? "none" : shard.getOwnerAddress(),
          String.valueOf(shard.getEpoch()),
          String.valueOf(shard.getSchedules()),
          String.valueOf(shard.getOpenRuns()));
    }
    shards.print();
  }

  private static void addCaller(Table table, Identity caller) {
    table.field("You", caller.getName());
    ImmutableMap.of(
            "Viewer of",
            caller.getViewerList(),
            "Editor of",
            caller.getEditorList(),
            "Worker of",
            caller.getWorkerList(),
            "Admin of",
            caller.getAdminList())
        .forEach(
            (role, namespaces) -> {
              if (!namespaces.isEmpty()) {
                table.field(role, String.join(", ", namespaces));
              }
            });
  }
}
