package io.belfry.core.assignment;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.belfry.internal.v1.Assignment;
import io.belfry.internal.v1.Claim;
import io.belfry.internal.v1.Grant;
import io.belfry.v1.Node;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** The leader's decision: shards spread evenly over the publishers, with as few moves as can be. */
public final class Assigner {
  private Assigner() {}

  /**
   * The next assignment.
   *
   * @param previous the one in ZooKeeper, which is empty if that was wiped
   * @param claims each shard's latest claim in Kafka
   * @param candidates the nodes that are well: the leader, then the others by age. Not empty.
   * @param publishers how many of them own shards
   */
  public static Assignment plan(
      Assignment previous, List<Claim> claims, List<Node> candidates, int publishers) {
    var grants = new ArrayList<Grant>();
    for (int shard = 0; shard < claims.size(); shard++) {
      Grant granted =
          shard < previous.getGrantsCount()
              ? previous.getGrants(shard)
              : Grant.getDefaultInstance();
      grants.add(Grants.higher(granted, claims.get(shard)));
    }
    long epoch = grants.stream().mapToLong(Grant::getEpoch).max().orElse(0) + 1;
    List<Node> owners = candidates.subList(0, Math.min(publishers, candidates.size()));
    Multiset<String> room = shares(owners, grants);
    var moving = new ArrayList<Integer>();
    for (int shard = 0; shard < grants.size(); shard++) {
      if (!room.remove(grants.get(shard).getNode())) {
        moving.add(shard);
      }
    }
    for (int shard : moving) {
      Node owner =
          owners.stream().filter(node -> room.contains(node.getId())).findFirst().orElseThrow();
      room.remove(owner.getId());
      var grant = Grant.newBuilder().setNode(owner.getId()).setAddress(owner.getAddress());
      grants.set(shard, grant.setEpoch(epoch).build());
    }
    return Assignment.newBuilder().addAllGrants(grants).build();
  }

  /** How many shards each is to own. Those that own the most now get the odd ones. */
  private static Multiset<String> shares(List<Node> owners, List<Grant> grants) {
    Multiset<String> owned = HashMultiset.create(grants.stream().map(Grant::getNode).toList());
    List<String> mostFirst =
        owners.stream()
            .map(Node::getId)
            .sorted(Comparator.comparing(id -> -owned.count(id)))
            .toList();
    Multiset<String> shares = HashMultiset.create();
    for (int shard = 0; shard < grants.size(); shard++) {
      shares.add(mostFirst.get(shard % mostFirst.size()));
    }
    return shares;
  }
}
