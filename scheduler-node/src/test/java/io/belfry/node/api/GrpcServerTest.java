package io.belfry.node.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.net.InetAddresses;
import io.belfry.client.Belfry;
import io.belfry.client.BelfryException;
import io.belfry.client.Credentials;
import io.belfry.internal.v1.Grant;
import io.belfry.internal.v1.ShardRequest;
import io.belfry.internal.v1.ShardResponse;
import io.belfry.internal.v1.ShardServiceGrpc;
import io.belfry.node.cli.Outcome;
import io.belfry.node.limits.Admission;
import io.belfry.node.limits.Limits;
import io.belfry.node.limits.Refusals;
import io.belfry.node.security.Access;
import io.belfry.node.security.Guard;
import io.belfry.node.security.Security;
import io.belfry.node.security.SecuritySettings;
import io.belfry.node.security.TestCa;
import io.belfry.node.security.TestSettings;
import io.belfry.node.testing.Eventually;
import io.belfry.node.testing.FreePorts;
import io.belfry.v1.Cluster;
import io.belfry.v1.ClusterServiceGrpc;
import io.belfry.v1.Event;
import io.belfry.v1.GetClusterRequest;
import io.belfry.v1.HistoryServiceGrpc;
import io.belfry.v1.WatchRequest;
import io.belfry.v1.WatchResponse;
import io.belfry.wire.RequestHeaders;
import io.grpc.BindableService;
import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.Deadline;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.ServerInterceptors;
import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import io.grpc.health.v1.HealthCheckRequest;
import io.grpc.health.v1.HealthGrpc;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.ServerCalls;
import io.grpc.stub.StreamObserver;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The real port and client, around services that only say who called. */
@Timeout(120)
class GrpcServerTest {
  private static final String ACCESS =
      """
      tokens: [{name: a, sha256: %s}]
      grants: [{who: ["token:a", "cert:first", "cert:second"], role: admin, namespaces: "*"}]
      """
          .formatted(Access.hash("hush"));

  private final TestCa ca = new TestCa("test");
  private final int port = FreePorts.one();
  private final String address = FreePorts.HOST + ":" + port;
  private final Set<Object> connections = ConcurrentHashMap.newKeySet();
  private final CompletableFuture<StreamObserver<WatchResponse>> watch = new CompletableFuture<>();
  private final CompletableFuture<Void> watchCancelled = new CompletableFuture<>();
  private final List<ManagedChannel> channels = new ArrayList<>();
  @TempDir Path folder;
  private Security security;
  private GrpcServer server;

  @AfterEach
  void stop() {
    channels.forEach(ManagedChannel::shutdownNow);
    server.close();
    security.close();
  }

  @Test
  void aMethodWithoutARuleIsRefused() {
    var method =
        ClusterServiceGrpc.getGetClusterMethod().toBuilder()
            .setFullMethodName("new.Service/Method")
            .setSchemaDescriptor(null)
            .build();
    var service =
        ServerServiceDefinition.builder("new.Service")
            .addMethod(
                method,
                ServerCalls.asyncUnaryCall(
                    (request, reply) -> answer(reply, Cluster.getDefaultInstance())));
    start(SecuritySettings.NONE, service::build);
    var channel = Grpc.newChannelBuilder(address, InsecureChannelCredentials.create()).build();
    try {
      assertThatThrownBy(
              () ->
                  ClientCalls.blockingUnaryCall(
                      channel, method, CallOptions.DEFAULT, GetClusterRequest.getDefaultInstance()))
          .hasMessageStartingWith("PERMISSION_DENIED");
    } finally {
      channel.shutdownNow();
    }
  }

  @Test
  void connectionsAgeButTheirStreamsGoOn() {
    start(SecuritySettings.NONE, history());
    try (var client = Belfry.connect(address);
        var open = client.watch("any")) {
      Eventually.until(
          "calls take a new connection", () -> client.cluster() != null && connections.size() > 2);
      watch.join().onNext(WatchResponse.newBuilder().addEvents(Event.getDefaultInstance()).build());
      assertThat(open.take()).hasSize(1);
      assertThat(watchCancelled).isNotDone();
    }
  }

  @Test
  void aRevokedTokenEndsItsStreamAndABrokenFileChangesNothing() {
    start(TestSettings.withAccess(folder, ACCESS, null), history());
    try (var client = Belfry.connect(address, Credentials.none().withToken("hush"));
        var open = client.watch("any")) {
      TestCa.write(folder.resolve("access.yaml"), "tokens: [");
      Eventually.await("it stays")
          .during(Duration.ofMillis(1500))
          .until(() -> client.cluster().hasCaller());
      TestCa.write(folder.resolve("access.yaml"), ACCESS.replaceFirst("tokens.*", ""));
      assertThatThrownBy(open::take).hasMessageStartingWith("UNAUTHENTICATED");
      watchCancelled.join();
    }
  }

