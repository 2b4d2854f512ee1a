package io.belfry.node.dev;

import com.google.common.net.HostAndPort;
import java.util.Map;

/**
 * A second way in to the embedded Kafka, for clients that are outside its container.
 *
 * @param bound where it listens
 * @param advertised where those clients reach that
 */
public record OutsideListener(HostAndPort bound, HostAndPort advertised) {
  private static final String NAME = "OUTSIDE";

  /** Adds it to a broker's own listeners. */
  void addTo(Map<String, String> broker) {
    broker.merge("listeners", "," + NAME + "://" + bound, String::concat);
    broker.merge("advertised.listeners", "," + NAME + "://" + advertised, String::concat);
    broker.put(
        "listener.security.protocol.map",
        "PLAINTEXT:PLAINTEXT,%s:PLAINTEXT,%s:PLAINTEXT"
            .formatted(EmbeddedKafka.CONTROLLER_LISTENER, NAME));
  }
}
