package io.belfry.testkit;

import io.belfry.api.CalendarApi;
import io.belfry.api.Caller;
import io.belfry.api.Owners;
import io.belfry.api.QueueApi;
import io.belfry.api.RunApi;
import io.belfry.api.ScheduleApi;
import io.belfry.client.Belfry;
import io.grpc.ManagedChannel;
import io.grpc.Server;
import io.grpc.inprocess.InProcessChannelBuilder;
import io.grpc.inprocess.InProcessServerBuilder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.CompletableFuture;

/** The node's gRPC services with no socket. A request is served on the thread that makes it. */
final class InProcessApi implements AutoCloseable {
  private final String name = InProcessServerBuilder.generateName();
  private final Server server;
  private ManagedChannel channel;

  InProcessApi(Owners owners, String defaultZone) {
    var schedules =
        new ScheduleApi(
            owners,
            SteppedCluster.TARGETS,
            topic -> CompletableFuture.<Void>completedFuture(null),
            SteppedCluster.TOPICS,
            defaultZone);
    try {
      server =
          InProcessServerBuilder.forName(name)
              .directExecutor()
              .intercept(Caller.INTERCEPTOR)
              .addService(schedules)
              .addService(new CalendarApi(owners, defaultZone))
              .addService(new RunApi(owners))
              .addService(new QueueApi(owners))
              .build()
              .start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    channel = newChannel();
  }

  /** The code under test may have closed the last client that it was given. */
  synchronized Belfry client() {
    if (server.isShutdown()) {
      throw new IllegalStateException("the kit is closed");
    }
    if (channel.isShutdown()) {
      channel = newChannel();
    }
    return Belfry.over(channel, "test");
  }

  @Override
  public synchronized void close() {
    channel.shutdownNow();
    server.shutdownNow();
  }

  private ManagedChannel newChannel() {
    return InProcessChannelBuilder.forName(name).directExecutor().build();
  }
}
