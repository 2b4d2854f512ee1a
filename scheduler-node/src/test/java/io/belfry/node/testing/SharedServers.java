package io.belfry.node.testing;

import io.belfry.node.dev.EmbeddedKafka;
import io.belfry.node.dev.EmbeddedZooKeeper;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.admin.Admin;

/**
 * One Kafka and one ZooKeeper for all the tests of this JVM, started on first use. Tests keep apart
 * by their prefixes. As in production, the broker creates no topic unasked and enforces ACLs; what
 * has no ACL is open to all.
 */
public final class SharedServers {
  /** For brokers in tests, which share a busy machine and whose disk need not outlive them. */
  public static final Map<String, String> TEST_BROKER = testBroker();

  private static final AtomicInteger prefixes = new AtomicInteger();
  private static EmbeddedKafka kafka;
  private static EmbeddedZooKeeper zookeeper;

  private SharedServers() {}

  public static synchronized String kafka() {
    if (kafka == null) {
      var properties = new HashMap<>(TEST_BROKER);
      properties.put(
          "authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer");
      properties.put("allow.everyone.if.no.acl.found", "true");
      Path folder = Scratch.folder("shared-kafka");
      kafka = EmbeddedKafka.start(folder.resolve("kafka"), FreePorts.one(), properties);
    }
    return kafka.address();
  }

  public static synchronized String zookeeper() {
    if (zookeeper == null) {
      zookeeper = EmbeddedZooKeeper.start(Scratch.folder("shared-zk"), FreePorts.one(), true);
    }
    return zookeeper.address();
  }

  public static Admin newAdmin() {
    return Admin.create(Map.of("bootstrap.servers", kafka()));
  }

  /** A cluster prefix that no other test of this JVM has. */
  public static String newPrefix() {
    return "test" + prefixes.incrementAndGet();
  }

  private static Map<String, String> testBroker() {
    var properties = new HashMap<>(EmbeddedKafka.DEFAULT_FLUSH);
    properties.put("auto.create.topics.enable", "false");
    properties.put("broker.session.timeout.ms", "30000");
    return Map.copyOf(properties);
  }
}
