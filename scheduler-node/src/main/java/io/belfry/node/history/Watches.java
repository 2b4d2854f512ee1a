package io.belfry.node.history;

import com.google.common.util.concurrent.Uninterruptibles;
import io.belfry.v1.WatchRequest;
import io.belfry.v1.WatchResponse;
import io.grpc.stub.ServerCallStreamObserver;
import java.util.ArrayList;
import java.util.List;

/** The open watches of a node. Each has a thread and a consumer. */
final class Watches implements AutoCloseable {
  private final HistoryTopic topic;
  private final List<Thread> threads = new ArrayList<>();
  private long opened;
  private boolean closed;

  Watches(HistoryTopic topic) {
    this.topic = topic;
  }

  /** Starts a stream, or throws the reason for refusing it. */
  synchronized void open(WatchRequest request, ServerCallStreamObserver<WatchResponse> client) {
    String name = "watch-" + opened++;
    var stream = new WatchStream(topic, name, request, client);
    if (closed) {
      throw WatchStream.stopping();
    }
    threads.removeIf(thread -> !thread.isAlive());
    var thread = new Thread(stream, "history-" + name);
    thread.setDaemon(true);
    client.setOnReadyHandler(stream::onReady);
    client.setOnCancelHandler(thread::interrupt);
    threads.add(thread);
    thread.start();
  }

  @Override
  public synchronized void close() {
    closed = true;
    threads.forEach(Thread::interrupt);
    threads.forEach(Uninterruptibles::joinUninterruptibly);
  }
}
