package io.belfry.client.worker;

import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.Configurable;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** How busy a worker tells its group that it is, lightest first. */
enum Load {
  /** It could start a run at once. */
  FREE('f'),
  /** It has no thread to spare just now. */
  BUSY('b'),
  /** It has had none for a while, and yields its partitions to a free worker. */
  FULL('F'),
  /** It gets nothing done, and yields its partitions to any worker that does. */
  STUCK('S');

  private final byte code;

  Load(char code) {
    this.code = (byte) code;
  }

  boolean yieldsTo(Load other) {
    return (this == FULL && other == FREE) || (this == STUCK && other != STUCK);
  }

  ByteBuffer encode() {
    return ByteBuffer.wrap(new byte[] {code});
  }

  /** A code from a later version counts as {@link #BUSY}. */
  static Load decode(ByteBuffer data) {
    for (Load load : values()) {
      if (load.encode().equals(data)) {
        return load;
      }
    }
    return BUSY;
  }

  /**
   * Kafka's cooperative sticky assignment, among the workers that need not yield. A full worker
   * thus keeps its partitions when nobody could do better. Public only for Kafka to create it.
   */
  public static final class Assignor implements ConsumerPartitionAssignor, Configurable {
    static final String BALANCER_CONFIG = "belfry.balancer";

    private final CooperativeStickyAssignor sticky = new CooperativeStickyAssignor();
    private @Nullable Balancer balancer;

    @Override
    public void configure(Map<String, ?> config) {
      balancer = (Balancer) config.get(BALANCER_CONFIG);
    }

    @Override
    public String name() {
      return "belfry";
    }

    @Override
    public List<RebalanceProtocol> supportedProtocols() {
      return List.of(RebalanceProtocol.COOPERATIVE);
    }

    @Override
    public ByteBuffer subscriptionUserData(Set<String> topics) {
      return Objects.requireNonNull(balancer).advertise(System.nanoTime()).encode();
    }

    @Override
    public GroupAssignment assign(Cluster cluster, GroupSubscription group) {
      var members = group.groupSubscription();
      var loads = new HashMap<String, Load>();
      var owned = new HashSet<TopicPartition>();
      members.forEach(
          (id, member) -> {
            loads.put(id, decode(member.userData()));
            owned.addAll(member.ownedPartitions());
          });
      Load lightest = Collections.min(loads.values());
      var takers = new HashMap<>(members);
      loads.forEach(
          (id, load) -> {
            if (load.yieldsTo(lightest)) {
              takers.remove(id);
            }
          });
      var shares = sticky.assign(cluster, new GroupSubscription(takers)).groupAssignment();

      // A partition goes to its new owner only in the round after the old one has let it go.
      var assignments = new HashMap<String, Assignment>();
      members.forEach(
          (id, member) ->
              assignments.put(
                  id,
                  new Assignment(
                      shares.getOrDefault(id, new Assignment(List.of())).partitions().stream()
                          .filter(p -> !owned.contains(p) || member.ownedPartitions().contains(p))
                          .toList())));
      return new GroupAssignment(assignments);
    }
  }
}
