package io.belfry.core.assignment;

import io.belfry.internal.v1.Claim;
import io.belfry.internal.v1.Grant;
import java.util.Comparator;

/** The total order of grants and claims. */
public final class Grants {
  /** Leaders on either side of a wiped ZooKeeper may pick the same epoch; the node decides then. */
  private static final Comparator<Grant> ORDER =
      Comparator.comparingLong(Grant::getEpoch).thenComparing(Grant::getNode);

  private Grants() {}

  /** The grant under which a claim was made. */
  public static Grant of(Claim claim) {
    return Grant.newBuilder()
        .setEpoch(claim.getEpoch())
        .setNode(claim.getNode())
        .setAddress(claim.getAddress())
        .build();
  }

  /** The one that holds: a node yields to a higher claim, and takes over from a lower. */
  public static Grant higher(Grant grant, Claim claim) {
    Grant claimed = of(claim);
    return ORDER.compare(claimed, grant) > 0 ? claimed : grant;
  }
}