  @Test
  void mutualTlsAdmitsTheAuthoritysCertificatesAndOtherNodes() {
    var tls = TestSettings.tls(folder, ca, ca.client("node"), true);
    start(TestSettings.withAccess(folder, ACCESS, tls), shards());
    String trust = "--tls-ca=" + tls.ca();
    String[] mine = {
      "cluster", trust, "--tls-certificate=" + file("me.crt"), "--tls-key=" + file("me.key")
    };
    Outcome.of(address, "cluster", trust, "--token=hush").failedWith(12, "client certificate");
    new TestCa("test").client("first").save(folder, "me");
    Outcome.of(address, mine).failedWith(12, "client certificate");
    ca.client("first").save(folder, "me");
    assertThat(Outcome.of(address, mine).text()).contains("cert:first");

    var credentials =
        Credentials.none().withTlsCa(tls.ca()).withTlsCertificate(file("me.crt"), file("me.key"));
    try (var client = Belfry.connect(address, credentials)) {
      assertThat(client.cluster().getCaller().getName()).isEqualTo("cert:first");
      ca.client("second").save(folder, "me");
      Eventually.until(
          "the new certificate",
          () -> client.cluster().getCaller().getName().equals("cert:second"));
    }
    assertThat(forward(security, address)).succeedsWithin(Eventually.PATIENCE);
  }

  @Test
  void aNodeChecksTheOthersNameAndSecret() throws IOException {
    var tls = TestSettings.tls(folder, ca, ca.server("EC"), false);
    start(TestSettings.withAccess(folder, ACCESS, tls), shards());
    assertThat(forward(security, address)).succeedsWithin(Eventually.PATIENCE);
    assertThatThrownBy(forward(security, "localhost:" + port)::join)
        .hasStackTraceContaining("CertificateException");

    var settings = TestSettings.withAccess(Files.createDirectory(file("other")), ACCESS, tls);
    TestCa.write(settings.secretFile(), "the secret of another cluster");
    try (var stranger = Security.start(settings)) {
      assertThatThrownBy(forward(stranger, address)::join)
          .hasStackTraceContaining("for nodes only");
    }
  }

  @Test
  void theClientSaysWhatIsWrongWithTls() {
    start(
        new SecuritySettings(
            TestSettings.tls(folder, ca, ca.server("EC"), false), null, null, false),
        history());
    try (var client = Belfry.connect(address, Eventually.PATIENCE, Credentials.none().withTls())) {
      assertThatThrownBy(client::cluster)
          .isInstanceOfSatisfying(BelfryException.class, e -> assertThat(e.isTlsFailure()).isTrue())
          .hasMessageContaining("not trusted");
    }
    Outcome.of(address, "cluster").failedWith(12, "speaks only TLS");
  }

  @Test
  void aPlainPortSaysSoAndGetsATokenOnlyOnLoopback() {
    start(SecuritySettings.NONE, history());
    Outcome.of(address, "cluster", "--tls").failedWith(12, "does not speak TLS");
    assertThat(Outcome.of(address, "cluster", "--token=hush").exitCode()).isZero();
    // Refused, or else made without connecting: nothing is looked up or sent.
    Outcome.of(address + ",node.invalid", "cluster", "--token=hush")
        .failedWith(2, "--tls", "in clear", "insecure");
    Belfry.connect("node.invalid", Credentials.none().withToken("hush").insecure()).close();
  }

  @Test
  void aCallThatWasOpenedBeforeItsTokenWasRevokedIsNotServed() {
    start(TestSettings.withAccess(folder, ACCESS, null), history());
    var ended = open(ClusterServiceGrpc.getGetClusterMethod(), "Bearer hush", null);
    Eventually.until("it is admitted", () -> !connections.isEmpty());
    TestCa.write(folder.resolve("access.yaml"), ACCESS.replaceFirst("tokens.*", ""));
    assertThat(ended.join().getCode()).isEqualTo(Status.Code.UNAUTHENTICATED);
  }

  @Test
  void anIdentityHasOneShareHoweverItIsSpelt() {
    start(TestSettings.withAccess(folder, ACCESS, null), history());
    var watches =
        IntStream.rangeClosed(1, 65)
            .mapToObj(
                n ->
                    open(
                        HistoryServiceGrpc.getWatchMethod(),
                        "bearer" + " ".repeat(n) + "hush",
                        WatchRequest.getDefaultInstance()))
            .toArray(CompletableFuture<?>[]::new);
    assertThat(CompletableFuture.anyOf(watches).join().toString())
        .contains("RESOURCE_EXHAUSTED", "80 watches");
  }

