package io.belfry.client.worker;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.SslAuthenticationException;

/**
 * Says why Kafka's clients did not start or were not let in, quoting no secret. Nodes share it with
 * workers; applications have no use for it.
 */
public final class KafkaErrors {
  private KafkaErrors() {}

  /** Whether these properties turn on TLS or SASL. */
  public static boolean isSecured(Map<String, ?> properties) {
    return !protocol(properties).equalsIgnoreCase(CommonClientConfigs.DEFAULT_SECURITY_PROTOCOL);
  }

  public static String protocol(Map<String, ?> properties) {
    Object protocol = properties.get(CommonClientConfigs.SECURITY_PROTOCOL_CONFIG);
    return protocol == null
        ? CommonClientConfigs.DEFAULT_SECURITY_PROTOCOL
        : protocol.toString().strip();
  }

  /** Asks the brokers, for up to 2 s, and says so if they need TLS and the properties have none. */
  public static Optional<String> missingTls(String bootstrap, Map<String, ?> properties) {
    String protocol = protocol(properties);
    return protocol.toUpperCase(Locale.ROOT).endsWith("PLAINTEXT") && TlsListener.isAt(bootstrap)
        ? Optional.of(
            "Kafka at %s speaks TLS; set the property security.protocol to SSL or SASL_SSL, not %s"
                .formatted(bootstrap, protocol))
        : Optional.empty();
  }

  /** Why a client could not be made. Do not pass the exception on: its causes may hold a secret. */
  public static String badSettings(KafkaException failure) {
    List<String> causes = messages(failure);
    causes.removeIf(cause -> cause.matches("(?s)Failed to (construct kafka|create new) .*"));
    String all = causes.isEmpty() ? failure.toString() : String.join(": ", causes);
    if (all.contains("JAAS config")) {
      // Kafka quotes the word at which it stumbled, which is often a piece of the password.
      return "sasl.jaas.config is missing or malformed; write it as"
          + " MODULE required username=\"…\" password=\"…\"; with the semicolon";
    }
    return all.contains("No LoginModule found") || all.contains("could not be found")
        ? all + "; put its jar on the class path, which is BELFRY_CLASSPATH for the belfry command"
        : all;
  }

  /** Why a broker and a client did not accept each other. */
  public static String notAdmitted(String bootstrap, AuthenticationException failure) {
    List<String> causes = messages(failure);
    String cause = causes.isEmpty() ? "no reason was given" : causes.get(causes.size() - 1);
    return failure instanceof SslAuthenticationException
        ? ("TLS with Kafka at %s failed: %s; ssl.truststore.* must trust the brokers' certificates,"
                + " these must name their hosts, and the brokers must trust any in ssl.keystore.*")
            .formatted(bootstrap, cause)
        : "Kafka at %s refused the credentials: %s".formatted(bootstrap, cause);
  }

  private static List<String> messages(Throwable failure) {
    var messages = new ArrayList<String>();
    for (Throwable each = failure; each != null; each = each.getCause()) {
      String message = each.getMessage();
      if (message != null && !message.equals(String.valueOf(each.getCause()))) {
        messages.add(message);
      }
    }
    return messages;
  }
}
