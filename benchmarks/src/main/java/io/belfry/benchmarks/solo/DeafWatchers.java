package io.belfry.benchmarks.solo;

import io.belfry.benchmarks.rig.BenchmarkFailure;
import io.belfry.v1.HistoryServiceGrpc;
import io.belfry.v1.WatchRequest;
import io.belfry.v1.WatchResponse;
import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.Status;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** More watches than a node allows, none of which ever asks for a message. */
final class DeafWatchers implements AutoCloseable {
  private static final int CONNECTIONS = 2;
  private static final int WATCHES_EACH = 70;

  private final List<ManagedChannel> channels = new ArrayList<>();
  private final AtomicInteger ended = new AtomicInteger();

  DeafWatchers(String server, String namespace) {
    for (int connection = 0; connection < CONNECTIONS; connection++) {
      var channel = Grpc.newChannelBuilder(server, InsecureChannelCredentials.create()).build();
      channels.add(channel);
      for (int watch = 0; watch < WATCHES_EACH; watch++) {
        open(channel, namespace);
      }
    }
  }

  String describe() {
    int open = CONNECTIONS * WATCHES_EACH - ended.get();
    if (open == 0) {
      throw new BenchmarkFailure("the node kept no watch open, so none could stall");
    }
    return open + " watches open and " + ended + " refused";
  }

  @Override
  public void close() {
    channels.forEach(ManagedChannel::shutdownNow);
  }

  private void open(ManagedChannel channel, String namespace) {
    var call = channel.newCall(HistoryServiceGrpc.getWatchMethod(), CallOptions.DEFAULT);
    call.start(
        new ClientCall.Listener<WatchResponse>() {
          @Override
          public void onClose(Status status, Metadata trailers) {
            ended.incrementAndGet();
          }
        },
        new Metadata());
    call.sendMessage(WatchRequest.newBuilder().setNamespace(namespace).build());
    call.halfClose();
  }
}
