package io.belfry.core.assignment;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.internal.v1.Assignment;
import io.belfry.internal.v1.Claim;
import io.belfry.internal.v1.Grant;
import io.belfry.v1.Node;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AssignerTest {
  private static final int ALL = Integer.MAX_VALUE;
  private static final Assignment WIPED = Assignment.getDefaultInstance();
  private static final List<Claim> UNCLAIMED = Collections.nCopies(8, Claim.getDefaultInstance());

  @Test
  void onePublisherIsTheLeader() {
    assertThat(shares(plan(WIPED, 1, "b", "a", "c"))).isEqualTo(Map.of("b", 8L));
  }

  @Test
  void publishersAreTheFirstCandidates() {
    assertThat(shares(plan(WIPED, 2, "b", "a", "c"))).isEqualTo(Map.of("b", 4L, "a", 4L));
  }

  @Test
  void anUnchangedClusterKeepsItsAssignment() {
    Assignment first = plan(WIPED, ALL, "a", "b", "c");
    assertThat(plan(first, ALL, "c", "a", "b")).isEqualTo(first);
  }

  @Test
  void aNewNodeTakesOnlyItsShare() {
    Assignment two = plan(WIPED, ALL, "a", "b");
    Assignment three = plan(two, ALL, "a", "b", "c");
    assertThat(shares(three)).isEqualTo(Map.of("a", 3L, "b", 3L, "c", 2L));
    assertThat(moved(two, three)).extracting(Grant::getNode).containsExactly("c", "c");
    assertThat(moved(two, three)).extracting(Grant::getEpoch).containsOnly(2L);
  }

  @Test
  void onlyALostNodesShardsMove() {
    Assignment three = plan(WIPED, ALL, "a", "b", "c");
    Assignment two = plan(three, ALL, "b", "c");
    assertThat(shares(two)).isEqualTo(Map.of("b", 4L, "c", 4L));
    assertThat(moved(three, two)).hasSize(3);
  }

  @Test
  void afterAWipeOwnersStayAndNewEpochsAreAboveEveryClaim() {
    var claims = new ArrayList<>(Collections.nCopies(8, claim("a", 7)));
    claims.set(3, claim("gone", 41));
    Assignment next = Assigner.plan(WIPED, claims, nodes("a", "b"), 1);
    assertThat(shares(next)).isEqualTo(Map.of("a", 8L));
    assertThat(next.getGrantsList())
        .extracting(Grant::getEpoch)
        .containsExactly(7L, 7L, 7L, 42L, 7L, 7L, 7L, 7L);
  }

  @Test
  void aGrantThatAClaimHasOvertakenIsMadeAgainAboveIt() {
    Assignment low = plan(WIPED, 1, "a");
    Assignment next = Assigner.plan(low, Collections.nCopies(8, claim("z", 1)), nodes("a"), 1);
    assertThat(next.getGrantsList())
        .allMatch(grant -> Grants.higher(grant, claim("z", 1)).getNode().equals("a"));
  }

  private static Assignment plan(Assignment previous, int publishers, String... ids) {
    return Assigner.plan(previous, UNCLAIMED, nodes(ids), publishers);
  }

  private static List<Node> nodes(String... ids) {
    return Stream.of(ids).map(id -> Node.newBuilder().setId(id).build()).toList();
  }

  private static Claim claim(String node, long epoch) {
    return Claim.newBuilder().setNode(node).setEpoch(epoch).build();
  }

  private static Map<String, Long> shares(Assignment assignment) {
    return assignment.getGrantsList().stream().collect(groupingBy(Grant::getNode, counting()));
  }

  private static List<Grant> moved(Assignment before, Assignment after) {
    return IntStream.range(0, 8)
        .filter(shard -> !before.getGrants(shard).equals(after.getGrants(shard)))
        .mapToObj(after::getGrants)
        .toList();
  }
}
