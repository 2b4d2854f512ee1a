package io.belfry.client.worker;

import static io.belfry.wire.InvalidFieldException.quote;

import io.belfry.wire.InvalidFieldException;
import io.belfry.wire.Names;
import io.belfry.wire.Topics;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Runs the handlers of one queue. It needs {@code org.apache.kafka:kafka-clients} on the class
 * path, and keeps the JVM alive until it is closed.
 *
 * <pre>{@code
 * Worker worker = Worker.builder()
 *     .kafka("localhost:7422")
 *     .handler("greet", run -> run.setResult("Hello, " + run.payloadText()))
 *     .start();
 * }</pre>
 */
public final class Worker implements AutoCloseable {
  public static final int DEFAULT_CONCURRENCY = 16;
  public static final int MAX_CONCURRENCY = 4096;

  /** With the last reports, this fits in the 30 s that Kubernetes gives a pod to stop. */
  public static final Duration DEFAULT_DRAIN_TIMEOUT = Duration.ofSeconds(20);

  /** How long interrupted handlers get to clean up before {@link #close} goes on without them. */
  private static final Duration UNWIND = Duration.ofSeconds(1);

  private final String id;
  private final Runner runner;
  private final KafkaTransport transport;
  private final Duration drainTimeout;

  private Worker(String id, Runner runner, KafkaTransport transport, Duration drainTimeout) {
    this.id = id;
    this.runner = runner;
    this.transport = transport;
    this.drainTimeout = drainTimeout;
  }

  public static Builder builder() {
    return new Builder();
  }

  /** The name under which history shows this worker. It is new at each start. */
  public String id() {
    return id;
  }

  /**
   * Starts no more runs, and waits up to the drain timeout for those under way. It then interrupts
   * the rest, which other workers attempt again, and sends the last reports. Interrupting the
   * caller cuts the waiting short.
   */
  @Override
  public void close() {
    runner.drain();
    transport.leaveQueue();
    try {
      try {
        runner.awaitHandlers(System.nanoTime() + drainTimeout.toNanos());
      } finally {
        runner.abandon(Set.copyOf(runner.running()), "the worker shut down");
        transport.requestStop();
      }
      runner.awaitHandlers(System.nanoTime() + UNWIND.toNanos());
      transport.awaitStop();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** A worker's settings. Each method throws {@link InvalidFieldException} for a bad value. */
  public static final class Builder {
    private static final int MAX_HOST = 64;
    private static final Duration MAX_DRAIN_TIMEOUT = Duration.ofDays(365);

    private final Map<String, Handler> handlers = new HashMap<>();
    private final Map<String, Object> kafkaProperties = new HashMap<>();
    private String kafka = "";
    private String prefix = Topics.DEFAULT_PREFIX;
    private String namespace = Names.DEFAULT;
    private String queue = Names.DEFAULT;
    private int concurrency = DEFAULT_CONCURRENCY;
    private Duration drainTimeout = DEFAULT_DRAIN_TIMEOUT;

    private Builder() {}

    /** The cluster's brokers, as {@code host:port,host:port}. Required. */
    public Builder kafka(String hosts) {
      kafka = hosts.strip();
      return this;
    }

    /** Adds Kafka client properties, such as those for TLS and SASL. */
    public Builder kafkaProperties(Map<String, ?> properties) {
      kafkaProperties.putAll(properties);
      return this;
    }

    /** The cluster's prefix. Default: {@code belfry}. */
    public Builder prefix(String prefix) {
      this.prefix = Names.prefix("prefix", prefix);
      return this;
    }

    /** The queue's namespace. Default: {@code default}. */
    public Builder namespace(String namespace) {
      this.namespace = Names.namespace("namespace", namespace);
      return this;
    }

    /** Default: {@code default}. */
    public Builder queue(String queue) {
      this.queue = Names.queue("queue", queue);
      return this;
    }

    /** How many handlers may run at once, each on a thread of its own. Default: 16. */
    public Builder concurrency(int concurrency) {
      if (concurrency < 1 || concurrency > MAX_CONCURRENCY) {
        throw new InvalidFieldException(
            "concurrency", "must be from 1 to " + MAX_CONCURRENCY + ", not " + concurrency);
      }
      this.concurrency = concurrency;
      return this;
    }

    /** How long {@link Worker#close} lets handlers go on. Default: 20 s. */
    public Builder drainTimeout(Duration timeout) {
      if (timeout.isNegative() || timeout.compareTo(MAX_DRAIN_TIMEOUT) > 0) {
        throw new InvalidFieldException("drainTimeout", "must be from zero to 365 days");
      }
      drainTimeout = timeout;
      return this;
    }

    /** Registers a handler. Every worker of a queue should have all that its schedules name. */
    public Builder handler(String name, Handler handler) {
      Objects.requireNonNull(handler, "handler");
      if (handlers.putIfAbsent(Names.simple("handler", name), handler) != null) {
        throw new InvalidFieldException("handler", quote(name) + " is registered twice");
      }
      return this;
    }

    /** Starts the worker and returns. It waits in the background for Kafka and for its queue. */
    public Worker start() {
      if (kafka.isEmpty()) {
        throw new InvalidFieldException("kafka", "name the brokers, such as localhost:7422");
      }
      if (handlers.isEmpty()) {
        throw new InvalidFieldException("handler", "register at least one");
      }
      String id = newId();
      var topics = new Topics(prefix);
      var runner = new Runner(handlers, concurrency);
      var transport =
          new KafkaTransport(
              new KafkaClients(kafka, topics, topics.queue(namespace, queue), id, kafkaProperties),
              runner);
      runner.start();
      transport.start();
      return new Worker(id, runner, transport, drainTimeout);
    }

    /** Containers set HOSTNAME; asking the resolver instead can take seconds. */
    private static String newId() {
      String host = Objects.requireNonNullElse(System.getenv("HOSTNAME"), "worker");
      byte[] random = new byte[5];
      new SecureRandom().nextBytes(random);
      return host.substring(0, Math.min(host.length(), MAX_HOST))
          + "-"
          + HexFormat.of().formatHex(random);
    }
  }
}
