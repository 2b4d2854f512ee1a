package io.belfry.node.testing;

import io.belfry.node.security.TestCa;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.zookeeper.server.ZooKeeperServerMain;

/** A ZooKeeper process with a plain port, and one that demands a certificate from this CA. */
public final class SecuredZooKeeper implements AutoCloseable {
  private final Processes processes = new Processes();
  private final int port = FreePorts.block(2);

  /** Does not wait. Its certificate names the loopback address, and not {@code localhost}. */
  public SecuredZooKeeper(TestCa ca) throws IOException {
    Path folder = Scratch.folder("secured-zk");
    var identity = PemFiles.issue(ca, "zookeeper");
    Path store =
        Files.writeString(
            folder.resolve("store.pem"),
            Files.readString(identity.key()) + Files.readString(identity.certificate()));
    String config =
        """
        dataDir=%s
        tickTime=500
        admin.enableServer=false
        serverCnxnFactory=org.apache.zookeeper.server.NettyServerCnxnFactory
        clientPortAddress=%s
        clientPort=%d
        secureClientPortAddress=%2$s
        secureClientPort=%d
        ssl.keyStore.location=%s
        ssl.trustStore.location=%s
        ssl.trustStore.type=PEM
        ssl.clientAuth=need
        """
            .formatted(folder, FreePorts.HOST, port, port + 1, store, identity.ca());
    processes.main(ZooKeeperServerMain.class, Files.writeString(folder.resolve("zoo.cfg"), config));
  }

  public SecuredZooKeeper awaitUp() {
    Eventually.await("ZooKeeper listens")
        .ignoreExceptionsInstanceOf(IOException.class)
        .untilAsserted(() -> new Socket(InetAddress.getLoopbackAddress(), port + 1).close());
    return this;
  }

  public String plain() {
    return FreePorts.HOST + ":" + port;
  }

  public String secure() {
    return FreePorts.HOST + ":" + (port + 1);
  }

  @Override
  public void close() {
    processes.close();
  }
}
