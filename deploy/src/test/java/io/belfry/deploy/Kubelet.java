package io.belfry.deploy;

import static io.belfry.deploy.Workspace.texts;
import static io.belfry.deploy.Workspace.write;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.dockerjava.api.command.CreateContainerCmd;
import com.github.dockerjava.api.model.Capability;
import io.belfry.deploy.Kubernetes.Namespace;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.testcontainers.containers.BindMode;
import org.testcontainers.containers.GenericContainer;

/**
 * Runs a namespace's pods as containers, with their own commands, variables, files, users and
 * limits. They share the host's network, so each gets a loopback address, which takes the place of
 * 0.0.0.0 and 127.0.0.1 in its files. Nothing else is changed.
 */
final class Kubelet implements AutoCloseable {
  private final Namespace namespace;
  private final String subnet = "127.%d.%d.".formatted(randomByte(), randomByte());
  private final Map<String, String> addresses = new HashMap<>();
  private final List<Pod> running = new ArrayList<>();

  Kubelet(Namespace namespace) {
    this.namespace = namespace;
  }

  /** Runs its init containers to their end, and starts its one container. */
  Pod run(JsonNode pod) {
    var inputs = new PodInputs(namespace, pod);
    Path folder = Workspace.folder(pod.at("/metadata/name").asText());
    write(folder.resolve("hosts"), hosts(pod));
    for (JsonNode container : pod.at("/spec/initContainers")) {
      Pod init = start(pod, container, inputs, folder);
      assertThat(init.awaitExit()).as(init.logs()).isZero();
    }
    assertThat(pod.at("/spec/containers")).hasSize(1);
    return start(pod, pod.at("/spec/containers/0"), inputs, folder);
  }

  /** Waits for the pods of a release's component, and runs them. */
  List<Pod> run(String release, String component, int count) {
    String selector = "app.kubernetes.io/instance=%s,app.kubernetes.io/component=%s";
    return namespace.awaitPods(selector.formatted(release, component), count).stream()
        .map(this::run)
        .toList();
  }

  @Override
  public void close() {
    running.forEach(Pod::close);
  }

  private Pod start(JsonNode pod, JsonNode spec, PodInputs inputs, Path folder) {
    Map<String, String> environment = inputs.environment(spec);
    GenericContainer<?> container = new GenericContainer<>(spec.get("image").asText());
    container.withNetworkMode("host").withEnv(environment);
    container.withFileSystemBind(
        folder.resolve("hosts").toString(), "/etc/hosts", BindMode.READ_ONLY);
    var writable = new HashMap<String, String>();
    for (JsonNode mount : spec.get("volumeMounts")) {
      String path = mount.get("mountPath").asText();
      JsonNode volume = Pod.named(pod.at("/spec/volumes"), mount.get("name").asText());
      if (volume.has("emptyDir") || volume.has("persistentVolumeClaim")) {
        writable.put(path, "exec,uid=" + pod.at("/spec/securityContext/runAsUser"));
      } else {
        Path files = folder.resolve(mount.get("name").asText());
        inputs.files(volume).forEach((name, text) -> write(files.resolve(name), at(pod, text)));
        container.withFileSystemBind(files.toString(), path, BindMode.READ_ONLY);
      }
    }
    container.withTmpFs(writable);
    container.withCreateContainerCmdModifier(
        create -> {
          if (spec.has("command")) {
            create.withEntrypoint(words(spec.get("command"), environment));
          }
          create.withCmd(words(spec.path("args"), environment));
          confine(create, pod.at("/spec/securityContext"), spec);
        });
    container.withLogConsumer(
        frame -> Workspace.append(folder.resolve("stderr"), frame.getUtf8String()));
    var started = new Pod(pod, spec, address(pod), container);
    running.add(started);
    container.start();
    return started;
  }

  private static List<String> words(JsonNode list, Map<String, String> environment) {
    return texts(list).stream().map(word -> PodInputs.expand(word, environment)).toList();
  }

  private static void confine(CreateContainerCmd create, JsonNode podContext, JsonNode spec) {
    JsonNode context = spec.get("securityContext");
    String memory = spec.at("/resources/limits/memory").asText();
    create.withUser(podContext.get("runAsUser") + ":" + podContext.get("runAsGroup"));
    create
        .getHostConfig()
        .withMemory(
            Long.parseLong(memory.replaceAll("[MG]i", "")) << (memory.endsWith("Gi") ? 30 : 20))
        .withReadonlyRootfs(context.get("readOnlyRootFilesystem").asBoolean())
        .withSecurityOpts(
            List.of("no-new-privileges:" + !context.get("allowPrivilegeEscalation").asBoolean()))
        .withCapDrop(
            texts(context.at("/capabilities/drop")).stream()
                .map(Capability::valueOf)
                .toArray(Capability[]::new));
  }

  /** What the cluster's DNS would answer. A Service stands for all the pods that it selects. */
  private String hosts(JsonNode self) {
    var lines = new StringBuilder();
    lines.append(address(self)).append(" localhost\n");
    lines.append(Workspace.LOOPBACK).append(" kubernetes.default.svc\n");
    JsonNode pods = namespace.get("pods").get("items");
    for (JsonNode service : namespace.get("services").get("items")) {
      String name = service.at("/metadata/name").asText();
      String host = name + "." + namespace.name() + ".svc.cluster.local";
      for (JsonNode pod : pods) {
        JsonNode labels = pod.at("/metadata/labels");
        if (labels.properties().containsAll(service.at("/spec/selector").properties())) {
          lines.append(address(pod)).append(' ').append(host).append('\n');
          if (pod.at("/spec/subdomain").asText().equals(name)) {
            lines.append(
                "%s %s.%s\n".formatted(address(pod), pod.at("/spec/hostname").asText(), host));
          }
        }
      }
    }
    return lines.toString();
  }

  private String at(JsonNode pod, String text) {
    return text.replace("127.0.0.1", "0.0.0.0").replace("0.0.0.0", address(pod));
  }

  private String address(JsonNode pod) {
    String next = subnet + (addresses.size() + 1);
    return addresses.computeIfAbsent(pod.at("/metadata/name").asText(), name -> next);
  }

  private static int randomByte() {
    return ThreadLocalRandom.current().nextInt(1, 255);
  }
}
