package io.belfry.node.api;

import io.belfry.node.Ports;
import io.belfry.node.StartupException;
import io.belfry.node.limits.Admission;
import io.belfry.node.security.Security;
import io.grpc.BindableService;
import io.grpc.Server;
import io.grpc.health.v1.HealthCheckResponse.ServingStatus;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.protobuf.services.HealthStatusManager;
import io.grpc.protobuf.services.ProtoReflectionService;
import io.grpc.protobuf.services.ProtoReflectionServiceV1;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** The gRPC port, with health and reflection. */
public final class GrpcServer implements AutoCloseable {
  static final int MAX_MESSAGE_BYTES = 16 << 20;
  private static final int MAX_CALLS_PER_CONNECTION = 16_384;

  /** Room for a JWT that lists many groups. */
  private static final int MAX_HEADER_BYTES = 32 << 10;

  /**
   * New calls then take a new connection, which a balancer may send to another node. Streams keep
   * the old one for as long as they last.
   */
  private static final Duration MAX_CONNECTION_AGE = Duration.ofMinutes(5);

  private static final int MIN_PING_SECONDS = 5;
  private static final int DRAIN_SECONDS = 2;

  private final HealthStatusManager health = new HealthStatusManager();
  private final Server server;

  public GrpcServer(
      InetSocketAddress address,
      Admission admission,
      Security security,
      List<BindableService> services) {
    this(address, admission, security, services, MAX_CONNECTION_AGE);
  }

  @SuppressWarnings("deprecation") // Many tools still speak only the first reflection protocol.
  GrpcServer(
      InetSocketAddress address,
      Admission admission,
      Security security,
      List<BindableService> services,
      Duration maxConnectionAge) {
    var builder =
        NettyServerBuilder.forAddress(address, security.serverCredentials())
            .maxInboundMetadataSize(MAX_HEADER_BYTES)
            .maxConnectionAge(maxConnectionAge.toMillis(), TimeUnit.MILLISECONDS)
            .maxInboundMessageSize(MAX_MESSAGE_BYTES)
            .maxConcurrentCallsPerConnection(MAX_CALLS_PER_CONNECTION)
            .permitKeepAliveTime(MIN_PING_SECONDS, TimeUnit.SECONDS)
            .permitKeepAliveWithoutCalls(true)
            .keepAliveTime(1, TimeUnit.MINUTES);
    var standard =
        Stream.of(
            health.getHealthService(),
            ProtoReflectionServiceV1.newInstance(),
            ProtoReflectionService.newInstance());
    admission.guard(
        builder,
        Stream.concat(standard, services.stream()).map(BindableService::bindService).toList(),
        security.guard());
    server = builder.build();
    setServing(false);
    try {
      server.start();
    } catch (IOException e) {
      throw new StartupException("cannot listen on " + address + ": " + Ports.reason(e), e);
    }
  }

  /** Sets the health of the server, and of each service. */
  public void setServing(boolean serving) {
    var status = serving ? ServingStatus.SERVING : ServingStatus.NOT_SERVING;
    health.setStatus(HealthStatusManager.SERVICE_NAME_ALL_SERVICES, status);
    server
        .getServices()
        .forEach(service -> health.setStatus(service.getServiceDescriptor().getName(), status));
  }

  /** Takes no new calls. */
  public void stopListening() {
    server.shutdown();
  }

  /** Gives the calls under way a moment to end. */
  @Override
  public void close() {
    try {
      server.shutdown().awaitTermination(DRAIN_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    server.shutdownNow();
  }
}
