package io.belfry.testkit;

import com.github.dockerjava.api.command.InspectContainerResponse;
import io.belfry.client.Belfry;
import java.io.IOException;
import java.time.Duration;
import org.testcontainers.containers.ContainerLaunchException;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;
import org.testcontainers.utility.DockerImageName;

/**
 * A real Belfry for a test: {@code belfry dev} in one container, with its own Kafka and an {@code
 * echo} worker. It checks nobody's identity. Add {@code org.testcontainers:testcontainers} to use
 * it.
 *
 * <pre>{@code
 * try (var container = new BelfryContainer("belfry:0.1.0-SNAPSHOT")) {
 *   container.start();
 *   try (Belfry belfry = container.connect()) {
 *     belfry.create(Belfry.schedule("hello").when("in 1s").handler("echo").build());
 *   }
 * }
 * }</pre>
 */
public final class BelfryContainer extends GenericContainer<BelfryContainer> {
  private static final int PORT = 7420;
  private static final int HTTP_OFFSET = 1;
  private static final int KAFKA_OFFSET = 4;

  /**
   * Kafka tells its clients where it is, and Docker picks that port only as the container starts.
   */
  private static final String START =
      "until [ -s /tmp/kafka-address ]; do sleep 0.1; done; "
          + "exec belfry dev --insecure --advertise-kafka \"$(cat /tmp/kafka-address)\"";

  private int port = PORT;

  /** Takes the name of an image that was built from Belfry's Dockerfile. */
  public BelfryContainer(String image) {
    this(DockerImageName.parse(image));
  }

  /** As {@link #BelfryContainer(String)}. */
  public BelfryContainer(DockerImageName image) {
    super(image);
    withExposedPorts(PORT, PORT + HTTP_OFFSET, PORT + KAFKA_OFFSET);
    withEnv("BELFRY_LISTEN", "0.0.0.0");
    withCreateContainerCmdModifier(create -> create.withEntrypoint("sh", "-c").withCmd(START));
    waitingFor(Wait.forLogMessage("ready\\s*", 1).withStartupTimeout(Duration.ofMinutes(2)));
  }

  /** Sets the zone of schedules that name none, which is otherwise UTC. */
  public BelfryContainer withDefaultZone(String zone) {
    return withEnv("BELFRY_DEFAULT_ZONE", zone);
  }

  /** For an engine that cannot publish ports: uses five ports of the host's loopback, from this. */
  public BelfryContainer withHostNetwork(int firstPort) {
    port = firstPort;
    return withNetworkMode("host")
        .withExposedPorts()
        .withEnv("BELFRY_LISTEN", "127.0.0.1")
        .withEnv("BELFRY_PORT", Integer.toString(firstPort));
  }

  /** A new client, for the caller to close. */
  public Belfry connect() {
    return Belfry.connect(getServer());
  }

  /** The gRPC API as {@code host:port}, for clients and workers. */
  public String getServer() {
    return address(0);
  }

  /** Kafka as {@code host:port}, for consumers of target topics and for workers. */
  public String getBootstrapServers() {
    return address(KAFKA_OFFSET);
  }

  /** Where {@code /metrics} and the probes are, without a trailing slash. */
  public String getHttpUrl() {
    return "http://" + address(HTTP_OFFSET);
  }

  @Override
  protected void containerIsStarting(InspectContainerResponse container) {
    try {
      var written =
          execInContainer("sh", "-c", "echo \"$0\" >/tmp/kafka-address", getBootstrapServers());
      if (written.getExitCode() != 0) {
        throw new IOException(written.getStderr());
      }
    } catch (IOException e) {
      throw new ContainerLaunchException("cannot tell Kafka its address", e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new ContainerLaunchException("interrupted", e);
    }
  }

  private String address(int offset) {
    return "host".equals(getNetworkMode())
        ? "127.0.0.1:" + (port + offset)
        : getHost() + ":" + getMappedPort(port + offset);
  }
}
