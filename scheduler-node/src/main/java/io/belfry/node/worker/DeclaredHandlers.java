package io.belfry.node.worker;

import com.google.common.collect.Comparators;
import io.belfry.client.worker.Handler;
import io.belfry.client.worker.Worker;
import java.time.Clock;
import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The commands and HTTP calls of one worker. */
public final class DeclaredHandlers {
  private final Map<String, Handler> handlers = new TreeMap<>();
  private Duration timeToStop = Duration.ZERO;
  private volatile @Nullable Long drainEndNanos;

  public void add(String name, Program program) {
    handlers.put(name, new CommandHandler(program, this::drainIsOver, ProcessFamily.SETSID));
    timeToStop = Comparators.max(timeToStop, CommandHandler.timeToStop(program));
  }

  public void add(String name, Endpoint endpoint) {
    handlers.put(name, new HttpHandler(endpoint, Clock.systemUTC()));
  }

  public Map<String, Handler> byName() {
    return Collections.unmodifiableMap(handlers);
  }

  /**
   * Starts a worker with these handlers, and returns what closes it. Commands are stopped before
   * the worker gives their runs up, so that none is alive when its next attempt starts elsewhere.
   */
  public AutoCloseable start(Worker.Builder builder, Duration drainTimeout) {
    handlers.forEach(builder::handler);
    Worker worker = builder.drainTimeout(drainTimeout.plus(timeToStop)).start();
    return () -> {
      drainFor(drainTimeout);
      worker.close();
    };
  }

  void drainFor(Duration time) {
    drainEndNanos = System.nanoTime() + time.toNanos();
  }

  private boolean drainIsOver() {
    Long end = drainEndNanos;
    return end != null && System.nanoTime() - end >= 0;
  }
}
