package io.belfry.node.gateway;

import io.belfry.api.Caller;
import io.belfry.client.worker.Worker;
import io.belfry.v1.WorkerHello;
import io.belfry.wire.InvalidFieldException;
import io.belfry.wire.Names;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Set;

/** A hello that has been checked, with its defaults filled in and a name for this stream alone. */
record Greeting(String name, int concurrency, Service service) {
  private static final int MAX_NAME = 100;
  private static final SecureRandom RANDOM = new SecureRandom();

  /** What the workers of one pool have in common. */
  record Service(String namespace, String queue, Set<String> handlers) {}

  /** Throws {@link InvalidFieldException}, or PERMISSION_DENIED for another's namespace. */
  static Greeting of(WorkerHello hello) {
    if (hello.getName().length() > MAX_NAME
        || hello.getName().chars().anyMatch(Character::isISOControl)) {
      throw new InvalidFieldException(
          "hello.name", "use at most 100 characters, none of them a control character");
    }
    if (hello.getHandlersCount() < 1 || hello.getHandlersCount() > Worker.MAX_HANDLERS) {
      throw new InvalidFieldException(
          "hello.handlers", "name from 1 to 1,000, not " + hello.getHandlersCount());
    }
    hello.getHandlersList().forEach(handler -> Names.simple("hello.handlers", handler));
    int concurrency = hello.getConcurrency();
    if (concurrency < 0 || concurrency > Worker.MAX_CONCURRENCY) {
      throw new InvalidFieldException(
          "hello.concurrency",
          "must be from 1 to " + Worker.MAX_CONCURRENCY + ", not " + concurrency);
    }
    String namespace = Names.namespace("hello.namespace", or(hello.getNamespace(), Names.DEFAULT));
    Caller.current().scope().checkNamespace(namespace);
    return new Greeting(
        or(hello.getName(), "worker") + "." + HexFormat.of().toHexDigits(RANDOM.nextLong(), 10),
        concurrency == 0 ? Worker.DEFAULT_CONCURRENCY : concurrency,
        new Service(
            namespace,
            Names.queue("hello.queue", or(hello.getQueue(), Names.DEFAULT)),
            Set.copyOf(hello.getHandlersList())));
  }

  private static String or(String value, String fallback) {
    return value.isEmpty() ? fallback : value;
  }
}
