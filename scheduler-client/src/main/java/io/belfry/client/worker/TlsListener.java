package io.belfry.client.worker;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import org.apache.kafka.common.utils.Utils;

/**
 * Recognises a broker that speaks TLS. A plain Kafka client takes its alert for the length of a 350
 * MB answer, and waits for that or runs out of memory.
 */
final class TlsListener {
  private static final int TIMEOUT_MILLIS = 1_000;

  /** Its length, then ApiVersions in version 0, which every listener answers before any login. */
  private static final byte[] GREETING = {0, 0, 0, 10, 0, 18, 0, 0, 0, 0, 0, 0, 0, 0};

  private static final int TLS_ALERT = 0x1503;

  private TlsListener() {}

  /** Whether the first of these brokers answers, and does so in TLS. */
  static boolean isAt(String bootstrap) {
    String first = bootstrap.split(",", 2)[0].strip();
    try (var socket = new Socket()) {
      String host = Utils.getHost(first);
      Integer port = Utils.getPort(first);
      if (host == null || port == null) {
        return false;
      }
      socket.connect(new InetSocketAddress(host, port), TIMEOUT_MILLIS);
      socket.setSoTimeout(TIMEOUT_MILLIS);
      socket.getOutputStream().write(GREETING);
      return new DataInputStream(socket.getInputStream()).readUnsignedShort() == TLS_ALERT;
    } catch (IOException | IllegalArgumentException e) {
      return false;
    }
  }
}
