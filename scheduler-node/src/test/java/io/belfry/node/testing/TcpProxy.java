package io.belfry.node.testing;

import com.google.common.net.InetAddresses;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Forwards one loopback port to another, through a link that can be cut. */
public final class TcpProxy implements AutoCloseable {
  private static final InetAddress LOOPBACK = InetAddresses.forString(FreePorts.HOST);

  private final int targetPort;
  private final ServerSocket listener;
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private boolean cut;

  /** The target is {@code 127.0.0.1:port}. */
  public TcpProxy(String target) throws IOException {
    targetPort = Integer.parseInt(target.replace(FreePorts.HOST + ":", ""));
    listener = new ServerSocket(FreePorts.one(), 0, LOOPBACK);
    threads.execute(this::accept);
  }

  public String address() {
    return FreePorts.HOST + ":" + listener.getLocalPort();
  }

  /** As a network partition does, this closes nothing: both ends just stop hearing each other. */
  public synchronized void cut() {
    cut = true;
  }

  /** Delivers what was held up, and all that follows. */
  public synchronized void restore() {
    cut = false;
    notifyAll();
  }

  @Override
  public void close() throws IOException {
    listener.close();
    threads.shutdownNow();
    for (Socket socket : sockets) {
      socket.close();
    }
  }

  private void accept() {
    try {
      while (true) {
        Socket client = listener.accept();
        sockets.add(client);
        threads.execute(() -> connect(client));
      }
    } catch (IOException closed) {
      // The proxy has been closed.
    }
  }

  private void connect(Socket client) {
    try (client;
        var server = new Socket(LOOPBACK, targetPort)) {
      sockets.add(server);
      threads.execute(() -> pump(server, client));
      pump(client, server);
    } catch (IOException refused) {
      // The client sees its connection close.
    }
  }

  private void pump(Socket from, Socket to) {
    var buffer = new byte[8192];
    try (from;
        to) {
      to.setTcpNoDelay(true);
      while (true) {
        int length = from.getInputStream().read(buffer);
        awaitLink();
        if (length < 0) {
          return;
        }
        to.getOutputStream().write(buffer, 0, length);
      }
    } catch (IOException | InterruptedException ended) {
      // Closing both sockets passes the end on.
    } finally {
      sockets.remove(from);
    }
  }

  private synchronized void awaitLink() throws InterruptedException {
    while (cut) {
      wait();
    }
  }
}
