package io.belfry.node.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.Hashing;
import io.belfry.client.Belfry;
import io.belfry.client.Credentials;
import io.belfry.client.worker.Worker;
import io.belfry.node.testing.Eventually;
import io.belfry.node.testing.Scratch;
import io.belfry.node.testing.SharedServers;
import io.belfry.node.testing.TestCluster;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * A node with a token for each role, and a worker in the namespace {@code default}. Its handler
 * {@code echo} returns the payload, and {@code fail} fails with it.
 */
final class ConsoleNode implements AutoCloseable {
  final URI console;

  /** An admin's client. */
  final Belfry belfry;

  private final TestCluster cluster = new TestCluster();
  private final Worker worker;

  ConsoleNode() throws IOException {
    Path folder = Scratch.folder("console");
    var node =
        cluster
            .start(
                1,
                SharedServers.zookeeper(),
                "--access-file=" + Files.writeString(folder.resolve("access.yaml"), access()),
                "--cluster-secret-file="
                    + Files.writeString(folder.resolve("secret"), tokenOf("the-cluster")))
            .get(0);
    console = URI.create("http://127.0.0.1:" + (node.port() + 1));
    var admin = Credentials.none().withToken(tokenOf("admin"));
    belfry = Belfry.connect(node.address(), Eventually.PATIENCE, admin);
    // Until its index is built, history answers with an error, which the browser would log.
    assertThat(belfry.history("nothing")).isEmpty();
    worker =
        Worker.builder()
            .server(node.address())
            .credentials(admin)
            .handler("echo", run -> run.setResult(run.payloadText()))
            .handler(
                "fail",
                run -> {
                  throw new IOException(run.payloadText());
                })
            .start();
  }

  static String tokenOf(String role) {
    return "secret-of-" + role;
  }

  private static String access() {
    String tokens =
        Stream.of("viewer", "editor", "admin")
            .map(
                role ->
                    "{name: %s, sha256: '%s'}"
                        .formatted(role, Hashing.sha256().hashString(tokenOf(role), UTF_8)))
            .collect(joining(", "));
    return """
    tokens: [%s]
    grants:
      - {who: "token:viewer", role: viewer, namespaces: [default]}
      - {who: "token:editor", role: editor, namespaces: [default]}
      - {who: "token:admin", role: admin, namespaces: ["*"]}
    namespaces:
      default: {topics: [reminders]}
    """
        .formatted(tokens);
  }

  @Override
  public void close() {
    try (cluster;
        belfry) {
      worker.close();
    }
  }
}