  @Test
  void aHealthCheckNeedsNoProofButMustBeSmall() {
    start(TestSettings.withAccess(folder, ACCESS, null), history());
    var request = HealthCheckRequest.newBuilder();
    assertThat(open(HealthGrpc.getCheckMethod(), "none", request.build()).join().isOk()).isTrue();
    assertThat(
            open(HealthGrpc.getWatchMethod(), "none", request.setService("x".repeat(5000)).build())
                .join()
                .getDescription())
        .contains("larger than 1 KiB");
  }

  @Test
  void aPeerMayHaveAnIpv6Address() {
    start(SecuritySettings.NONE, shards());
    assertThat(forward(security, "[::ffff:127.0.0.1]:" + port)).succeedsWithin(Eventually.PATIENCE);
  }

  /** On a connection of its own, compressed. Without a request, it sends only the headers. */
  private <Q, A> CompletableFuture<Status> open(
      MethodDescriptor<Q, A> method, String authorization, Q request) {
    var channel = Grpc.newChannelBuilder(address, InsecureChannelCredentials.create()).build();
    channels.add(channel);
    var ended = new CompletableFuture<Status>();
    // gRPC holds a unary call's headers back until its request.
    var streaming = method.toBuilder().setType(MethodDescriptor.MethodType.BIDI_STREAMING).build();
    var call =
        channel.newCall(
            streaming,
            CallOptions.DEFAULT.withCompression("gzip").withDeadlineAfter(90, TimeUnit.SECONDS));
    var headers = new Metadata();
    headers.put(RequestHeaders.AUTHORIZATION, authorization);
    call.start(
        new ClientCall.Listener<>() {
          @Override
          public void onClose(Status status, Metadata trailers) {
            ended.complete(status);
          }
        },
        headers);
    call.request(2);
    if (request != null) {
      call.sendMessage(request);
      call.halfClose();
    }
    return ended;
  }

  private static CompletableFuture<?> forward(Security from, String to) {
    var peers = new Peers(from);
    var owner = Grant.newBuilder().setNode("other").setAddress(to).build();
    return peers
        .send(owner, ShardRequest.getDefaultInstance(), Deadline.after(90, TimeUnit.SECONDS))
        .whenComplete((results, failure) -> peers.close());
  }

  private void start(SecuritySettings settings, BindableService other) {
    security = Security.start(settings);
    var bound = new InetSocketAddress(InetAddresses.forString(FreePorts.HOST), port);
    var admission = new Admission(Limits.defaults(), new Refusals(new SimpleMeterRegistry()));
    server =
        new GrpcServer(
            bound, admission, security, List.of(cluster(), other), Duration.ofSeconds(1));
  }

  private BindableService cluster() {
    var service =
        new ClusterServiceGrpc.ClusterServiceImplBase() {
          @Override
          public void getCluster(GetClusterRequest request, StreamObserver<Cluster> reply) {
            var cluster = Cluster.newBuilder();
            Guard.caller().ifPresent(cluster::setCaller);
            answer(reply, cluster.build());
          }
        };
    var counter =
        new ServerInterceptor() {
          @Override
          public <Q, A> ServerCall.Listener<Q> interceptCall(
              ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
            connections.add(call.getAttributes().get(Grpc.TRANSPORT_ATTR_REMOTE_ADDR));
            return next.startCall(call, headers);
          }
        };
    return () -> ServerInterceptors.intercept(service, counter);
  }

  private BindableService history() {
    return new HistoryServiceGrpc.HistoryServiceImplBase() {
      @Override
      public void watch(WatchRequest request, StreamObserver<WatchResponse> responses) {
        ((ServerCallStreamObserver<?>) responses)
            .setOnCancelHandler(() -> watchCancelled.complete(null));
        responses.onNext(WatchResponse.getDefaultInstance());
        watch.complete(responses);
      }
    };
  }

  private static BindableService shards() {
    return new ShardServiceGrpc.ShardServiceImplBase() {
      @Override
      public void execute(ShardRequest request, StreamObserver<ShardResponse> reply) {
        answer(reply, ShardResponse.getDefaultInstance());
      }
    };
  }

  private static <T> void answer(StreamObserver<T> reply, T value) {
    reply.onNext(value);
    reply.onCompleted();
  }

  private Path file(String name) {
    return folder.resolve(name);
  }
}
