package io.belfry.client;

import static io.belfry.wire.InvalidFieldException.quote;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.belfry.wire.InvalidFieldException;
import io.grpc.ConnectivityState;
import io.grpc.ManagedChannel;
import io.grpc.Status;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.regex.Pattern;

/** A channel to each address. Requests go to one of them until it fails, then to the next. */
final class Nodes implements AutoCloseable {
  private static final int DEFAULT_PORT = 7420;

  private static final Pattern ADDRESS =
      Pattern.compile("([A-Za-z0-9][A-Za-z0-9.-]*|\\[[0-9A-Fa-f:.]+])(?::([0-9]{1,5}))?");

  private final Connector connector;
  private final List<String> addresses;
  private volatile List<ManagedChannel> channels;
  private final List<ManagedChannel> replaced = new ArrayList<>();
  private final AtomicInteger current = new AtomicInteger();

  Nodes(String servers, Credentials credentials) {
    connector = new Connector(credentials);
    addresses = addressesOf(servers);
    addresses.forEach(connector::checkSafe);
    channels = addresses.stream().map(connector::connect).toList();
  }

  /** On channels that are made elsewhere. */
  Nodes(String servers, Function<String, ManagedChannel> newChannel) {
    connector = new Connector(Credentials.none());
    addresses = addressesOf(servers);
    channels = addresses.stream().map(newChannel).toList();
  }

  private static List<String> addressesOf(String servers) {
    return Arrays.stream(servers.split(",", -1)).map(Nodes::withPort).toList();
  }

  private static String withPort(String address) {
    var parts = ADDRESS.matcher(address.strip());
    if (parts.matches()) {
      int port = parts.group(2) == null ? DEFAULT_PORT : Integer.parseInt(parts.group(2));
      if (port >= 1 && port <= 65_535) {
        return parts.group(1) + ":" + port;
      }
    }
    throw new InvalidFieldException(
        "server", quote(address) + " is not HOST:PORT, such as localhost:" + DEFAULT_PORT);
  }

  int size() {
    return channels.size();
  }

  /** The index of the node to use now. */
  int current() {
    return current.get();
  }

  ManagedChannel channel(int node) {
    if (connector.isRefreshDue()) {
      renewCredentials();
    }
    return channels.get(node);
  }

  /** Moves on from a node, unless another request has done so already. */
  void failed(int node) {
    // Our own pauses pace the retries; gRPC's would grow to two minutes.
    channels.get(node).resetConnectBackoff();
    current.compareAndSet(node, (node + 1) % size());
  }

  String address(int node) {
    return addresses.get(node);
  }

  /** Reads the credentials' files now. Returns whether that can change a refusal. */
  synchronized boolean renewCredentials() {
    if (connector.refresh() && !isClosed()) {
      // Even a new connection of an old channel would resume the old certificate's session.
      replaced.removeIf(ManagedChannel::isTerminated);
      replaced.addAll(channels);
      channels = addresses.stream().map(connector::connect).toList();
      replaced.forEach(ManagedChannel::shutdown);
    }
    return connector.canRenew();
  }

  /** Why a call failed, in words. */
  String explain(Status status) {
    return Diagnosis.ofFailure(status, connector.usesTls());
  }

  /** Blocks until a node has taken a connection, or throws the most telling reason. */
  void checkReachable(Duration limit) {
    try {
      Calls.await(connectAny(limit));
    } catch (BelfryException e) {
      for (int node = 0; node < size(); node++) {
        String problem = Diagnosis.ofChannel(channel(node), address(node), connector.usesTls());
        if (problem != null) {
          throw BelfryException.ofTls(address(node), problem, e);
        }
      }
      throw e;
    }
  }

  synchronized boolean isClosed() {
    return channels.get(0).isShutdown();
  }

  /** Picks the first node to connect. Fails as soon as all have refused, or after the limit. */
  private CompletableFuture<Integer> connectAny(Duration limit) {
    var first = new CompletableFuture<Integer>();
    var refusals = new AtomicInteger();
    for (int node = 0; node < size(); node++) {
      connect(node, first, refusals);
    }
    CompletableFuture.delayedExecutor(limit.toMillis(), MILLISECONDS, Runnable::run)
        .execute(() -> first.completeExceptionally(unreachable()));
    return first.thenApply(current::getAndSet);
  }

  private void connect(int node, CompletableFuture<Integer> first, AtomicInteger refusals) {
    var state = channel(node).getState(true);
    if (state == ConnectivityState.READY) {
      first.complete(node);
    } else if (state == ConnectivityState.TRANSIENT_FAILURE) {
      if (refusals.incrementAndGet() == size()) {
        first.completeExceptionally(unreachable());
      }
    } else if (!first.isDone()) {
      channel(node).notifyWhenStateChanged(state, () -> connect(node, first, refusals));
    }
  }

  private BelfryException unreachable() {
    return new BelfryException(Status.Code.UNAVAILABLE, "no Belfry node answers at " + this, null);
  }

  @Override
  public synchronized void close() {
    replaced.forEach(ManagedChannel::shutdownNow);
    channels.forEach(ManagedChannel::shutdownNow);
  }

  @Override
  public String toString() {
    return String.join(",", addresses);
  }
}
