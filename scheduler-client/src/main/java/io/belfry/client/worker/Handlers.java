package io.belfry.client.worker;

import static io.belfry.wire.InvalidFieldException.quote;

import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A worker's handlers, and what their returning or throwing means. */
final class Handlers {
  private static final Logger log = LoggerFactory.getLogger(Handlers.class);

  private final Map<String, Handler> byName;

  Handlers(Map<String, Handler> byName) {
    this.byName = Map.copyOf(byName);
  }

  /** What a worker with these handlers answers to a run that names another. */
  static Ending lacking(String name, Set<String> names) {
    return Ending.declined(
        "this worker has no handler %s; it has %s"
            .formatted(quote(name), String.join(", ", new TreeSet<>(names))));
  }

  Set<String> names() {
    return byName.keySet();
  }

  /** Makes an attempt on this thread. Never throws. */
  Ending call(String name, Firing firing) {
    Handler handler = byName.get(name);
    if (handler == null) {
      return lacking(name, names());
    }
    try {
      handler.handle(firing);
      String stop = firing.stopReason();
      return stop == null ? Ending.succeeded(firing.result()) : Ending.abandoned(stop);
    } catch (Throwable failure) {
      try {
        return endingOf(unwrapped(failure), name, firing);
      } catch (Throwable undescribable) {
        return Ending.failed(
            "the handler failed, and describing that threw " + undescribable.getClass());
      }
    }
  }

  private static Ending endingOf(Throwable failure, String name, Firing firing) {
    String stop = firing.stopReason();
    if (stop != null) {
      return Ending.abandoned(
          failure instanceof RunFailure ? stop + ": " + failure.getMessage() : stop);
    }
    if (failure instanceof RunFailure own && own.isAbandoned()) {
      return Ending.abandoned(String.valueOf(own.getMessage()));
    }
    boolean stated = failure instanceof RunFailure;
    Ending ending =
        stated ? Ending.failed((RunFailure) failure) : Ending.failed(failure.toString());
    log.atWarn()
        .setCause(Trace.of(stated ? failure.getCause() : failure))
        .log(
            "Handler {} failed attempt {} at firing {}; the history has the reason",
            name,
            firing.attempt(),
            firing.firingId());
    return ending;
  }

  private static Throwable unwrapped(Throwable failure) {
    boolean wraps = failure instanceof ExecutionException || failure instanceof CompletionException;
    return wraps && failure.getCause() instanceof RunFailure
        ? Objects.requireNonNull(failure.getCause())
        : failure;
  }
}
