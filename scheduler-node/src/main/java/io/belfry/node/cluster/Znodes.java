package io.belfry.node.cluster;

import com.google.protobuf.InvalidProtocolBufferException;
import io.belfry.internal.v1.Assignment;
import io.belfry.v1.Node;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.recipes.leader.LeaderLatch;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.Watcher;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Stat;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a cluster keeps in ZooKeeper. All of it can be rebuilt. Every read leaves a watch. */
final class Znodes {
  /** An assignment, and the version of its znode, which is {@link #ABSENT} if there is none. */
  record Stored(Assignment assignment, int version) {}

  private static final Logger LOG = LoggerFactory.getLogger(Znodes.class);
  private static final int ABSENT = -1;

  private final CuratorFramework client;
  private final Watcher watcher;
  private final Set<String> unreadable = new HashSet<>();
  private final String root;
  private final String members;
  private final String leader;
  private final String assignment;

  Znodes(CuratorFramework client, String prefix, Watcher watcher) {
    this.client = client;
    this.watcher = watcher;
    root = "/" + prefix;
    members = root + "/members";
    leader = root + "/leader";
    assignment = root + "/assignment";
  }

  String root() {
    return root;
  }

  /** False if the servers' address ends with a path that nobody has made. */
  boolean hasChroot() throws Exception {
    try {
      return client.checkExists().forPath("/") != null;
    } catch (KeeperException.NoAuthException e) {
      return true;
    }
  }

  /** Gives this ACL to all our znodes, also those made with other credentials or none. */
  void protect(List<ACL> acl) throws Exception {
    protect(root, acl);
  }

  LeaderLatch newLatch(String nodeId) {
    return new LeaderLatch(client, leader, nodeId);
  }

  /** Makes the node's znode say this, and belong to the present session. */
  void register(Node node, long session) throws Exception {
    String path = members + "/" + node.getId();
    Stat stat = client.checkExists().forPath(path);
    if (stat != null && stat.getEphemeralOwner() == session) {
      client.setData().forPath(path, node.toByteArray());
      return;
    }
    client.delete().quietly().forPath(path);
    client
        .create()
        .creatingParentsIfNeeded()
        .withMode(CreateMode.EPHEMERAL)
        .forPath(path, node.toByteArray());
  }

  /** Oldest first. */
  List<Node> members() throws Exception {
    var byAge = new TreeMap<Long, Node>();
    for (String id : children(members)) {
      try {
        var stat = new Stat();
        byte[] data =
            client.getData().storingStatIn(stat).usingWatcher(watcher).forPath(members + "/" + id);
        byAge.put(stat.getCzxid(), Node.parseFrom(data));
      } catch (KeeperException.NoNodeException e) {
        // It has just left, and the watch on its parent will say so.
      } catch (InvalidProtocolBufferException e) {
        if (unreadable.add(id)) {
          LOG.warn("passing over the znode {}/{}, which does not describe a node", members, id);
        }
      }
    }
    return new ArrayList<>(byAge.values());
  }

  /** Empty if there is none. */
  String leaderId() throws Exception {
    return children(leader).isEmpty() ? "" : newLatch("").getLeader().getId();
  }

  Stored assignment() throws Exception {
    if (client.checkExists().usingWatcher(watcher).forPath(assignment) == null) {
      return new Stored(Assignment.getDefaultInstance(), ABSENT);
    }
    var stat = new Stat();
    byte[] data = client.getData().storingStatIn(stat).forPath(assignment);
    try {
      return new Stored(Assignment.parseFrom(data), stat.getVersion());
    } catch (InvalidProtocolBufferException e) {
      return new Stored(Assignment.getDefaultInstance(), stat.getVersion());
    }
  }

  /** Fails unless the writer still leads and has seen the latest, however long it was paused. */
  void replace(Stored old, Assignment next, String leaderPath) throws Exception {
    var op = client.transactionOp();
    byte[] data = next.toByteArray();
    client
        .transaction()
        .forOperations(
            op.check().forPath(leaderPath),
            old.version() == ABSENT
                ? op.create().forPath(assignment, data)
                : op.setData().withVersion(old.version()).forPath(assignment, data));
  }

  private void protect(String path, List<ACL> acl) throws Exception {
    try {
      client.setACL().withACL(acl).forPath(path);
      for (String child : client.getChildren().forPath(path)) {
        protect(path + "/" + child, acl);
      }
    } catch (KeeperException.NoNodeException e) {
      // It has just gone.
    }
  }

  private List<String> children(String path) throws Exception {
    return client.checkExists().usingWatcher(watcher).forPath(path) == null
        ? List.of()
        : client.getChildren().usingWatcher(watcher).forPath(path);
  }
}
