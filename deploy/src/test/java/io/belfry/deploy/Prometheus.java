package io.belfry.deploy;

import static io.belfry.deploy.Workspace.LOOPBACK;
import static io.belfry.deploy.Workspace.write;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.belfry.deploy.Kubernetes.Namespace;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.util.List;

/** A real Prometheus, set up as its operator would from a ServiceMonitor and a PrometheusRule. */
final class Prometheus implements AutoCloseable {
  private final HttpClient http = HttpClient.newHttpClient();
  private final String address = LOOPBACK + ":" + Workspace.freePorts(1);
  private final Program program;

  Prometheus(Namespace namespace, String release, List<Pod> nodes) {
    Path folder = Workspace.folder("monitoring");
    JsonNode endpoint = namespace.get("servicemonitor", release).at("/spec/endpoints/0");
    JsonNode job = endpoint.at("/relabelings/0");
    write(
        folder.resolve("rules.yaml"),
        namespace.get("prometheusrule", release).get("spec").toString());
    write(folder.resolve("token"), secret(namespace, endpoint.at("/authorization/credentials")));
    write(folder.resolve("ca.crt"), secret(namespace, endpoint.at("/tlsConfig/ca/secret")));
    String config =
        """
        global: {evaluation_interval: 1s}
        rule_files: [rules.yaml]
        scrape_configs:
          - job_name: monitor
            scheme: %s
            metrics_path: %s
            scrape_interval: %s
            authorization: {credentials_file: token}
            tls_config: {ca_file: ca.crt, server_name: %s}
            relabel_configs: [{target_label: %s, replacement: %s}]
            static_configs: [{targets: %s, labels: {namespace: %s}}]
        """
            .formatted(
                endpoint.get("scheme"),
                endpoint.get("path"),
                endpoint.get("interval"),
                endpoint.at("/tlsConfig/serverName"),
                job.get("targetLabel"),
                job.get("replacement"),
                nodes.stream()
                    .map(node -> '"' + node.endpoint(endpoint.get("port").asText()) + '"')
                    .toList(),
                namespace.name());
    program =
        Program.start(
            "prometheus",
            "--config.file=" + write(folder.resolve("prometheus.yaml"), config),
            "--storage.tsdb.path=" + folder.resolve("data"),
            "--web.listen-address=" + address);
  }

  /** The value of each series that the query gives now. */
  List<Double> values(String query) {
    return call("query?query=" + URLEncoder.encode(query, UTF_8))
        .get("result")
        .valueStream()
        .map(series -> Double.valueOf(series.at("/value/1").asText()))
        .toList();
  }

  List<String> labelValues(String series, String label) {
    return Workspace.texts(
        call("label/" + label + "/values?match%5B%5D=" + URLEncoder.encode(series, UTF_8)));
  }

  JsonNode rules() {
    return call("rules").at("/groups/0/rules");
  }

  @Override
  public void close() {
    program.close();
  }

  private JsonNode call(String path) {
    var request = HttpRequest.newBuilder(URI.create("http://" + address + "/api/v1/" + path));
    try {
      var response = http.send(request.build(), BodyHandlers.ofString());
      assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
      return Workspace.parse(response.body()).get("data");
    } catch (IOException | InterruptedException e) {
      throw new AssertionError("Prometheus does not answer", e);
    }
  }

  private static String secret(Namespace namespace, JsonNode reference) {
    return namespace.secret(reference.get("name").asText(), reference.get("key").asText());
  }
}
