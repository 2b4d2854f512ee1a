package io.belfry.node.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.net.InetAddresses;
import io.belfry.api.Replies;
import io.belfry.client.security.TlsFiles;
import io.belfry.node.limits.Admission;
import io.belfry.node.limits.Limits;
import io.belfry.node.limits.Refusals;
import io.belfry.node.security.Security;
import io.belfry.node.security.SecuritySettings;
import io.belfry.node.security.TestCa;
import io.belfry.node.security.TestSettings;
import io.belfry.node.testing.FreePorts;
import io.belfry.v1.Cluster;
import io.belfry.v1.ClusterServiceGrpc;
import io.belfry.v1.GetClusterRequest;
import io.grpc.stub.StreamObserver;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HttpsTest {
  private final InetSocketAddress address =
      new InetSocketAddress(InetAddresses.forString(FreePorts.HOST), FreePorts.one());
  private final TestCa ca = new TestCa("https");
  @TempDir Path folder;
  private Security security;
  private HttpEndpoints endpoints;

  @AfterEach
  void stop() {
    endpoints.close();
    security.close();
  }

  @Test
  void theApiNeedsACertificateIfGrpcDoesButProbesDoNot() throws IOException {
    start(ca.client("node"), true);
    ca.client("robot").save(folder, "robot");
    var robot =
        new TlsFiles(
            folder.resolve("ca.crt"), folder.resolve("robot.crt"), folder.resolve("robot.key"));

    assertThat(get(anonymous(), "/v1/cluster", "localhost"))
        .startsWith("HTTP/1.1 401")
        .contains("client certificate");
    assertThat(get(anonymous(), "/readyz", "localhost")).startsWith("HTTP/1.1 200");
    assertThat(get(robot, "/v1/cluster", "localhost")).startsWith("HTTP/1.1 200");
  }

  @Test
  void itAnswersToTheNamesInItsCertificate() throws IOException {
    start(ca.server("EC", "Belfry.test", "*.nodes.test"), false);

    for (String host : List.of("belfry.test:7421", "one.nodes.test")) {
      assertThat(get(anonymous(), "/v1/cluster", host)).startsWith("HTTP/1.1 200");
    }
    for (String host : List.of("nodes.test", "a.b.nodes.test", "belfry.test.example")) {
      assertThat(get(anonymous(), "/v1/cluster", host)).startsWith("HTTP/1.1 403");
    }
  }

  private void start(TestCa.Issued certificate, boolean mutual) {
    var tls = TestSettings.tls(folder, ca, certificate, mutual);
    security = Security.start(new SecuritySettings(tls, null, null, false));
    var registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    var site = new SameSite(FreePorts.HOST, List.of());
    endpoints = new HttpEndpoints(address, site, security, registry, () -> null);
    var service =
        new ClusterServiceGrpc.ClusterServiceImplBase() {
          @Override
          public void getCluster(GetClusterRequest request, StreamObserver<Cluster> reply) {
            Replies.now(reply, Cluster::getDefaultInstance);
          }
        };
    var admission = new Admission(Limits.defaults(), new Refusals(registry));
    endpoints.serve(new JsonApi(List.of(service), admission, security.guard()));
  }

  private TlsFiles anonymous() {
    return new TlsFiles(folder.resolve("ca.crt"), null, null);
  }

  private String get(TlsFiles tls, String path, String host) throws IOException {
    try (var socket =
        tls.sslContext().getSocketFactory().createSocket(address.getAddress(), address.getPort())) {
      socket.setSoTimeout(60_000);
      socket
          .getOutputStream()
          .write("GET %s HTTP/1.0\r\nHost: %s\r\n\r\n".formatted(path, host).getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }
}
