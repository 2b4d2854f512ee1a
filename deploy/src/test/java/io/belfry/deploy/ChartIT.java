package io.belfry.deploy;

import static io.belfry.deploy.Workspace.CHART;
import static io.belfry.deploy.Workspace.parse;
import static io.belfry.deploy.Workspace.read;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.belfry.deploy.Kubernetes.Namespace;
import java.io.ByteArrayInputStream;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Helm and the chart, against a real API server that enforces the restricted level. */
class ChartIT {
  private static final String ALL = "app.kubernetes.io/name=belfry";

  private static Kubernetes kubernetes;
  private static Namespace unused;

  @BeforeAll
  static void start() {
    kubernetes = Kubernetes.shared();
    unused = kubernetes.newNamespace("unused");
  }

  @Test
  void lintFindsNothingAndTheVersionIsTheProjects() {
    Program.run("helm", "lint", "--strict", CHART);
    assertThat(parse(read(CHART.resolve("Chart.yaml"))).get("appVersion").asText())
        .isEqualTo(Workspace.VERSION);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          nodes.replicas=3                          | nodes
          node.replica=3                            | replica
          node.shards=0                             | shards
          node.publishers=some                      | publishers
          node.defaultZone=Zurich                   | defaultZone
          node.resources.limits.memory=2GB          | memory
          node.extraSettings.listen=localhost       | node.extraSettings.listen
          logFormat=xml                             | logFormat
          kafka.servers=kafka                       | servers
          kafka.caSecret.name=ca                    | caSecret
          kafka.jaasSecret.name=a,kafka.jaasSecret.key=b | kafka.jaasSecret
          zookeeper.bundled.replicas=2              | replicas
          workers.mail.concurency=4                 | concurency
          workers.Mail.replicas=1                   | Mail
          workers.mail.handlers[0].name=send        | handlers
          workers.mail.autoscaling.enabled=true     | monitoring.prometheusUrl
          workers.a.autoscaling.enabled=true,monitoring.prometheusUrl=http://p | serviceMonitor
          access.grants[0].role=root                | role
          credentials.existingSecret=own            | worker-default-token
          apply.schedules[0].name=a                 | apply.enabled
          apply.enabled=true,apply.schedules[0].name=7 | name
          consoleIngress.enabled=true               | consoleIngress.host
          ingress.enabled=true                      | ingress.host
          tls.existingSecret=a,tls.issuerRef.name=b | tls.issuerRef
          """)
  void aWrongValueFailsTheInstallWithItsName(String values, String name) {
    Program helm = unused.helm("install", "wrong", CHART, "--set", values);
    assertThat(helm.awaitExit()).isNotZero();
    assertThat(helm.stderr()).contains(name);
  }

  @Test
  void aBareInstallIsAdmittedAndItsSecretsSurviveUpgrades() throws Exception {
    Namespace namespace = kubernetes.newNamespace("bare");
    namespace.helm("install", "belfry", CHART).awaitSuccess();
    List<JsonNode> pods = namespace.awaitPods(ALL, 6);
    assertThat(pods)
        .allSatisfy(
            pod -> {
              assertThat(pod.at("/spec/enableServiceLinks").asBoolean(true)).isFalse();
              assertThat(pod.findValuesAsText("readOnlyRootFilesystem")).containsOnly("true");
              assertThat(pod.findValues("serviceAccountToken")).isEmpty();
              assertThat(pod.findValuesAsText("key")).doesNotContain("ca.key");
            });
    JsonNode credentials = namespace.get("secret", "belfry-credentials").get("data");
    JsonNode tls = namespace.get("secret", "belfry-tls").get("data");
    JsonNode template = namespace.get("statefulset", "belfry").at("/spec/template");

    namespace.release("belfry", "workers: {mail: {replicas: 0}}");

    assertThat(namespace.get("secret", "belfry-credentials").get("data").properties())
        .containsAll(credentials.properties())
        .hasSize(credentials.size() + 1);
    assertThat(namespace.get("secret", "belfry-tls").get("data")).isEqualTo(tls);
    assertThat(namespace.get("statefulset", "belfry").at("/spec/template"))
        .as("a new pool restarts no node")
        .isEqualTo(template);
    assertThat(namespace.get("deployment", "belfry-worker-mail").at("/spec/replicas").asInt(-1))
        .isZero();

    namespace.release(
        "belfry", "{tls: {extraNames: [belfry.example.com, 192.0.2.1]}, node: {publishers: all}}");

    X509Certificate renewed = certificate(namespace.secret("belfry-tls", "tls.crt"));
    renewed.verify(certificate(Kubernetes.decode(tls.get("ca.crt"))).getPublicKey());
    assertThat(renewed.getSubjectAlternativeNames())
        .contains(List.of(2, "belfry.example.com"), List.of(7, "192.0.2.1"));
    assertThat(namespace.get("statefulset", "belfry").at("/spec/template"))
        .as("a new setting restarts the nodes")
        .isNotEqualTo(template);
  }

  @Test
  void theLevelIsReallyEnforced() {
    Program pod = unused.kubectl("run", "plain", "--image=belfry");
    assertThat(pod.awaitExit()).isNotZero();
    assertThat(pod.stderr()).contains("violates PodSecurity \"restricted");
  }

  @ParameterizedTest
  @ValueSource(strings = {"strimzi", "msk"})
  void theProductionExamplesAreAdmittedAndMakeNoSecretOrBroker(String kafka) {
    Namespace namespace = kubernetes.newNamespace(kafka);
    var examples = CHART.resolve("examples");
    Object[] files = {
      "--values=" + examples.resolve("production.yaml"),
      "--values=" + examples.resolve("cert-manager.yaml"),
      "--values=" + examples.resolve(kafka + ".yaml")
    };
    Program.run("helm", "lint", "--strict", CHART, files);
    namespace.release(
        "jobs",
        """
        monitoring: {prometheusRule: {runbookUrl: 'https://example.com/b'}}
        consoleIngress: {enabled: true, host: console.example.com, tlsSecret: console}
        """,
        files);

    assertThat(namespace.awaitPods(ALL, 7))
        .extracting(pod -> pod.at("/metadata/labels/app.kubernetes.io~1component").asText())
        .containsOnly("node", "zookeeper", "worker-hooks");
    assertThat(namespace.get("secrets", "--selector", ALL).get("items")).isEmpty();
    assertThat(Workspace.texts(namespace.get("certificate", "jobs-belfry").at("/spec/dnsNames")))
        .contains("*.jobs-belfry-nodes." + kafka + ".svc.cluster.local", "belfry.example.com");
    assertThat(namespace.get("ingress", "jobs-belfry").findValuesAsText("host"))
        .containsExactly("belfry.example.com");
    assertThat(
            namespace.get("ingress", "jobs-belfry-console").findValue("port").get("name").asText())
        .isEqualTo("http");
    assertThat(namespace.get("configmap", "jobs-belfry").at("/data/belfry.yaml").asText())
        .contains("http-hosts: console.example.com");
    assertThat(namespace.get("prometheusrule", "jobs-belfry").findValuesAsText("runbook_url"))
        .isNotEmpty()
        .allMatch(url -> url.startsWith("https://example.com/b#belfry"));
    assertThat(
            parse(namespace.get("configmap", "jobs-belfry").at("/data/belfry.yaml").asText())
                .get("kafka-properties")
                .get("security.protocol")
                .asText())
        .isEqualTo("SASL_SSL");
  }

  @Test
  void emptyListsOfPeersLetNoOutsiderIn() {
    Namespace namespace = kubernetes.newNamespace("closed");
    namespace.release("belfry", "networkPolicy: {grpcFrom: [], httpFrom: []}");

    JsonNode policies = namespace.get("networkpolicies").get("items");
    assertThat(policies.findValuesAsText("app.kubernetes.io/component"))
        .containsOnly("node", "kafka", "zookeeper", "worker-default");
    assertThat(policies.findValues("namespaceSelector")).isEmpty();
    assertThat(policies.findValues("ingress"))
        .flatMap(rules -> rules.valueStream().toList())
        .isNotEmpty()
        .allMatch(rule -> !rule.path("from").isEmpty());
  }

  private static X509Certificate certificate(String pem) throws GeneralSecurityException {
    return (X509Certificate)
        CertificateFactory.getInstance("X.509")
            .generateCertificate(new ByteArrayInputStream(pem.getBytes(UTF_8)));
  }
}
