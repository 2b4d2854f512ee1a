package io.belfry.client.worker;

/** Connects a {@link Dispatcher} to a cluster. */
interface Transport {
  void start();

  /** Begins to leave the queue to other workers. Heartbeats and stops go on. */
  void leaveQueue();

  /** Sends the last reports and lets go of the cluster, in a bounded time. */
  void requestStop();

  void awaitStop() throws InterruptedException;
}
