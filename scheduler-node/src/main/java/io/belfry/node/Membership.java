package io.belfry.node;

import com.google.common.net.HostAndPort;
import io.belfry.core.recurrence.Zones;
import io.belfry.internal.v1.Assignment;
import io.belfry.internal.v1.Claim;
import io.belfry.node.cluster.Coordinator;
import io.belfry.node.runtime.Health;
import io.belfry.node.runtime.Shards;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** How a node presents itself to the cluster. */
final class Membership implements Coordinator.Member {
  private final String id;
  private final String address;
  private final Shards shards;
  private final Health health;
  private volatile boolean leaving;

  Membership(String id, NodeSettings settings, Shards shards, Health health) {
    this.id = id;
    this.address = HostAndPort.fromParts(settings.advertise(), settings.port()).toString();
    this.shards = shards;
    this.health = health;
  }

  /** Asks for this node's shards to be moved. It fires them until they are. */
  void leave() {
    leaving = true;
  }

  @Nullable String withdrawnReason() {
    if (leaving) {
      return "it is stopping";
    }
    return shards.loaded().isDone() ? health.problem() : "it is reading the state";
  }

  @Override
  public io.belfry.v1.Node describe() {
    String version = Membership.class.getPackage().getImplementationVersion();
    return io.belfry.v1.Node.newBuilder()
        .setId(id)
        .setAddress(address)
        .setWithdrawnReason(Objects.requireNonNullElse(withdrawnReason(), ""))
        .setVersion(Objects.requireNonNullElse(version, "unpackaged"))
        .setTzdbVersion(Zones.tzdbVersion())
        .build();
  }

  @Override
  public List<Claim> claims() {
    return shards.claims();
  }

  @Override
  public void assigned(Assignment assignment) {
    shards.assign(assignment);
  }
}
