package io.belfry.node.cli;

import io.belfry.client.security.TlsFiles;
import io.belfry.node.cli.input.Key;
import io.belfry.node.cli.input.Scalars;
import io.belfry.node.cli.input.SecretFiles;
import io.belfry.node.cli.input.Values;
import io.belfry.node.cluster.ZooKeeperSettings;
import io.belfry.wire.InvalidFieldException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The settings that say how to reach ZooKeeper. */
final class ZooKeeperKeys {
  private static final Key ZOOKEEPER =
      Key.text("zookeeper", "HOSTS", "ZooKeeper's servers, as HOST:PORT,HOST:PORT.");
  private static final Key USER =
      Key.text(
          "zookeeper-user",
          "NAME",
          "Logs in with ZooKeeper's digest scheme, and closes the cluster's znodes to all others.");
  private static final Key PASSWORD =
      Key.text("zookeeper-password", "PASSWORD", "That user's password, the same on every node.");
  private static final Key PASSWORD_FILE =
      Key.text(
          "zookeeper-password-file",
          "FILE",
          "Holds the password, or the old and the new one on two lines.");
  private static final Key TLS =
      Key.toggle("zookeeper-tls", "Speak TLS to ZooKeeper. The next three imply it.");
  private static final Key TLS_CA =
      Key.text(
          "zookeeper-tls-ca", "FILE", "Who signs ZooKeeper's certificates. Default: the system's.");
  private static final Key TLS_CERTIFICATE =
      Key.text("zookeeper-tls-certificate", "FILE", "The certificate to show ZooKeeper, as PEM.");
  private static final Key TLS_KEY = Key.text("zookeeper-tls-key", "FILE", "Its key, as PEM.");

  static final List<Key> ALL =
      List.of(ZOOKEEPER, USER, PASSWORD, PASSWORD_FILE, TLS, TLS_CA, TLS_CERTIFICATE, TLS_KEY);

  private ZooKeeperKeys() {}

  static ZooKeeperSettings read(Values values) {
    String servers = String.join(",", values.each(ZOOKEEPER, ZooKeeperKeys::servers));
    if (servers.isEmpty()) {
      throw values.bad(ZOOKEEPER, "a value is required, such as localhost:2181");
    }
    return new ZooKeeperSettings(servers, logins(values), tls(values));
  }

  private static List<String> logins(Values values) {
    if (values.has(PASSWORD) && values.has(PASSWORD_FILE)) {
      throw values.bad(PASSWORD_FILE, "give either this or " + PASSWORD.name() + ", not both");
    }
    if (!values.has(USER) && !values.has(PASSWORD) && !values.has(PASSWORD_FILE)) {
      return List.of();
    }
    String user = values.required(USER);
    if (user.contains(":")) {
      throw values.bad(USER, "may not contain a colon");
    }
    boolean inFile = values.has(PASSWORD_FILE);
    List<String> passwords =
        inFile
            ? SecretFiles.lines(values, PASSWORD_FILE)
            : values.required(PASSWORD).lines().filter(line -> !line.isBlank()).toList();
    if (passwords.isEmpty()) {
      throw values.bad(PASSWORD_FILE, "the file is empty");
    }
    return passwords.stream().map(password -> user + ":" + password).toList();
  }

  private static @Nullable TlsFiles tls(Values values) {
    List<Key> files = List.of(TLS_CA, TLS_CERTIFICATE, TLS_KEY);
    if (!values.isOn(TLS) && files.stream().noneMatch(values::has)) {
      return null;
    }
    try {
      return new TlsFiles(
          values.path(TLS_CA).orElse(null),
          values.path(TLS_CERTIFICATE).orElse(null),
          values.path(TLS_KEY).orElse(null));
    } catch (InvalidFieldException e) {
      Key key =
          files.stream().filter(each -> each.name().endsWith(e.field())).findAny().orElse(TLS);
      throw values.bad(key, e.reason().replace("with tls-", "with zookeeper-tls-"));
    }
  }

  private static String servers(String text) {
    String servers = text.replace(" ", "");
    for (String server : servers.replaceFirst("(/[\\w.-]+)+$", "").split(",", -1)) {
      if (!servers.isEmpty() && !server.matches("([\\w.-]+|\\[[\\w:.%]+])(:[0-9]{1,5})?")) {
        throw Scalars.wrong(server, "HOST:PORT, such as localhost:2181,");
      }
    }
    return servers;
  }
}
