package io.belfry.node.security;

import static java.util.stream.Collectors.joining;

import io.belfry.client.Belfry;
import io.belfry.client.Credentials;
import io.belfry.client.security.TlsFiles;
import io.belfry.node.testing.Eventually;
import io.belfry.node.testing.Scratch;
import io.belfry.node.testing.SharedServers;
import io.belfry.node.testing.TestCluster;
import io.belfry.node.testing.TestCluster.Member;
import io.belfry.wire.RequestHeaders;
import io.grpc.Channel;
import io.grpc.ClientInterceptors;
import io.grpc.Grpc;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.stub.MetadataUtils;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;

/**
 * Two verbose nodes that share the shards, with TLS from a folder laid out as Kubernetes mounts a
 * secret. Each caller {@code NAME} has the static token {@link #tokenOf}.
 */
final class SecureCluster implements AutoCloseable {
  /** Starts every secret and payload of these tests, so that output can be searched for them. */
  static final String MARK = "hush-hush-";

  final Path folder = Scratch.folder("security");
  final Path ca = folder.resolve("client-ca.crt");
  final TestCa authority = new TestCa("first");
  final TestCluster cluster = new TestCluster();
  final TestIssuer issuer = new TestIssuer(folder);
  final List<Member> nodes;

  private final Map<String, String> grants = new ConcurrentSkipListMap<>();
  private final List<AutoCloseable> clients = new ArrayList<>();
  private final ManagedChannel channel;
  private volatile String topics = "{}";
  private int mounts;

  SecureCluster() throws IOException {
    TestCa.write(ca, authority.certificatePem());
    var server = authority.server("RSA");
    mount(server.certificatePem(), server.traditionalKeyPem(), authority.certificatePem());
    for (String name : List.of("tls.crt", "tls.key", "ca.crt")) {
      Files.createSymbolicLink(folder.resolve(name), Path.of("..data", name));
    }
    grant("token:root", "admin", "*");
    grant("token:watcher", "viewer", "*");
    for (Role role : Role.values()) {
      grant("token:" + role, role.toString(), "ours", "ours-too");
    }
    grant("token:rival", "admin", "theirs");
    grant("cert:robot", "editor", "ours");
    grant("k8s:system:serviceaccount:ours:app", "admin", "ours");
    TestCa.write(folder.resolve("secret"), MARK + "cluster-secret\r\n");
    nodes =
        cluster.start(
            2,
            SharedServers.zookeeper(),
            "--publishers=all",
            "--verbose",
            "--tls-certificate=" + folder.resolve("tls.crt"),
            "--tls-key=" + folder.resolve("tls.key"),
            "--tls-ca=" + folder.resolve("ca.crt"),
            "--access-file=" + folder.resolve("access.yaml"),
            "--cluster-secret-file=" + folder.resolve("secret"));
    channel =
        Grpc.newChannelBuilder(address(), new TlsFiles(ca, null, null).channelCredentials(false))
            .build();
    Belfry root = as("root");
    Eventually.until(
        "both nodes own shards",
        () ->
            root.cluster().getShardsList().stream().map(s -> s.getOwner()).distinct().count() == 2);
  }

  static String tokenOf(String name) {
    return MARK + name;
  }

  String address() {
    return nodes.get(0).address();
  }

  Credentials tls() {
    return Credentials.none().withTlsCa(ca);
  }

  Belfry as(String name) {
    return connect(tls().withToken(tokenOf(name)));
  }

  Belfry connect(Credentials credentials) {
    var client = Belfry.connect(address(), Eventually.PATIENCE, credentials);
    clients.add(client);
    return client;
  }

  /** With this caller's token, or with none for null. */
  Channel channelOf(String name) {
    var headers = new Metadata();
    if (name != null) {
      headers.put(RequestHeaders.AUTHORIZATION, "Bearer " + tokenOf(name));
    }
    return ClientInterceptors.intercept(
        channel, MetadataUtils.newAttachHeadersInterceptor(headers));
  }

  HttpResponse<String> https(Member node, TlsFiles tls, String path, String name)
      throws IOException, InterruptedException {
    var request =
        HttpRequest.newBuilder(URI.create("https://127.0.0.1:" + (node.port() + 1) + path));
    if (name != null) {
      request.header("Authorization", "Bearer " + tokenOf(name));
    }
    return httpClient(tls)
        .send(request.timeout(Eventually.PATIENCE).build(), HttpResponse.BodyHandlers.ofString());
  }

  static HttpClient httpClient(TlsFiles tls) {
    return HttpClient.newBuilder()
        .proxy(HttpClient.Builder.NO_PROXY)
        .sslContext(tls.sslContext())
        .build();
  }

  /** In place of that identity's earlier grant. The nodes notice a moment later. */
  void grant(String who, String role, String... namespaces) {
    grants.put(
        who,
        "{who: '%s', role: %s, namespaces: ['%s']}"
            .formatted(who, role, String.join("', '", namespaces)));
    writeAccess();
  }

  void allowTopics(String namespaces) {
    topics = namespaces;
    writeAccess();
  }

  /** Swaps all three files at once, by a link. */
  void mount(String certificate, String key, String authorities) throws IOException {
    Path data = Files.createDirectory(folder.resolve("..version-" + ++mounts));
    Files.writeString(data.resolve("tls.crt"), certificate);
    Files.writeString(data.resolve("tls.key"), key);
    Files.writeString(data.resolve("ca.crt"), authorities);
    Path link = Files.createSymbolicLink(folder.resolve("..data_tmp"), data.getFileName());
    Files.move(link, folder.resolve("..data"), StandardCopyOption.ATOMIC_MOVE);
  }

  @Override
  public void close() throws Exception {
    for (AutoCloseable client : clients) {
      client.close();
    }
    channel.shutdownNow();
    cluster.close();
    issuer.close();
  }

  private void writeAccess() {
    String tokens =
        grants.keySet().stream()
            .filter(who -> who.startsWith("token:"))
            .map(who -> who.substring("token:".length()))
            .map(name -> "{name: %s, sha256: %s}, ".formatted(name, Access.hash(tokenOf(name))))
            .collect(joining());
    TestCa.write(
        folder.resolve("access.yaml"),
        """
        tokens: [%s{name: stranger, sha256: %s}]
        issuers: [%s]
        grants: [%s]
        namespaces: %s
        """
            .formatted(
                tokens,
                Access.hash(tokenOf("stranger")),
                issuer.entry(),
                String.join(", ", grants.values()),
                topics));
  }
}
