package io.belfry.client.worker;

import static io.belfry.wire.InvalidFieldException.quote;

import io.belfry.client.Credentials;
import io.belfry.client.WorkerStreams;
import io.belfry.v1.WorkerHello;
import io.belfry.wire.InvalidFieldException;
import io.belfry.wire.Names;
import io.belfry.wire.Topics;
import io.opentelemetry.api.OpenTelemetry;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs the handlers of one queue. It talks either to the nodes or, with {@code
 * org.apache.kafka:kafka-clients} on the class path, to Kafka. It keeps the JVM alive until it is
 * closed.
 *
 * <pre>{@code
 * Worker worker = Worker.builder()
 *     .server("localhost:7420")
 *     .handler("greet", run -> run.setResult("Hello, " + run.payloadText()))
 *     .start();
 * }</pre>
 */
public final class Worker implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Worker.class);

  public static final int DEFAULT_CONCURRENCY = 16;
  public static final int MAX_CONCURRENCY = 4096;

  /** For a worker that talks to nodes. */
  public static final int MAX_HANDLERS = 1000;

  /** With the last reports, this fits in the 30 s that Kubernetes gives a pod to stop. */
  public static final Duration DEFAULT_DRAIN_TIMEOUT = Duration.ofSeconds(20);

  /** How long interrupted handlers get to clean up before {@link #close} goes on without them. */
  private static final Duration UNWIND = Duration.ofSeconds(4);

  private final String id;
  private final Dispatcher dispatcher;
  private final HandlerThreads threads;
  private final Transport transport;
  private final Duration drainTimeout;

  private Worker(Builder settings) {
    id = Builder.newId();
    dispatcher = new Dispatcher(id, settings.handlers.keySet());
    threads = new HandlerThreads(id, dispatcher, settings.newHandlers(), settings.concurrency);
    transport = settings.newTransport(id, dispatcher);
    drainTimeout = settings.drainTimeout;
    threads.start();
    transport.start();
  }

  public static Builder builder() {
    return new Builder();
  }

  /**
   * The name under which history shows this worker, there with a suffix if it talks to nodes. It is
   * new at each start.
   */
  public String id() {
    return id;
  }

  /**
   * Starts no more runs, and waits up to the drain timeout for those under way. It then interrupts
   * the rest, which other workers attempt again, and sends the last reports. A handler that has not
   * returned 4 s later goes unreported, as if the worker had died. Interrupting the caller cuts the
   * waiting short.
   */
  @Override
  public void close() {
    dispatcher.drain();
    transport.leaveQueue();
    int running = dispatcher.active().size();
    if (running > 0) {
      log.info(
          "Worker {} is draining: it gives {} runs up to {} s",
          id,
          running,
          drainTimeout.toSeconds());
    }
    try {
      try {
        try {
          threads.await(System.nanoTime() + drainTimeout.toNanos());
        } finally {
          dispatcher.abandon(dispatcher.active(), "the worker shut down");
        }
        threads.await(System.nanoTime() + UNWIND.toNanos());
      } finally {
        transport.requestStop();
      }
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
    private String server = "";
    private Credentials credentials = Credentials.none();
    private @Nullable OpenTelemetry openTelemetry;
    private String prefix = Topics.DEFAULT_PREFIX;
    private String namespace = Names.DEFAULT;
    private String queue = Names.DEFAULT;
    private int concurrency = DEFAULT_CONCURRENCY;
    private Duration drainTimeout = DEFAULT_DRAIN_TIMEOUT;

    private Builder() {}

    /** The cluster's nodes, as {@code host:port,host:port}. Give either these or the brokers. */
    public Builder server(String hosts) {
      server = hosts.strip();
      return this;
    }

    /** TLS and a token for the nodes. Its identity needs the role worker. Default: none. */
    public Builder credentials(Credentials credentials) {
      this.credentials = Objects.requireNonNull(credentials, "credentials");
      return this;
    }

    /** The cluster's brokers, as {@code host:port,host:port}. Give either these or the nodes. */
    public Builder kafka(String hosts) {
      kafka = hosts.strip();
      return this;
    }

    /** Adds Kafka client properties, such as those for TLS and SASL. */
    public Builder kafkaProperties(Map<String, ?> properties) {
      kafkaProperties.putAll(properties);
      return this;
    }

    /** The cluster's prefix, which nodes know themselves. Default: {@code belfry}. */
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

    /** Where the handlers' spans go. Default: the global instance, if there is one. */
    public Builder openTelemetry(OpenTelemetry openTelemetry) {
      this.openTelemetry = openTelemetry;
      return this;
    }

    /** Registers a handler. Runs that name another are left to other workers. */
    public Builder handler(String name, Handler handler) {
      Objects.requireNonNull(handler, "handler");
      if (handlers.putIfAbsent(Names.simple("handler", name), handler) != null) {
        throw new InvalidFieldException("handler", quote(name) + " is registered twice");
      }
      return this;
    }

    /**
     * Starts the worker and returns. It waits in the background for the cluster and its queue. With
     * TLS or SASL to Kafka it first tries its credentials, for up to 10 s, and throws if they fail.
     */
    public Worker start() {
      if (kafka.isEmpty() == server.isEmpty()) {
        throw new InvalidFieldException(
            "server",
            kafka.isEmpty()
                ? "name the nodes, such as localhost:7420, or give the brokers as kafka"
                : "give either the nodes as server or the brokers as kafka, not both");
      }
      if (handlers.isEmpty()) {
        throw new InvalidFieldException("handler", "register at least one");
      }
      if (!server.isEmpty() && handlers.size() > MAX_HANDLERS) {
        throw new InvalidFieldException("handler", "a node takes at most 1,000 from one worker");
      }
      return new Worker(this);
    }

    private Handlers newHandlers() {
      var all = new HashMap<>(handlers);
      if (openTelemetry != null || hasGlobalOpenTelemetry()) {
        for (var entry : all.entrySet()) {
          entry.setValue(new Tracing(entry.getValue(), namespace + "/" + queue, openTelemetry));
        }
      }
      return new Handlers(all);
    }

    /** Before version 1.57, merely asking for the global instance kept it from being set. */
    private static boolean hasGlobalOpenTelemetry() {
      try {
        var unused =
            Class.forName("io.opentelemetry.api.GlobalOpenTelemetry").getMethod("getOrNoop");
        return true;
      } catch (ClassNotFoundException | NoSuchMethodException absent) {
        return false;
      }
    }

    private Transport newTransport(String id, Dispatcher dispatcher) {
      if (server.isEmpty()) {
        var topics = new Topics(prefix);
        var clients =
            new KafkaClients(kafka, topics, topics.queue(namespace, queue), id, kafkaProperties);
        clients.requireAdmitted();
        return new KafkaTransport(clients, dispatcher, id::equals);
      }
      var hello =
          WorkerHello.newBuilder()
              .setName(id)
              .setNamespace(namespace)
              .setQueue(queue)
              .addAllHandlers(handlers.keySet())
              .setConcurrency(concurrency);
      return new GrpcTransport(new WorkerStreams(server, credentials), hello.build(), dispatcher);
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
