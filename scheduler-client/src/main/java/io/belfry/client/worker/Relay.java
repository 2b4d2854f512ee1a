package io.belfry.client.worker;

import io.belfry.wire.Topics;
import java.util.Map;
import java.util.Set;

/**
 * One member of a queue's consumer group that has no handlers of its own, and passes its attempts
 * to {@link RemoteWorker}s. Nodes serve the worker service with it; applications have no use for
 * it.
 */
public final class Relay {
  private final int shards;
  private final Seal seal;
  private final Dispatcher dispatcher;
  private final Transport transport;

  /** How to reach a cluster, and how many shards it has. */
  public record Cluster(String kafka, Map<String, ?> kafkaProperties, Topics topics, int shards) {
    /** Leaves out the properties, which may hold secrets. */
    @Override
    public String toString() {
      return kafka;
    }
  }

  /** Proves that a node gave out a task's token, and for this queue. */
  public interface Seal {
    /** For a cluster that trusts every caller. */
    Seal NONE =
        new Seal() {
          @Override
          public String of(String text) {
            return "";
          }

          @Override
          public boolean isGood(String text, String seal) {
            return true;
          }
        };

    /** At most 64 characters, none of them a slash. */
    String of(String text);

    boolean isGood(String text, String seal);
  }

  /** Starts it, for workers with exactly these handlers. It declines other runs under this name. */
  public Relay(Cluster cluster, String queueTopic, Set<String> handlers, String name, Seal seal) {
    this.seal = seal;
    shards = cluster.shards();
    dispatcher = new Dispatcher(name, handlers);
    var kafka =
        new KafkaClients(
            cluster.kafka(), cluster.topics(), queueTopic, name, cluster.kafkaProperties());
    transport = new KafkaTransport(kafka, dispatcher, worker -> true);
    transport.start();
  }

  /** Adds a worker under a name that is new. The callback says to poll it, and must not block. */
  public RemoteWorker attach(String name, int concurrency, Runnable wake) {
    return new RemoteWorker(name, concurrency, shards, seal, dispatcher, wake);
  }

  /** Gives its workers no more tasks. */
  public void drain() {
    dispatcher.drain();
  }

  /** Once its workers are closed: leaves the group and sends the last reports, in bounded time. */
  public void stop() throws InterruptedException {
    transport.leaveQueue();
    transport.requestStop();
    transport.awaitStop();
  }
}
