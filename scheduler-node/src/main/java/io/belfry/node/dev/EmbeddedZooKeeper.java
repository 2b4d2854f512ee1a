package io.belfry.node.dev;

import static io.belfry.node.dev.DevServers.HOST;

import com.google.common.net.InetAddresses;
import io.belfry.node.Ports;
import io.belfry.node.StartupException;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.kafka.common.utils.Utils;
import org.apache.zookeeper.server.NIOServerCnxnFactory;
import org.apache.zookeeper.server.PurgeTxnLog;
import org.apache.zookeeper.server.ServerCnxnFactory;
import org.apache.zookeeper.server.ZooKeeperServer;
import org.apache.zookeeper.server.persistence.FileTxnSnapLog;

/** A standalone ZooKeeper server in this process. */
public final class EmbeddedZooKeeper implements AutoCloseable {
  /** Sessions last at least two ticks, and expire on a tick. */
  private static final int TICK_MILLIS = 200;

  private static final int MAX_SESSION_MILLIS = 60_000;
  private static final int SNAPSHOTS_KEPT = 3;
  private static final int UNLIMITED_CONNECTIONS = 0;

  private final ZooKeeperServer server;
  private final ServerCnxnFactory connections = new NIOServerCnxnFactory();
  private final int port;

  private EmbeddedZooKeeper(ZooKeeperServer server, int port) {
    this.server = server;
    this.port = port;
  }

  /**
   * Returns once it serves requests, or throws {@link StartupException}.
   *
   * @param forget whether to drop all znodes and sessions first
   */
  public static EmbeddedZooKeeper start(Path folder, int port, boolean forget) {
    Ports.requireFree(HOST, port, "ZooKeeper");
    EmbeddedZooKeeper zookeeper = null;
    try {
      File files = folder.toAbsolutePath().toFile();
      if (forget) {
        wipe(folder);
      }
      zookeeper = new EmbeddedZooKeeper(new ZooKeeperServer(files, files, TICK_MILLIS), port);
      zookeeper.serve();
      PurgeTxnLog.purge(files, files, SNAPSHOTS_KEPT);
      return zookeeper;
    } catch (IOException | InterruptedException e) {
      if (zookeeper != null) {
        zookeeper.close();
      }
      if (e instanceof InterruptedException) {
        Thread.currentThread().interrupt();
      }
      throw DevServers.failure("ZooKeeper", folder, e);
    }
  }

  /** The server, as {@code host:port}. */
  public String address() {
    return HOST + ":" + port;
  }

  @Override
  public void close() {
    connections.shutdown();
    try {
      server.getTxnLogFactory().close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void serve() throws IOException, InterruptedException {
    server.setMaxSessionTimeout(MAX_SESSION_MILLIS);
    server.startdata();
    // ZooKeeper does not flush its first snapshot, yet refuses to start from a log without one.
    server.takeSnapshot(true);
    connections.configure(
        new InetSocketAddress(InetAddresses.forString(HOST), port), UNLIMITED_CONNECTIONS);
    connections.startup(server);
  }

  /** Removes ZooKeeper's files and nothing else, in one step as far as a later start can tell. */
  private static void wipe(Path folder) throws IOException {
    Path files = folder.resolve(FileTxnSnapLog.version + FileTxnSnapLog.VERSION);
    Path trash = folder.resolve(".forgotten");
    Utils.delete(trash.toFile());
    if (Files.exists(files)) {
      Utils.delete(Files.move(files, trash).toFile());
    }
  }
}
