package io.belfry.client;

import io.grpc.MethodDescriptor;
import io.grpc.Server;
import io.grpc.ServerServiceDefinition;
import io.grpc.inprocess.InProcessChannelBuilder;
import io.grpc.inprocess.InProcessServerBuilder;
import io.grpc.stub.ServerCalls;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** In-process servers that each serve one method as a test tells them to, and clients of them. */
final class FakeNodes implements AfterEachCallback {
  private final String cluster = UUID.randomUUID().toString();
  private final List<Runnable> cleanUps = new CopyOnWriteArrayList<>();

  <Q, A> Server serve(
      String host, MethodDescriptor<Q, A> method, BiConsumer<Q, StreamObserver<A>> behaviour) {
    var service =
        ServerServiceDefinition.builder(method.getServiceName())
            .addMethod(method, ServerCalls.<Q, A>asyncServerStreamingCall(behaviour::accept))
            .build();
    try {
      Server server =
          InProcessServerBuilder.forName(cluster + host + ":7420")
              .addService(service)
              .build()
              .start();
      cleanUps.add(server::shutdownNow);
      return server;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Belfry client(String hosts) {
    return client(hosts, Duration.ofSeconds(30), Duration.ofSeconds(10));
  }

  Belfry client(String hosts, Duration timeout, Duration patience) {
    var nodes =
        new Nodes(hosts, address -> InProcessChannelBuilder.forName(cluster + address).build());
    cleanUps.add(nodes::close);
    return new Belfry(new Calls(nodes, timeout, patience, Actors.local()));
  }

  static <A> void answer(StreamObserver<A> observer, A value) {
    observer.onNext(value);
    observer.onCompleted();
  }

  @Override
  public void afterEach(ExtensionContext context) {
    cleanUps.forEach(Runnable::run);
  }
}
