package io.belfry.client.worker;

import io.belfry.wire.InvalidFieldException;
import java.io.Closeable;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.KafkaException;

/** Connects a runner to a cluster through Kafka. */
final class KafkaTransport {
  private final QueueReader queue;
  private final StopReader stops;
  private final Reporter reporter;

  /** Throws {@link InvalidFieldException} if Kafka's clients refuse the settings. */
  KafkaTransport(KafkaClients kafka, Runner runner) {
    var clients = new ArrayList<Closeable>();
    try {
      var balancer = new Balancer(runner.concurrency());
      var queueConsumer = added(clients, kafka.newQueueConsumer(balancer));
      stops = new StopReader(kafka, added(clients, kafka.newControlConsumer()), runner);
      reporter = new Reporter(kafka, added(clients, kafka.newInboxProducer()), runner);
      queue = new QueueReader(kafka, queueConsumer, balancer, runner, reporter, stops);
    } catch (KafkaException e) {
      for (Closeable client : clients) {
        try {
          client.close();
        } catch (Exception alsoFailed) {
          e.addSuppressed(alsoFailed);
        }
      }
      throw refusal(e);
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

  /** Kafka's own message says only that it "failed to construct" a client. */
  private static InvalidFieldException refusal(KafkaException e) {
    Throwable cause = e;
    while (cause.getCause() instanceof KafkaException deeper) {
      cause = deeper;
    }
    var refusal = new InvalidFieldException("kafka", String.valueOf(cause.getMessage()));
    refusal.initCause(e);
    return refusal;
  }

  private static <T extends Closeable> T added(List<Closeable> clients, T client) {
    clients.add(client);
    return client;
  }
}
