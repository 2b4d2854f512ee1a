package io.belfry.deploy;

import static io.belfry.deploy.Workspace.await;
import static io.belfry.deploy.Workspace.texts;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.Locale;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.output.OutputFrame.OutputType;

/** A pod's container, as {@link Kubelet} runs it. */
final class Pod implements AutoCloseable {
  private final JsonNode pod;
  private final JsonNode spec;
  private final String address;
  private final GenericContainer<?> container;

  Pod(JsonNode pod, JsonNode spec, String address, GenericContainer<?> container) {
    this.pod = pod;
    this.spec = spec;
    this.address = address;
    this.container = container;
  }

  static JsonNode named(JsonNode list, String name) {
    return list.valueStream()
        .filter(item -> item.get("name").asText().equals(name))
        .findAny()
        .orElseThrow(() -> new AssertionError("no " + name + " in " + list));
  }

  String name() {
    return pod.at("/metadata/name").asText();
  }

  /** The address of a named port, as {@code host:port}. */
  String endpoint(String port) {
    return address + ":" + port(port);
  }

  /** Calls {@code startupProbe}, {@code readinessProbe} or {@code livenessProbe}. */
  boolean passes(String kind) {
    assertThat(container.isRunning()).as(() -> name() + " runs:\n" + logs()).isTrue();
    JsonNode probe = spec.required(kind);
    if (probe.has("exec")) {
      return exec(texts(probe.at("/exec/command")).toArray()).awaitExit() == 0;
    }
    if (probe.has("tcpSocket")) {
      int port = port(probe.at("/tcpSocket/port").asText());
      try (var socket = new Socket(InetAddress.getByName(address), port)) {
        return socket.isConnected();
      } catch (IOException e) {
        return false;
      }
    }
    JsonNode get = probe.required("httpGet");
    String url =
        get.get("scheme").asText().toLowerCase(Locale.ROOT)
            + "://"
            + endpoint(get.get("port").asText())
            + get.get("path").asText();
    // A kubelet neither checks the certificate nor sends credentials.
    return Program.start("curl", "--silent", "--fail", "--insecure", "--noproxy", "*", url)
            .awaitExit()
        == 0;
  }

  void awaitProbe(String kind) {
    await(kind + " of " + name()).until(() -> passes(kind));
  }

  /** As {@code kubectl exec}. */
  Program exec(Object... command) {
    return Program.start("docker", "exec", container.getContainerId(), command);
  }

  /** As a deletion: its preStop hook, then SIGTERM, then SIGKILL. Returns the exit code. */
  int terminate() {
    exec(texts(spec.at("/lifecycle/preStop/exec/command")).toArray()).awaitSuccess();
    Program.run(
        "docker",
        "stop",
        "-t",
        pod.at("/spec/terminationGracePeriodSeconds"),
        container.getContainerId());
    return awaitExit();
  }

  int awaitExit() {
    return Integer.parseInt(Program.run("docker", "wait", container.getContainerId()).strip());
  }

  String logs() {
    return container.getLogs();
  }

  String stderr() {
    return container.getLogs(OutputType.STDERR);
  }

  @Override
  public void close() {
    container.stop();
  }

  private int port(String name) {
    return named(spec.get("ports"), name).get("containerPort").asInt();
  }
}
