package io.belfry.benchmarks.belfry;

import io.belfry.benchmarks.rig.Parent;
import io.belfry.benchmarks.rig.Rig;
import io.belfry.node.Ports;
import io.belfry.node.dev.EmbeddedKafka;
import io.belfry.node.dev.EmbeddedZooKeeper;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;

/** The Kafka and ZooKeeper of {@code belfry dev}. Asked for either, it gives the address. */
public final class BrokerProcess {
  private BrokerProcess() {}

  /** Takes a folder, and whether to fsync every write. */
  public static void main(String[] arguments) throws IOException {
    Path folder = Path.of(arguments[0]);
    Map<String, String> flush =
        Boolean.parseBoolean(arguments[1])
            ? Map.of("log.flush.interval.messages", "1")
            : EmbeddedKafka.DEFAULT_FLUSH;
    var kafka = EmbeddedKafka.start(folder.resolve("kafka"), Ports.anyFree(Rig.HOST), flush);
    var zookeeper =
        EmbeddedZooKeeper.start(folder.resolve("zookeeper"), Ports.anyFree(Rig.HOST), true);
    Parent.serve(server -> server.equals("kafka") ? kafka.address() : zookeeper.address());
  }
}
