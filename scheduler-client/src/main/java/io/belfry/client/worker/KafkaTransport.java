package io.belfry.client.worker;

import io.belfry.wire.InvalidFieldException;
import java.io.Closeable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.apache.kafka.common.KafkaException;

/** Connects a dispatcher to a cluster through Kafka. */
final class KafkaTransport implements Transport {
  private final QueueReader queue;
  private final StopReader stops;
  private final Reporter reporter;

  /**
   * Heeds the orders to the workers that pass the test. Throws {@link InvalidFieldException} if
   * Kafka's clients refuse the settings.
   */
  KafkaTransport(KafkaClients kafka, Dispatcher dispatcher, Predicate<String> isOurs) {
    var clients = new ArrayList<Closeable>();
    try {
      var balancer = new Balancer();
      var queueConsumer = added(clients, kafka.newQueueConsumer(balancer));
      stops = new StopReader(kafka, added(clients, kafka.newControlConsumer()), dispatcher, isOurs);
      reporter = new Reporter(kafka, added(clients, kafka.newInboxProducer()), dispatcher);
      queue = new QueueReader(kafka, queueConsumer, balancer, dispatcher, reporter, stops);
    } catch (KafkaException e) {
      for (Closeable client : clients) {
        try {
          client.close();
        } catch (Exception alsoFailed) {
          e.addSuppressed(alsoFailed);
        }
      }
      throw new InvalidFieldException("kafka", KafkaErrors.badSettings(e));
    }
  }

  @Override
  public void start() {
    reporter.start();
    stops.start();
    queue.start();
  }

  @Override
  public void leaveQueue() {
    queue.requestStop();
  }

  @Override
  public void requestStop() {
    stops.requestStop();
    reporter.requestStop();
  }

  @Override
  public void awaitStop() throws InterruptedException {
    queue.awaitStop();
    stops.awaitStop();
    reporter.awaitStop();
  }

  private static <T extends Closeable> T added(List<Closeable> clients, T client) {
    clients.add(client);
    return client;
  }
}
