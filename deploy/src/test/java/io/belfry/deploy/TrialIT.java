package io.belfry.deploy;

import static io.belfry.deploy.Workspace.await;
import static io.belfry.deploy.Workspace.parse;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.hash.Hashing;
import io.belfry.deploy.Kubernetes.Namespace;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.errors.SaslAuthenticationException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** The chart's pods at work: three nodes and a worker, over its own Kafka and ZooKeeper. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class TrialIT {
  private static final int LAST = Order.DEFAULT + 1;
  private static final int UNAUTHENTICATED = 10;
  private static final int DENIED = 11;

  private static Namespace namespace;
  private static Kubelet kubelet;
  private static Prometheus prometheus;
  private static Pod kafka;
  private static List<Pod> nodes;
  private static List<Boolean> readyWithoutKafka;

  @BeforeAll
  static void install() {
    Images.require();
    Program.require("prometheus", "curl");
    var kubernetes = Kubernetes.shared();
    namespace = kubernetes.newNamespace("trial");
    kubelet = new Kubelet(namespace);
    String notes =
        namespace.release(
            "belfry",
            """
            access:
              kubernetes: {enabled: true, jwksUrl: "https://kubernetes.default.svc:%d/openid/v1/jwks"}
              grants:
                - {who: "kubernetes:system:serviceaccount:trial:invoices", role: editor, namespaces: [billing]}
            workers:
              default:
                handlers: [{name: fail, command: [sh, -c, exit 1]}]
              scaled:
                autoscaling: {enabled: true}
            monitoring:
              serviceMonitor: {enabled: true, interval: 2s}
              prometheusRule: {enabled: true}
              dashboard: {enabled: true}
              prometheusUrl: http://prometheus:9090
            """
                .formatted(kubernetes.port()),
            imagesAndPort());

    kubelet.run("belfry", "zookeeper", 1).get(0).awaitProbe("readinessProbe");
    nodes = kubelet.run("belfry", "node", 3);
    nodes.forEach(node -> node.awaitProbe("startupProbe"));
    readyWithoutKafka = nodes.stream().map(node -> node.passes("readinessProbe")).toList();
    kafka = kubelet.run("belfry", "kafka", 1).get(0);
    kafka.awaitProbe("readinessProbe");
    nodes.forEach(node -> node.awaitProbe("readinessProbe"));
    prometheus = new Prometheus(namespace, "belfry", nodes);
    kubelet.run("belfry", "worker-default", 1);

    var firstCommand = Pattern.compile("exec belfry-0 -- (belfry create .*)").matcher(notes);
    assertThat(firstCommand.find()).as(notes).isTrue();
    nodes.get(0).exec("sh", "-c", firstCommand.group(1)).awaitSuccess();
    belfry(nodes.get(1), "create", "tick", "--when", "every 1s", "--handler", "echo");
    belfry(nodes.get(1), "create", "broken", "--handler", "fail", "--max-attempts", 1);
    belfry(
        nodes.get(2),
        "create",
        "waits",
        "--when",
        "in 1s",
        "--handler",
        "echo",
        "--queue",
        "scaled");
  }

  @AfterAll
  static void stop() {
    if (prometheus != null) {
      prometheus.close();
    }
    if (kubelet != null) {
      kubelet.close();
    }
  }

  @Test
  void nodesWaitForKafkaAliveButNotReady() {
    assertThat(readyWithoutKafka).containsExactly(false, false, false);
    assertThat(nodes).allMatch(node -> node.passes("livenessProbe"));
  }

  @Test
  void theNodesFormOneClusterAndTheFirstScheduleOfTheNotesFires() {
    assertThat(belfry(nodes.get(2), "cluster"))
        .contains(nodes.stream().map(node -> node.name() + ".belfry-nodes.trial.svc").toList());
    await("a run").until(() -> belfry(nodes.get(1), "history", "hello").contains("SUCCEEDED"));
  }

  @Test
  void aNodeIsNotRootCannotWriteItsImageAndHasAHeapWithinItsLimit() {
    Pod node = nodes.get(0);
    assertThat(node.exec("id", "-u").awaitSuccess()).isEqualTo("1000\n");
    assertThat(node.exec("grep", " / ", "/proc/mounts").awaitSuccess()).contains(" ro,");
    await("the heap's size")
        .untilAsserted(
            () ->
                assertThat(prometheus.values("jvm_memory_max_bytes{area='heap'} / 2^30 > 0"))
                    .hasSize(3)
                    .allSatisfy(share -> assertThat(share).isBetween(0.59, 0.61)));
  }

  @Test
  void theLogIsJson() {
    assertThat(nodes.get(0).stderr().lines())
        .isNotEmpty()
        .allSatisfy(
            line ->
                assertThat(parse(line).fieldNames())
                    .toIterable()
                    .contains("time", "level", "message"));
  }

  @Test
  void theApiAndKafkaTurnAwayThoseWithoutCredentials() {
    assertThat(as("wrong", "list").awaitExit()).isEqualTo(UNAUTHENTICATED);
    assertThat(
            as(namespace.secret("belfry-credentials", "worker-default-token"), "delete", "tick")
                .awaitExit())
        .isEqualTo(DENIED);
    try (var admin =
        Admin.create(
            Map.<String, Object>of(
                "bootstrap.servers",
                kafka.endpoint("kafka"),
                "security.protocol",
                "SASL_PLAINTEXT",
                "sasl.mechanism",
                "PLAIN",
                "sasl.jaas.config",
                "org.apache.kafka.common.security.plain.PlainLoginModule required"
                    + " username=belfry password=\"${env:PASSWORD}\";"))) {
      assertThatThrownBy(() -> admin.listTopics().names().get())
          .hasCauseInstanceOf(SaslAuthenticationException.class);
    }
  }

  @Test
  void aServiceAccountHasTheRightsThatTheValuesGrantIt() {
    namespace.kubectl("create", "serviceaccount", "invoices").awaitSuccess();
    String token =
        namespace.kubectl("create", "token", "invoices", "--audience=belfry").awaitSuccess();
    String forAnother = namespace.kubectl("create", "token", "invoices").awaitSuccess();

    as(token, "create", "billing/invoice", "--handler", "echo").awaitSuccess();
    assertThat(as(token, "delete", "tick").awaitExit()).isEqualTo(DENIED);
    assertThat(as(forAnother, "get", "billing/invoice").awaitExit()).isEqualTo(UNAUTHENTICATED);
  }

  @Test
  void aNodesPodCanExportTheCluster() {
    String export = "belfry export - --config /etc/belfry/config/belfry.yaml >/tmp/backup";
    assertThat(
            nodes
                .get(2)
                .exec("sh", "-c", export + " && belfry restore /tmp/backup --check --output json")
                .awaitSuccess())
        .containsPattern("\"schedules\": *\"?[4-6]");
  }

  @Test
  void helmTestFiresASchedule() {
    try (Program helm = namespace.helm("test", "belfry")) {
      Pod test = kubelet.run(namespace.awaitObject("pod/belfry-test"));
      assertThat(test.awaitExit()).as(test.logs()).isZero();
      assertThat(test.logs()).contains("SUCCEEDED");
      markSucceeded(test);
      assertThat(helm.awaitSuccess()).containsPattern("Phase: +Succeeded");
    }
  }

  @Test
  void prometheusAnswersEveryQueryOfTheDashboard() {
    JsonNode dashboard =
        parse(namespace.get("configmap", "belfry-dashboard").at("/data/belfry.json").asText());
    assertThat(dashboard.findValuesAsText("expr")).hasSizeGreaterThan(20);
    for (String query : dashboard.findValuesAsText("expr")) {
      await(query)
          .untilAsserted(
              () ->
                  assertThat(prometheus.values(filledIn(query)))
                      .isNotEmpty()
                      .noneMatch(value -> value.isNaN()));
    }
    for (var expected : Map.of("namespace", "trial", "job", "belfry").entrySet()) {
      String query =
          Pod.named(dashboard.at("/templating/list"), expected.getKey()).get("query").asText();
      var call = Pattern.compile("label_values\\((.*), (\\w+)\\)").matcher(filledIn(query));
      assertThat(call.matches()).isTrue();
      assertThat(prometheus.labelValues(call.group(1), call.group(2)))
          .containsExactly(expected.getValue());
    }
  }

  @Test
  void everySeriesOfTheAlertsExistsAndAFailedRunRaisesOne() {
    await("the alert")
        .untilAsserted(
            () -> {
              // A counter's first sample is no increase, so fail one more run.
              belfry(nodes.get(0), "trigger", "broken");
              assertThat(
                      prometheus.values(
                          "ALERTS{alertname='BelfryDeadLetters', alertstate='firing'}"))
                  .hasSize(1);
            });
    assertThat(prometheus.rules()).isNotEmpty();
    for (JsonNode rule : prometheus.rules()) {
      assertThat(rule.get("health").asText()).isEqualTo("ok");
      var selectors = Pattern.compile("belfry_\\w+\\{[^}]*}").matcher(rule.get("query").asText());
      assertThat(selectors.results())
          .isNotEmpty()
          .allSatisfy(
              series -> {
                assertThat(series.group()).contains("namespace=\"trial\"");
                assertThat(prometheus.values(series.group())).as(series.group()).isNotEmpty();
              });
    }
  }

  @Test
  void theAutoscalerSeesTheBacklogOfItsQueue() {
    JsonNode trigger = namespace.get("scaledobject", "belfry-worker-scaled").at("/spec/triggers/0");
    await("the backlog")
        .untilAsserted(
            () ->
                assertThat(prometheus.values(trigger.at("/metadata/query").asText()))
                    .containsExactly(1.0));
  }

  @Test
  @Order(LAST)
  void anUpgradeAppliesTheSchedulesOfItsValuesAndPrunesItsOwn() {
    String earlier = "echo 'schedules: [{name: chart/old, when: never, handler: echo}]'";
    nodes.get(0).exec("sh", "-c", earlier + " | belfry apply -f - --set helm").awaitSuccess();
    Path values =
        Workspace.write(
            Workspace.folder("values").resolve("values.yaml"),
            """
            apply:
              enabled: true
              calendars: [{name: chart/days, deny: [2027-12-24]}]
              queues: [{name: chart/default, concurrency: 1000000}]
              schedules:
                - {name: chart/new, when: daily at 04:17, calendar: days, handler: echo, payload: "007"}
            """);

    try (Program helm =
        namespace.helm(
            "upgrade", "belfry", Workspace.CHART, "--reuse-values", "--values", values)) {
      Pod job = kubelet.run("belfry", "apply", 1).get(0);
      assertThat(job.awaitExit()).as(job.logs()).isZero();
      assertThat(job.logs())
          .contains(
              "1 calendar: 1 created", "1 queue: 1 created", "2 schedules: 1 created, 1 pruned");
      markSucceeded(job);
      helm.awaitSuccess();
    }

    assertThat(belfry(nodes.get(1), "list", "--all-namespaces", "--output", "yaml"))
        .contains("name: chart/new", "payload: '007'", "name: tick")
        .doesNotContain("chart/old");
  }

  @Test
  @Order(LAST + 1)
  void runsGoOnWhenThePodsOfTheOwnerAndOfTheWorkersNodeAreDeleted() {
    Pod owner = await("an owner").until(TrialIT::owners, found -> found.size() == 1).get(0);
    var deleted =
        nodes.stream()
            .filter(
                node ->
                    node.equals(owner) || node.stderr().contains("has come for default/default"))
            .toList();

    for (Pod node : deleted) {
      assertThat(node.terminate()).as("the exit code after SIGTERM").isEqualTo(143);
    }

    Pod left = nodes.stream().filter(node -> !deleted.contains(node)).findAny().orElseThrow();
    belfry(left, "create", "afterwards", "--when", "in 1s", "--handler", "echo");
    await("a run").until(() -> belfry(left, "history", "afterwards").contains("SUCCEEDED"));
  }

  @Test
  @Order(LAST + 2)
  void aSecondReleaseUsesExistingBrokersAndSecretsWithAZooKeeperEnsemble() {
    nodes.forEach(Pod::close);
    String token = "the-second-admin";
    namespace
        .kubectl(
            "create",
            "secret",
            "generic",
            "own",
            "--from-literal=admin-token=" + token,
            "--from-literal=cluster-secret=the-second-cluster-secret",
            "--from-literal=zookeeper-password=the-second-password",
            "--from-literal=jaas=org.apache.kafka.common.security.plain.PlainLoginModule required"
                + " username=\"belfry\" password=\"%s\";"
                    .formatted(namespace.secret("belfry-credentials", "kafka-password")))
        .awaitSuccess();
    namespace.release(
        "second",
        """
        node: {replicas: 1, prefix: second, shards: 2}
        workers: {default: {enabled: false}}
        credentials: {existingSecret: own}
        access: {tokens: [{name: admin, sha256: "%s"}]}
        zookeeper: {bundled: {replicas: 3}}
        kafka:
          servers: belfry-kafka.trial.svc.cluster.local:9092
          properties: {security.protocol: SASL_PLAINTEXT, sasl.mechanism: PLAIN}
          jaasSecret: {name: own, key: jaas}
        """
            .formatted(Hashing.sha256().hashString(token, UTF_8)),
        imagesAndPort());

    kubelet.run("second", "zookeeper", 3).forEach(server -> server.awaitProbe("readinessProbe"));
    Pod node = kubelet.run("second", "node", 1).get(0);
    node.awaitProbe("readinessProbe");

    belfry(node, "create", "once", "--when", "in 1s", "--handler", "echo");
    await("a firing").until(() -> belfry(node, "history", "once").contains("QUEUED"));
  }

  /** As a real kubelet would. */
  private static void markSucceeded(Pod pod) {
    namespace
        .kubectl(
            "patch",
            "pod",
            pod.name(),
            "--subresource=status",
            "--patch={\"status\":{\"phase\":\"Succeeded\"}}")
        .awaitSuccess();
  }

  private static Object[] imagesAndPort() {
    String[] belfry = Images.BELFRY.get().split(":", -1);
    return new Object[] {
      "--set=image.repository=" + belfry[0],
      "--set=kafka.trial.image=" + Images.KAFKA.get(),
      "--set=zookeeper.bundled.image=" + Images.ZOOKEEPER.get(),
      "--set=node.port=" + Workspace.freePorts(2)
    };
  }

  private static List<Pod> owners() {
    String owns = "belfry_shards_owned{instance='%s'} == 8";
    return nodes.stream()
        .filter(node -> !prometheus.values(owns.formatted(node.endpoint("http"))).isEmpty())
        .toList();
  }

  private static String belfry(Pod pod, Object... arguments) {
    return pod.exec("belfry", arguments).awaitSuccess();
  }

  private static Program as(String token, Object... arguments) {
    return nodes
        .get(0)
        .exec("env", "BELFRY_TOKEN_FILE=", "BELFRY_TOKEN=" + token.strip(), "belfry", arguments);
  }

  private static String filledIn(String query) {
    return query
        .replace("$namespace", "trial")
        .replace("$job", "belfry")
        .replace("$__rate_interval", "1m");
  }
}
