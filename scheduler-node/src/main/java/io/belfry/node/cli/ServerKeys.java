package io.belfry.node.cli;

import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import io.belfry.core.recurrence.Zones;
import io.belfry.node.NodeSettings;
import io.belfry.node.cli.input.Key;
import io.belfry.node.cli.input.Scalars;
import io.belfry.node.cli.input.Values;
import io.belfry.node.cli.output.Terminal;
import java.util.Arrays;
import java.util.List;

/** The settings that several of the server commands have. */
final class ServerKeys {
  static final Key DEFAULT_ZONE =
      Key.text("default-zone", "ZONE", "The zone of schedules that name none. Default: UTC.");
  static final Key VERBOSE =
      Key.toggle("verbose", "Also show the log of Kafka, ZooKeeper and gRPC.");

  static final Key HTTP_HOSTS =
      Key.text(
          "http-hosts",
          "HOSTS",
          "Further names of the HTTP port, as behind an ingress, separated by commas.");

  private static final int MAX_PORT = 65_535;

  private ServerKeys() {}

  /** The first of this many consecutive ports. */
  static int port(Values values, Key key, int count) {
    return values.number(key, 1, MAX_PORT - count + 1).orElse(NodeSettings.DEFAULT_PORT);
  }

  static String host(String text) {
    if (!text.matches("[\\w.-]+") && !InetAddresses.isInetAddress(text)) {
      throw Scalars.wrong(text, "a host name or address, without a port,");
    }
    return text;
  }

  static List<String> httpHosts(Values values) {
    return values
        .parsed(
            HTTP_HOSTS, text -> Arrays.stream(text.split(",", -1)).map(ServerKeys::site).toList())
        .orElse(List.of());
  }

  private static String site(String text) {
    if (!text.strip().matches("[\\w.-]+(:[0-9]{1,5})?")) {
      throw Scalars.wrong(
          text, "a name such as belfry.example.com, with a port if its URL has one,");
    }
    return text.strip();
  }

  /** Says where a node serves. */
  static void announce(Terminal terminal, NodeSettings node) {
    String web =
        (node.security().tls() == null ? "http://" : "https://")
            + HostAndPort.fromParts(node.advertise(), node.port() + 1);
    terminal.line("Console    " + web + "/");
    terminal.line("gRPC       " + HostAndPort.fromParts(node.listen(), node.port()));
    terminal.line("Metrics    " + web + "/metrics");
  }

  /** Whether it stands for all of a machine's addresses, and so names none. */
  static boolean isWildcard(String host) {
    return InetAddresses.isInetAddress(host) && InetAddresses.forString(host).isAnyLocalAddress();
  }

  static String defaultZone(Values values) {
    return values.parsed(DEFAULT_ZONE, text -> Zones.parse("", text).getId()).orElse("UTC");
  }
}
