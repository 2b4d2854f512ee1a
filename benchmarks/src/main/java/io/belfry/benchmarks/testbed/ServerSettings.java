package io.belfry.benchmarks.testbed;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.List;

/** The settings files of the brokers and ZooKeeper servers: small, and quick to notice a fault. */
final class ServerSettings {
  /** The harness reads Kafka through a listener of its own, which no cut link affects. */
  static final int OBSERVER_PORT = 2;

  private ServerSettings() {}

  static String broker(Host host, List<Host> brokers, Path data) {
    int inSync = brokers.size() / 2 + 1;
    return String.join(
        "\n",
        "node.id=" + host.number(),
        "process.roles=broker,controller",
        "log.dirs=" + data,
        "listeners=PLAINTEXT://%s,CONTROLLER://%s,OBSERVER://%s"
            .formatted(host.direct(0), host.direct(1), host.direct(OBSERVER_PORT)),
        "advertised.listeners=PLAINTEXT://%s,CONTROLLER://%s,OBSERVER://%s"
            .formatted(host.named(0), host.named(1), host.direct(OBSERVER_PORT)),
        "controller.quorum.voters="
            + brokers.stream().map(one -> one.number() + "@" + one.named(1)).collect(joining(",")),
        "offsets.topic.replication.factor=" + brokers.size(),
        "transaction.state.log.replication.factor=" + brokers.size(),
        "transaction.state.log.min.isr=" + inSync,
        "min.insync.replicas=" + inSync,
        """
        controller.listener.names=CONTROLLER
        listener.security.protocol.map=PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,OBSERVER:PLAINTEXT
        auto.create.topics.enable=false
        offsets.topic.num.partitions=1
        transaction.state.log.num.partitions=3
        broker.session.timeout.ms=4000
        broker.heartbeat.interval.ms=500
        initial.broker.registration.timeout.ms=600000
        replica.lag.time.max.ms=6000
        replica.fetch.backoff.ms=200
        leader.imbalance.check.interval.seconds=20
        transaction.abort.timed.out.transaction.cleanup.interval.ms=1000
        add.partitions.to.txn.retry.backoff.ms=1
        group.initial.rebalance.delay.ms=0
        log.segment.bytes=16777216
        transaction.state.log.segment.bytes=4194304
        offsets.topic.segment.bytes=4194304
        log.index.size.max.bytes=262144
        log.cleaner.backoff.ms=1000
        log.cleaner.dedupe.buffer.size=67108864
        num.network.threads=1
        num.io.threads=4
        background.threads=2
        metric.reporters=
        """);
  }

  static String zooKeeper(Host host, List<Host> servers, Path data) {
    return String.join(
        "\n",
        "dataDir=" + data,
        "clientPortAddress=" + host.address(),
        "clientPort=" + host.port(),
        servers.stream()
            .map(one -> "server.%d=%s:%d".formatted(one.number(), one.named(1), one.port() + 2))
            .collect(joining("\n")),
        """
        tickTime=500
        initLimit=20
        syncLimit=6
        maxClientCnxns=0
        preAllocSize=1024
        admin.enableServer=false
        """);
  }
}
