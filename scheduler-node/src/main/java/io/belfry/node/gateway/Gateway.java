package io.belfry.node.gateway;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import io.belfry.client.worker.Relay;
import io.belfry.core.fair.Share;
import io.belfry.node.log.KafkaSettings;
import io.belfry.v1.WorkRequest;
import io.belfry.v1.WorkResponse;
import io.belfry.v1.WorkerServiceGrpc;
import io.grpc.Status;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The worker service. */
public final class Gateway extends WorkerServiceGrpc.WorkerServiceImplBase
    implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Gateway.class);

  /** Each has three Kafka clients, and reads ahead. */
  static final int MAX_POOLS = 80;

  private static final Duration PROBE_PATIENCE = Duration.ofSeconds(4);
  private static final Duration LAST_ANSWERS = Duration.ofMillis(500);

  private final Relay.Cluster cluster;
  private final Function<String, Relay.Seal> seals;
  private final Admin admin;
  private final Set<Session> sessions = ConcurrentHashMap.newKeySet();
  private final Set<Pool> pools = ConcurrentHashMap.newKeySet();
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(
          new ThreadFactoryBuilder().setNameFormat("belfry-sessions").setDaemon(true).build());
  private volatile boolean cutOff;
  private volatile boolean closed;

  /** {@code seals} gives the seal for the tasks of a queue, by its topic. */
  public Gateway(KafkaSettings kafka, int shards, Function<String, Relay.Seal> seals) {
    this.seals = seals;
    cluster = new Relay.Cluster(kafka.bootstrap(), kafka.properties(), kafka.topics(), shards);
    admin = kafka.newAdmin();
    var unused = timer.scheduleWithFixedDelay(this::inspect, 1, 1, TimeUnit.SECONDS);
  }

  @Override
  public StreamObserver<WorkRequest> work(StreamObserver<WorkResponse> responses) {
    var session = new Session(this, (ServerCallStreamObserver<WorkResponse>) responses);
    sessions.add(session);
    return session;
  }

  /** Sends the workers to other nodes, with what they are running, and then leaves their queues. */
  @Override
  public void close() {
    synchronized (this) {
      closed = true;
    }
    timer.shutdownNow();
    List<Pool> last = List.copyOf(pools);
    last.forEach(Pool::drain);
    long deadline = System.nanoTime() + LAST_ANSWERS.toNanos();
    while (sessions.stream().anyMatch(Session::owesAnswers) && System.nanoTime() - deadline < 0) {
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(10));
    }
    sendAway();
    last.forEach(Pool::awaitStop);
    admin.close(Duration.ZERO);
  }

  /** Adds the session to its pool. Throws a StatusRuntimeException if this node cannot take it. */
  synchronized Pool admit(Session session, Greeting greeting) {
    if (closed || cutOff) {
      throw unavailable().asRuntimeException();
    }
    Greeting.Service service = greeting.service();
    Pool pool =
        pools.stream()
            .filter(each -> !each.isRetired() && each.service.equals(service))
            .findAny()
            .orElseGet(() -> newPool(greeting));
    pool.sessions.add(session);
    LOG.info("worker {} has come for {}/{}", greeting.name(), service.namespace(), service.queue());
    return pool;
  }

  synchronized void dismiss(Session session, @Nullable Pool pool) {
    sessions.remove(session);
    if (pool != null && pool.sessions.remove(session) && pool.sessions.isEmpty()) {
      pool.retire();
    }
  }

  private Pool newPool(Greeting greeting) {
    Greeting.Service service = greeting.service();
    long own =
        pools.stream().filter(pool -> pool.service.namespace().equals(service.namespace())).count();
    if (!Share.allows(own + 1, pools.size() + 1L, MAX_POOLS)) {
      throw Status.RESOURCE_EXHAUSTED
          .withDescription(
              "the namespace has its share of this node's limit of "
                  + MAX_POOLS
                  + " combinations of a queue and handlers")
          .asRuntimeException();
    }
    String topic = cluster.topics().queue(service.namespace(), service.queue());
    var relay = new Relay(cluster, topic, service.handlers(), greeting.name(), seals.apply(topic));
    var pool = new Pool(service, relay, pools::remove);
    pools.add(pool);
    return pool;
  }

  /** An idle consumer never says that Kafka is out of reach, and its workers would wait forever. */
  private void inspect() {
    sessions.forEach(Session::endIfSilent);
    if (cutOff) {
      sendAway();
    }
    if (cutOff || !pools.isEmpty()) {
      var options = new DescribeClusterOptions().timeoutMs((int) PROBE_PATIENCE.toMillis());
      var unused =
          admin
              .describeCluster(options)
              .clusterId()
              .whenComplete((id, failure) -> cutOff = failure != null);
    }
  }

  private void sendAway() {
    sessions.forEach(session -> session.end(unavailable().asRuntimeException()));
  }

  private Status unavailable() {
    return Status.UNAVAILABLE.withDescription(
        closed ? "this node is stopping" : "this node cannot reach Kafka");
  }
}
