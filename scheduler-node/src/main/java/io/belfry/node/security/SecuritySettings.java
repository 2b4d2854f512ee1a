package io.belfry.node.security;

import com.google.protobuf.ByteString;
import io.belfry.node.StartupException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * How a node is secured. Each part may be absent.
 *
 * @param insecure whether it may listen beyond loopback without the other parts
 */
public record SecuritySettings(
    @Nullable Tls tls, @Nullable AccessFile access, @Nullable Path secretFile, boolean insecure) {

  private static final Logger LOG = LoggerFactory.getLogger(SecuritySettings.class);

  public static final SecuritySettings NONE = new SecuritySettings(null, null, null, false);
  public static final SecuritySettings INSECURE = new SecuritySettings(null, null, null, true);

  /**
   * PEM files.
   *
   * @param ca signs the other nodes and the clients; without it, clients are asked for nothing
   */
  public record Tls(Path certificate, Path key, @Nullable Path ca, boolean clientsMustShow) {}

  /** The file, and how to read its content. */
  public record AccessFile(Path path, Function<ByteString, Access> parser) {}

  /** Throws {@link StartupException} if the node would be open to other machines unasked. */
  public void checkFor(String listen) {
    if (!isOpenAt(listen)) {
      return;
    }
    String risk = access == null ? "anybody do anything" : "tokens travel in clear";
    if (insecure) {
      LOG.warn("this node listens on {} and is insecure: it lets {}", listen, risk);
      return;
    }
    var missing = new ArrayList<String>();
    if (tls == null) {
      missing.add("--tls-certificate and --tls-key for TLS");
    }
    if (access == null) {
      missing.add("--access-file and --cluster-secret-file for authentication");
    }
    throw new StartupException(
        "to listen on %s, beyond loopback, set %s (see docs/security.md); or set --insecure to let %s"
            .formatted(listen, String.join(", and ", missing), risk));
  }

  /** Whether other machines can reach it there without both TLS and authentication. */
  private boolean isOpenAt(String listen) {
    try {
      return (tls == null || access == null) && !InetAddress.getByName(listen).isLoopbackAddress();
    } catch (UnknownHostException e) {
      throw new StartupException(
          "cannot listen on " + listen + ": it is not an address of this machine", e);
    }
  }
}
