package io.belfry.node;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import io.belfry.api.CalendarApi;
import io.belfry.api.QueueApi;
import io.belfry.api.RunApi;
import io.belfry.api.ScheduleApi;
import io.belfry.core.recurrence.Zones;
import io.belfry.core.shard.Shard;
import io.belfry.node.api.ClusterApi;
import io.belfry.node.api.GrpcServer;
import io.belfry.node.api.OverviewApi;
import io.belfry.node.api.Router;
import io.belfry.node.api.ShardApi;
import io.belfry.node.api.WorkerGroups;
import io.belfry.node.cluster.Coordinator;
import io.belfry.node.gateway.Gateway;
import io.belfry.node.history.History;
import io.belfry.node.http.HttpEndpoints;
import io.belfry.node.http.JsonApi;
import io.belfry.node.http.SameSite;
import io.belfry.node.limits.Admission;
import io.belfry.node.limits.Refusals;
import io.belfry.node.log.ClusterTopics;
import io.belfry.node.log.KafkaAdmin;
import io.belfry.node.log.KafkaSettings;
import io.belfry.node.log.TargetTopics;
import io.belfry.node.runtime.Health;
import io.belfry.node.runtime.Shards;
import io.belfry.node.security.Security;
import io.belfry.node.why.Why;
import io.belfry.wire.Names;
import io.grpc.BindableService;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.net.InetSocketAddress;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A cluster member. Its parts are wired here, and closed in the reverse order. */
public final class Node implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Node.class);
  private static final Duration HANDOVER_PATIENCE = Duration.ofSeconds(7);
  private static final Duration LOOK_AGAIN = Duration.ofMillis(10);
  private static final int UPKEEP_SECONDS = 5;

  private final NodeSettings settings;
  private final String id = HexFormat.of().toHexDigits(new SecureRandom().nextLong(), 12);
  private final Deque<AutoCloseable> parts = new ArrayDeque<>();
  private final CompletableFuture<Void> stopped = new CompletableFuture<>();
  private volatile Supplier<@Nullable String> whyNotServing = () -> "it is starting";

  private Node(NodeSettings settings) {
    this.settings = settings;
  }

  /** Blocks until the node serves requests, saying what it waits for. Throws StartupException. */
  public static Node start(NodeSettings settings) {
    var node = new Node(settings);
    try {
      node.wire();
      return node;
    } catch (RuntimeException e) {
      node.close();
      throw e;
    }
  }

  /** Returns after {@link #close}, or throws the fault that keeps the node from going on. */
  public void awaitStop() throws InterruptedException {
    try {
      stopped.get();
    } catch (ExecutionException e) {
      throw e.getCause() instanceof RuntimeException fault ? fault : new IllegalStateException(e);
    }
  }

  /** Hands the shards over, if another node can take them, and stops. */
  @Override
  public synchronized void close() {
    while (!parts.isEmpty()) {
      try {
        parts.pop().close();
      } catch (Exception e) {
        LOG.warn("a part of the node did not close", e);
      }
    }
    stopped.complete(null);
  }

  private void wire() {
    KafkaSettings kafka = settings.kafka();
    String prefix = kafka.topics().prefix();
    String zone = Zones.parse("default-zone", settings.defaultZone()).getId();
    Ports.requireFree(settings.listen(), settings.port(), "gRPC");
    Ports.requireFree(settings.listen(), settings.port() + 1, "HTTP");
    var security = keep(Security.start(settings.security()));
    settings.security().checkFor(settings.listen());
    var folder = keep(DataFolder.lock(settings.data()));
    var registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    new JvmMemoryMetrics().bindTo(registry);
    new UptimeMetrics().bindTo(registry);
    var site = new SameSite(settings.advertise(), settings.httpHosts());
    var http =
        keep(new HttpEndpoints(address(1), site, security, registry, () -> whyNotServing.get()));

    var admin = keep(KafkaAdmin.connect(kafka));
    var cluster = ClusterTopics.prepare(kafka, admin, settings.shards());
    var targets = keep(new TargetTopics(cluster, settings.createTargetTopics()));
    if (settings.createTargetTopics()) {
      // The worker of `dev` joins meanwhile, so that a newcomer's first run need not wait for it.
      targets.problem(kafka.topics().queue(Names.DEFAULT, Names.DEFAULT));
    }
    var health = keep(new Health(kafka, id, settings.maxClockSkew()));
    var shards =
        keep(
            new Shards(
                id,
                cluster,
                targets,
                security,
                health,
                zone,
                settings.limits(),
                registry,
                stopped::completeExceptionally));

    var membership = new Membership(id, settings, shards, health);
    var coordinator =
        keep(new Coordinator(settings.zookeeper(), prefix, settings.publishers(), membership));
    health.onChange(coordinator::refresh);
    var unused = shards.loaded().thenRun(coordinator::refresh);
    coordinator.refresh();

    var router = keep(new Router(id, prefix, shards, security));
    var history =
        History.start(kafka, shards.count(), folder.path().resolve("history"), shards::isBehind);
    var calendars = new CalendarApi(router, zone);
    var schedules = new ScheduleApi(router, targets, targets::checked, kafka.topics(), zone);
    var queues = new QueueApi(router);
    var local = keep(new LocalServices(List.of(schedules, queues))).channel();
    var why = keep(new Why(history, local, kafka));
    var gateway = keep(new Gateway(kafka, shards.count(), security::sealOf));
    List<BindableService> services =
        List.of(
            schedules,
            calendars,
            new RunApi(router),
            queues,
            history.service(local, why::explain),
            new OverviewApi(router, history, keep(new WorkerGroups(kafka))),
            gateway,
            new ClusterApi(kafka, zone, coordinator, shards, security.guard()),
            new ShardApi(prefix, shards));
    var admission = new Admission(settings.limits(), new Refusals(registry));
    var grpc = keep(new GrpcServer(address(0), admission, security, services));
    http.serve(new JsonApi(services, admission, security.guard()));
    // Its watches would hold the server open, so it closes first.
    parts.push(history);
    parts.push(
        () -> {
          grpc.setServing(false);
          gateway.close();
          handOver(membership, coordinator, shards);
          grpc.stopListening();
          http.serve(null);
        });
    startUpkeep(cluster, shards, calendars);

    awaitServing(membership, coordinator, router);
    whyNotServing = membership::withdrawnReason;
    grpc.setServing(true);
    health.onChange(() -> grpc.setServing(membership.withdrawnReason() == null));
  }

  private void awaitServing(Membership membership, Coordinator coordinator, Router router) {
    await("ZooKeeper at " + settings.zookeeper().servers(), coordinator::obstacle);
    await("this node to be fit", membership::withdrawnReason);
    await(
        "this node to join",
        () ->
            coordinator.members().stream().anyMatch(node -> node.getId().equals(id))
                ? null
                : "ZooKeeper has not taken its registration");
    CompletableFuture<?> ping;
    do {
      var sent = router.pingAll();
      await("the shards", () -> sent.isDone() ? null : "not all have an owner that answers");
      ping = sent;
    } while (ping.isCompletedExceptionally());
  }

  private void await(String what, Supplier<@Nullable String> obstacle) {
    var waiting = new Waiting(what);
    for (String reason; (reason = obstacle.get()) != null; ) {
      waiting.because(reason);
      Uninterruptibles.sleepUninterruptibly(LOOK_AGAIN);
      if (stopped.isCompletedExceptionally()) {
        throwFault();
      }
    }
  }

  private void throwFault() {
    try {
      awaitStop();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void handOver(Membership membership, Coordinator coordinator, Shards shards) {
    membership.leave();
    coordinator.refresh();
    long end = System.nanoTime() + HANDOVER_PATIENCE.toNanos();
    while (shards.ownsAny()
        && coordinator.isConnected()
        && coordinator.members().stream()
            .anyMatch(node -> !node.getId().equals(id) && node.getWithdrawnReason().isEmpty())
        && end - System.nanoTime() > 0) {
      Uninterruptibles.sleepUninterruptibly(LOOK_AGAIN);
    }
  }

  /** Finishes calendar changes that a crash interrupted, and notices a replaced state topic. */
  private void startUpkeep(ClusterTopics cluster, Shards shards, CalendarApi calendars) {
    var timer =
        Executors.newSingleThreadScheduledExecutor(
            new ThreadFactoryBuilder().setNameFormat("belfry-upkeep").setDaemon(true).build());
    parts.push(timer::shutdownNow);
    Runnable upkeep =
        () -> {
          try {
            cluster.checkStateTopicIsTheSame();
            if (shards.route(Shard.HOME).getNode().equals(id)) {
              shards.view(Shard.HOME).unsettledCalendars().forEach(calendars::spread);
            }
          } catch (StartupException e) {
            stopped.completeExceptionally(e);
          } catch (RuntimeException e) {
            LOG.debug("upkeep will be tried again", e);
          }
        };
    var unused =
        timer.scheduleWithFixedDelay(upkeep, UPKEEP_SECONDS, UPKEEP_SECONDS, TimeUnit.SECONDS);
  }

  private InetSocketAddress address(int offset) {
    return new InetSocketAddress(settings.listen(), settings.port() + offset);
  }

  private <T extends AutoCloseable> T keep(T part) {
    parts.push(part);
    return part;
  }
}
