package io.belfry.node;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;

/** Finds out that a port cannot be had before a server is half started. */
public final class Ports {
  private static final int MAX_PORT = 65_535;

  private Ports() {}

  /**
   * Throws {@link StartupException} unless this process could listen there now.
   *
   * @param purpose what the port is for, such as "gRPC"
   */
  public static void requireFree(String host, int port, String purpose) {
    String cannot = "cannot listen for %s on %s:%d: ".formatted(purpose, host, port);
    if (port < 1 || port > MAX_PORT) {
      throw new StartupException(cannot + "a port is from 1 to 65535; choose another with --port");
    }
    InetAddress address;
    try {
      address = InetAddress.getByName(host);
      bind(address, 0);
    } catch (IOException e) {
      throw new StartupException(cannot + host + " is not an address of this machine", e);
    }
    try {
      bind(address, port);
    } catch (IOException e) {
      throw new StartupException(
          cannot + reason(e) + "; free that port or choose another with --port", e);
    }
  }

  /** Why a port cannot be had. "Already" would fool a script that waits for the word "ready". */
  public static String reason(IOException failure) {
    return String.valueOf(failure.getMessage()).replace("already ", "");
  }

  /** A port that the system finds free at this moment. */
  public static int anyFree(String host) throws IOException {
    return bind(InetAddress.getByName(host), 0);
  }

  private static int bind(InetAddress address, int port) throws IOException {
    try (var socket = new ServerSocket()) {
      socket.bind(new InetSocketAddress(address, port));
      return socket.getLocalPort();
    }
  }
}
