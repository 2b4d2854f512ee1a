package io.belfry.client.worker;

import java.io.Closeable;
import java.util.ArrayList;
import java.util.List;

/** Connects a runner to a cluster through Kafka. */
final class KafkaTransport {
  private final QueueReader queue;
  private final StopReader stops;
  private final Reporter reporter;

  /** Throws Kafka's exception if it refuses the settings. Connects to nothing yet. */
  KafkaTransport(KafkaClients kafka, Runner runner) {
    var clients = new ArrayList<Closeable>();
    try {
      var balancer = new Balancer(runner.concurrency());
      var queueConsumer = added(clients, kafka.newQueueConsumer(balancer));
      stops = new StopReader(kafka, added(clients, kafka.newControlConsumer()), runner);
      reporter = new Reporter(kafka, added(clients, kafka.newInboxProducer()), runner);
      queue = new QueueReader(kafka, queueConsumer, balancer, runner, reporter, stops);
    } catch (RuntimeException e) {
      for (Closeable client : clients) {
        try {
          client.close();
        } catch (Exception alsoFailed) {
          e.addSuppressed(alsoFailed);
        }
      }
      throw e;
    }
  }

  void start() {
    reporter.start();
    stops.start();
    queue.start();
  }

  /** Begins to hand the queue's partitions to other workers. Heartbeats and stops go on. */
  void leaveQueue() {
    queue.requestStop();
  }

  /** Sends the last reports and lets go of Kafka. Each loop bounds its own last work. */
  void requestStop() {
    stops.requestStop();
    reporter.requestStop();
  }

  void awaitStop() throws InterruptedException {
    queue.awaitStop();
    stops.awaitStop();
    reporter.awaitStop();
  }

  private static <T extends Closeable> T added(List<Closeable> clients, T client) {
    clients.add(client);
    return client;
  }
}
