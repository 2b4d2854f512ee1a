package io.belfry.node.cluster;

import com.google.common.base.Stopwatch;
import io.belfry.core.assignment.Assigner;
import io.belfry.internal.v1.Assignment;
import io.belfry.internal.v1.Claim;
import io.belfry.node.StartupException;
import io.belfry.v1.Node;
import java.io.IOException;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.recipes.leader.LeaderLatch;
import org.apache.curator.framework.recipes.leader.LeaderLatchListener;
import org.apache.curator.framework.state.ConnectionState;
import org.apache.curator.retry.RetryNTimes;
import org.apache.zookeeper.KeeperException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * This node's part in the cluster. One thread compares ZooKeeper with what should be there and
 * mends the difference; watches and Curator's callbacks only wake it. While ZooKeeper is away it
 * does nothing, so owners keep their grants and go on firing.
 */
public final class Coordinator implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Coordinator.class);
  private static final int SESSION_MILLIS = 4_000;
  private static final long TICK_MILLIS = 500;

  /** After an outage, the others get this long to come back before their shards are moved. */
  private static final Duration GRACE = Duration.ofSeconds(2);

  /** The node that a coordinator speaks for. Called on the coordinator's thread. */
  public interface Member {
    /** How it appears to the others. With a withdrawn reason, it neither leads nor owns. */
    Node describe();

    /** Each shard's latest claim in Kafka. */
    List<Claim> claims();

    void assigned(Assignment assignment);
  }

  private final ZooKeeperSettings settings;
  private final ZooKeeperAccess access;
  private final int publishers;
  private final Member member;
  private final CuratorFramework client;
  private final Znodes znodes;
  private final Semaphore news = new Semaphore(0);
  private final Thread thread = new Thread(this::run, "belfry-coordinator");
  private volatile boolean connected;
  private volatile @Nullable Stopwatch suspended;
  private volatile boolean closed;
  private volatile boolean joined;
  private volatile @Nullable String refusal;
  private volatile long graceEndNanos = System.nanoTime();
  private volatile List<Node> members = List.of();

  private long session;
  private @Nullable LeaderLatch latch;
  private Znodes.@Nullable Stored stored;

  public Coordinator(ZooKeeperSettings zookeeper, String prefix, int publishers, Member member) {
    this.settings = zookeeper;
    this.access = new ZooKeeperAccess(zookeeper);
    this.publishers = publishers;
    this.member = member;
    client =
        access
            .newClient()
            .sessionTimeoutMs(SESSION_MILLIS)
            .connectionTimeoutMs(SESSION_MILLIS / 2)
            .ensembleTracker(false)
            .defaultData(new byte[0])
            .retryPolicy(new RetryNTimes(2, 100))
            .build();
    znodes = new Znodes(client, prefix, event -> refresh());
    client.getConnectionStateListenable().addListener((unused, state) -> connectionChanged(state));
    client.start();
    thread.setDaemon(true);
    thread.start();
  }

  public boolean isConnected() {
    return connected;
  }

  /**
   * What keeps a starting node from joining; null once it has. Throws {@link StartupException} if
   * waiting will not help.
   */
  public @Nullable String obstacle() {
    String refused = refusal;
    if (refused != null) {
      throw new StartupException(refused);
    }
    if (connected) {
      return joined ? null : "it has not taken this node's registration";
    }
    return "it does not answer; if it is up, it may "
        + (settings.tls() == null ? "need zookeeper-tls" : "not speak TLS on that port");
  }

  /** As last read, oldest first. */
  public List<Node> members() {
    return members;
  }

  /** Something may have changed, in ZooKeeper or in this node. */
  public void refresh() {
    news.release();
  }

  /** Ends the session, so that the others need not wait for it to time out. */
  @Override
  public void close() {
    closed = true;
    thread.interrupt();
    client.close();
  }

  private void connectionChanged(ConnectionState state) {
    if (state == ConnectionState.RECONNECTED) {
      graceEndNanos = System.nanoTime() + GRACE.toNanos();
      LOG.info("ZooKeeper at {} is back", settings);
    } else if (state == ConnectionState.SUSPENDED) {
      LOG.warn("lost ZooKeeper at {}: firing goes on, but no shard can move", settings);
    }
    suspended = state == ConnectionState.SUSPENDED ? Stopwatch.createStarted() : null;
    connected = state.isConnected();
    refresh();
  }

  private void run() {
    boolean stale = true;
    while (!closed) {
      try {
        stale |= news.tryAcquire(TICK_MILLIS, TimeUnit.MILLISECONDS);
        stale |= news.drainPermits() > 0;
        if (connected) {
          if (stale) {
            join();
            read();
            stale = false;
            joined = true;
            refusal = null;
          }
          lead();
        } else if (!joined && settings.tls() != null) {
          refused(ZooKeeperTls.refusal(settings.servers(), settings.tls()));
        } else {
          endOverdueSession();
        }
      } catch (KeeperException e) {
        stale = true;
        refused(access.refusal(e, znodes.root()));
        LOG.debug("will try ZooKeeper again", e);
      } catch (StartupException e) {
        refused(e.getMessage());
      } catch (Exception e) {
        stale = true;
        LOG.debug("will try ZooKeeper again", e);
      }
    }
  }

  /**
   * A wiped ZooKeeper neither takes an old session nor ends it. Curator would, but by the wall
   * clock, so a step back would keep this node out for as long.
   */
  private void endOverdueSession() throws Exception {
    Stopwatch since = suspended;
    var zookeeper = client.getZookeeperClient();
    if (since != null
        && since.elapsed().toMillis() > 2L * zookeeper.getLastNegotiatedSessionTimeoutMs()) {
      suspended = null;
      zookeeper.getZooKeeper().getTestable().injectSessionExpiration();
    }
  }

  private void refused(@Nullable String reason) {
    if (reason != null && !reason.equals(refusal)) {
      refusal = reason;
      if (joined) {
        LOG.warn("firing goes on, but no shard can move here: {}", reason);
      }
    }
  }

  private void join() throws Exception {
    long current = client.getZookeeperClient().getZooKeeper().getSessionId();
    Node self = member.describe();
    if (current != session && !znodes.hasChroot()) {
      throw new StartupException("the path at the end of " + settings + " is not in ZooKeeper");
    }
    if (current != session
        || !members.stream().map(Coordinator::asRegistered).toList().contains(self)) {
      znodes.register(self, current);
    }
    if (current != session) {
      if (settings.hasIdentity()) {
        znodes.protect(access.getDefaultAcl());
      }
      noteSession();
      leaveElection();
      session = current;
    }
    if (!self.getWithdrawnReason().isEmpty()) {
      leaveElection();
    } else if (latch == null) {
      enterElection(self.getId());
    }
  }

  private void noteSession() {
    int granted = client.getZookeeperClient().getLastNegotiatedSessionTimeoutMs();
    if (granted > SESSION_MILLIS) {
      LOG.warn(
          "ZooKeeper's shortest session is {} ms, so failover takes that long; lower its tickTime",
          granted);
    } else {
      LOG.info("the ZooKeeper session times out after {} ms", granted);
    }
  }

  private void enterElection(String id) throws Exception {
    var entered = znodes.newLatch(id);
    entered.addListener(
        new LeaderLatchListener() {
          @Override
          public void isLeader() {
            refresh();
          }

          @Override
          public void notLeader() {
            refresh();
          }
        });
    entered.start();
    latch = entered;
  }

  private void leaveElection() throws IOException {
    var left = latch;
    latch = null;
    if (left != null) {
      left.close();
    }
  }

  private void read() throws Exception {
    String leader = znodes.leaderId();
    members =
        znodes.members().stream()
            .map(node -> node.toBuilder().setLeader(node.getId().equals(leader)).build())
            .toList();
    var read = znodes.assignment();
    stored = read;
    member.assigned(read.assignment());
  }

  /** Runs at every tick, because a claim in Kafka may overtake the assignment at any time. */
  private void lead() throws Exception {
    if (latch == null
        || !latch.hasLeadership()
        || stored == null
        || System.nanoTime() - graceEndNanos < 0) {
      return;
    }
    List<Node> candidates =
        members.stream()
            .filter(node -> node.getWithdrawnReason().isEmpty())
            .sorted(Comparator.comparing(node -> !node.getLeader()))
            .toList();
    if (candidates.isEmpty() || !candidates.get(0).getId().equals(latch.getId())) {
      // What we have read is from before our election, and a fresh read is on its way.
      return;
    }
    Assignment next = Assigner.plan(stored.assignment(), member.claims(), candidates, publishers);
    if (!next.equals(stored.assignment())) {
      znodes.replace(stored, next, latch.getLastPathIsLeader());
      stored = null;
      refresh();
    }
  }

  private static Node asRegistered(Node node) {
    return node.toBuilder().clearLeader().build();
  }
}
