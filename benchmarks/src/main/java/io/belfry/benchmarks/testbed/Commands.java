package io.belfry.benchmarks.testbed;

import static java.util.stream.Collectors.joining;

import io.belfry.benchmarks.agent.NodeAgent;
import io.belfry.benchmarks.rig.Child;
import io.belfry.benchmarks.rig.Rig;
import io.belfry.benchmarks.testbed.Shape.Tampering;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.common.Uuid;

/** The command line of each process of a testbed, and the files that it needs. */
final class Commands {
  private final Rig rig;
  private final Shape shape;
  private final List<Host> hosts;
  private final KafkaRelease kafka;
  private final Class<?> workerMain;
  private final Path folder;
  private final Path logging;
  private final ClassArchive brokerClasses;
  private final ClassArchive zooKeeperClasses;
  private String publishers = "1";

  Commands(
      Rig rig,
      Shape shape,
      Network network,
      List<Host> hosts,
      KafkaRelease kafka,
      Class<?> workerMain)
      throws IOException {
    this.rig = rig;
    this.shape = shape;
    this.hosts = hosts;
    this.kafka = kafka;
    this.workerMain = workerMain;
    folder = Files.createDirectory(rig.folder().resolve("testbed"));
    brokerClasses = new ClassArchive(folder, Role.BROKER, kafka.classPath());
    zooKeeperClasses = new ClassArchive(folder, Role.ZOOKEEPER, KafkaRelease.ownJars());
    logging = folder.resolve("logback.xml");
    try (var settings = Commands.class.getResourceAsStream("/testbed-logback.xml")) {
      Files.copy(settings, logging);
    }
    for (Host host : hosts) {
      Files.writeString(file(host, "hosts"), network.hostsFile(host));
    }
  }

  void setPublishers(String publishers) {
    this.publishers = publishers;
  }

  Path data(Host host) {
    return folder.resolve(host.name());
  }

  Path clockFile(Host host) {
    return file(host, "clock");
  }

  void formatBrokers() throws IOException, InterruptedException {
    String cluster = "--cluster-id=" + Uuid.randomUuid();
    var formatters = new ArrayList<Child>();
    for (Host broker : all(Role.BROKER)) {
      String settings = ServerSettings.broker(broker, all(Role.BROKER), data(broker));
      Path file = Files.writeString(file(broker, "properties"), settings);
      var arguments = List.of("format", cluster, "--config=" + file);
      var command =
          java(broker, kafka.classPath(), Shape.lean("256m"), "kafka.tools.StorageTool", arguments);
      formatters.add(rig.start(broker.name(), command));
    }
    for (Child formatter : formatters) {
      formatter.awaitSuccess();
    }
  }

  void archiveClasses() throws IOException, InterruptedException {
    brokerClasses.dump(rig);
    zooKeeperClasses.dump(rig);
  }

  ProcessBuilder toRun(Host host) throws IOException {
    return switch (host.role()) {
      case ZOOKEEPER -> zooKeeper(host);
      case BROKER -> broker(host);
      case NODE -> node(host);
      case WORKER -> worker(host);
    };
  }

  private ProcessBuilder zooKeeper(Host host) throws IOException {
    Path data = Files.createDirectories(data(host));
    Files.writeString(data.resolve("myid"), Integer.toString(host.number()));
    String settings = ServerSettings.zooKeeper(host, all(Role.ZOOKEEPER), data);
    return java(
        host,
        KafkaRelease.ownJars(),
        serverFlags("96m", zooKeeperClasses),
        "org.apache.zookeeper.server.quorum.QuorumPeerMain",
        List.of(Files.writeString(file(host, "properties"), settings).toString()));
  }

  private ProcessBuilder broker(Host host) {
    var arguments = List.of(file(host, "properties").toString());
    return java(
        host, kafka.classPath(), serverFlags("512m", brokerClasses), "kafka.Kafka", arguments);
  }

  private ProcessBuilder node(Host host) throws IOException {
    var flags = new ArrayList<>(shape.nodeFlags());
    if (shape.tampering() != Tampering.NONE) {
      flags.addAll(NodeAgent.flags(clockFile(host), shape.tampering() != Tampering.NO_FENCING));
    }
    var arguments =
        List.of(
            "node",
            "--kafka=" + addresses(Role.BROKER),
            "--zookeeper=" + addresses(Role.ZOOKEEPER),
            "--listen=" + host.address(),
            "--advertise=" + host.name(),
            "--port=" + host.port(),
            "--data=" + data(host),
            "--shards=" + shape.shards(),
            "--publishers=" + publishers);
    return java(host, Rig.CLASS_PATH, flags, "io.belfry.node.cli.Main", arguments);
  }

  /** Workers take turns at the two transports. */
  private ProcessBuilder worker(Host host) {
    boolean direct = host.number() % 2 == 1;
    var arguments =
        List.of(
            rig.folder().toString(),
            direct ? "kafka" : "grpc",
            addresses(direct ? Role.BROKER : Role.NODE));
    return java(host, Rig.CLASS_PATH, Shape.lean("128m"), workerMain.getName(), arguments);
  }

  private ProcessBuilder java(
      Host host, String classPath, List<String> own, String main, List<String> arguments) {
    var flags = new ArrayList<>(own);
    flags.add("-XX:+ExitOnOutOfMemoryError");
    flags.add("-Djdk.net.hosts.file=" + file(host, "hosts"));
    flags.add("-Dlogback.configurationFile=" + logging);
    // A killed JVM leaves the native libraries that it has unpacked behind.
    flags.add("-Djava.io.tmpdir=" + folder);
    return rig.java(host.role().word(), classPath, flags, main, arguments);
  }

  private static List<String> serverFlags(String heap, ClassArchive classes) {
    return Stream.concat(Shape.lean(heap).stream(), classes.nextFlags().stream()).toList();
  }

  private Path file(Host host, String suffix) {
    return folder.resolve(host.name() + "." + suffix);
  }

  private List<Host> all(Role role) {
    return hosts.stream().filter(host -> host.role() == role).toList();
  }

  private String addresses(Role role) {
    return all(role).stream().map(host -> host.named(0)).collect(joining(","));
  }
}
