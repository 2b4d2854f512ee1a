package io.belfry.deploy;

import static io.belfry.deploy.Workspace.CHART;
import static io.belfry.deploy.Workspace.LOOPBACK;
import static io.belfry.deploy.Workspace.await;
import static io.belfry.deploy.Workspace.write;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Suppliers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPairGenerator;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.function.Supplier;

/**
 * A real API server on loopback, with the controllers that make pods. Nothing runs those pods but
 * {@link Kubelet}. All tests share one.
 */
final class Kubernetes {
  private static final Supplier<Kubernetes> SHARED = Suppliers.memoize(Kubernetes::new);
  private static final List<String> CUSTOM_KINDS =
      List.of(
          "monitoring.coreos.com/v1/ServiceMonitor",
          "monitoring.coreos.com/v1/PrometheusRule",
          "cert-manager.io/v1/Certificate",
          "keda.sh/v1alpha1/ScaledObject");

  private final Path folder = Workspace.folder("kubernetes");
  private final Path certificate = folder.resolve("apiserver.crt");
  private final Path config = folder.resolve("kubeconfig");
  private final int port = Workspace.freePorts(3);

  private Kubernetes() {
    startApiServer(startEtcd());
    Program.start(
        "kube-controller-manager",
        "--kubeconfig=" + config,
        "--secure-port=0",
        "--leader-elect=false",
        "--root-ca-file=" + certificate,
        "--controllers=statefulset,deployment,replicaset,job,serviceaccount,root-ca-cert-publisher");
    defineCustomKinds();
  }

  /** Skips the test if a program is missing. */
  static Kubernetes shared() {
    Program.require("etcd", "kube-apiserver", "kube-controller-manager", "kubectl", "helm");
    return SHARED.get();
  }

  int port() {
    return port;
  }

  /** A new namespace that admits only pods of the restricted level. */
  Namespace newNamespace(String name) {
    var namespace = new Namespace(name);
    namespace.apply(
        """
        apiVersion: v1
        kind: Namespace
        metadata:
          name: %s
          labels: {pod-security.kubernetes.io/enforce: restricted}
        """
            .formatted(name));
    namespace.awaitObject("serviceaccount/default");
    return namespace;
  }

  /** kubectl and Helm in one namespace. */
  final class Namespace {
    private final String name;
    private final Object[] flags;

    private Namespace(String name) {
      this.name = name;
      this.flags = new Object[] {"--kubeconfig=" + config, "--namespace=" + name};
    }

    String name() {
      return name;
    }

    Program kubectl(Object... arguments) {
      return Program.start("kubectl", flags, "--cache-dir=" + folder.resolve("cache"), arguments);
    }

    Program helm(Object... arguments) {
      return Program.start("helm", flags, arguments);
    }

    /** Installs or upgrades the chart with these values, and returns its notes. */
    String release(String release, String values, Object... arguments) {
      Path file = write(Workspace.folder("values").resolve("values.yaml"), values);
      return helm("upgrade", "--install", release, CHART, arguments, "--values", file)
          .awaitSuccess();
    }

    void apply(String manifest) {
      Path file = write(Workspace.folder("manifest").resolve("manifest.yaml"), manifest);
      kubectl("apply", "--filename", file).awaitSuccess();
    }

    JsonNode get(Object... what) {
      return Workspace.parse(kubectl("get", "--output=json", what).awaitSuccess());
    }

    JsonNode awaitObject(String what) {
      await(what).until(() -> kubectl("get", what).awaitExit() == 0);
      return get(what);
    }

    /** Waits for the controllers to make this many pods, which the API server has then admitted. */
    List<JsonNode> awaitPods(String selector, int count) {
      return await(count + " pods with " + selector)
          .until(
              () -> get("pods", "--selector", selector).get("items").valueStream().toList(),
              pods -> pods.size() == count);
    }

    String secret(String secret, String key) {
      return decode(get("secret", secret).get("data").get(key));
    }
  }

  static String decode(JsonNode base64) {
    return new String(Base64.getDecoder().decode(base64.asText()), UTF_8);
  }

  private String startEtcd() {
    String clients = "http://" + LOOPBACK + ":" + (port + 1);
    Program.start(
        "etcd",
        "--data-dir=" + folder.resolve("etcd"),
        "--listen-client-urls=" + clients,
        "--advertise-client-urls=" + clients,
        "--listen-peer-urls=http://" + LOOPBACK + ":" + (port + 2));
    return clients;
  }

  private void startApiServer(String etcd) {
    String token = UUID.randomUUID().toString();
    Path key = write(folder.resolve("signing.key"), newSigningKey());
    Program.start(
        "kube-apiserver",
        "--etcd-servers=" + etcd,
        "--bind-address=" + LOOPBACK,
        "--advertise-address=" + LOOPBACK,
        "--endpoint-reconciler-type=none",
        "--secure-port=" + port,
        "--cert-dir=" + folder,
        "--service-cluster-ip-range=10.96.0.0/24",
        "--authorization-mode=RBAC",
        "--token-auth-file=" + write(folder.resolve("tokens"), token + ",admin,1,system:masters"),
        "--service-account-issuer=https://kubernetes.default.svc.cluster.local",
        "--service-account-key-file=" + key,
        "--service-account-signing-key-file=" + key);
    write(
        config,
        """
        apiVersion: v1
        kind: Config
        clusters: [{name: test, cluster: {server: "https://%s:%d", certificate-authority: "%s"}}]
        users: [{name: admin, user: {token: "%s"}}]
        contexts: [{name: test, context: {cluster: test, user: admin}}]
        current-context: test
        """
            .formatted(LOOPBACK, port, certificate, token));
    await("the API server's certificate").until(() -> Files.exists(certificate));
    await("the API server")
        .untilAsserted(
            () -> new Namespace("default").kubectl("get", "--raw=/readyz").awaitSuccess());
  }

  /** With no schema: the operators' own definitions are not at hand. */
  private void defineCustomKinds() {
    var manifest = new StringBuilder();
    for (String name : CUSTOM_KINDS) {
      String[] parts = name.split("/", -1);
      manifest.append(
          """
          ---
          apiVersion: apiextensions.k8s.io/v1
          kind: CustomResourceDefinition
          metadata: {name: %4$ss.%1$s}
          spec:
            group: %1$s
            scope: Namespaced
            names: {kind: %3$s, plural: %4$ss}
            versions:
              - name: %2$s
                served: true
                storage: true
                schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
          """
              .formatted(parts[0], parts[1], parts[2], parts[2].toLowerCase(Locale.ROOT)));
    }
    var cluster = new Namespace("default");
    cluster.apply(manifest.toString());
    await("the custom kinds")
        .untilAsserted(
            () ->
                cluster
                    .kubectl("wait", "--for=condition=Established", "crd", "--all")
                    .awaitSuccess());
  }

  private static String newSigningKey() {
    try {
      byte[] key = KeyPairGenerator.getInstance("RSA").generateKeyPair().getPrivate().getEncoded();
      return "-----BEGIN PRIVATE KEY-----\n%s\n-----END PRIVATE KEY-----\n"
          .formatted(Base64.getMimeEncoder().encodeToString(key));
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError(e);
    }
  }
}
