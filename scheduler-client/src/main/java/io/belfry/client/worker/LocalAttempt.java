package io.belfry.client.worker;

import io.belfry.internal.v1.Report;
import io.belfry.wire.FiringHeaders;
import io.belfry.wire.WorkerProtocol;
import java.time.InstantSource;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * An attempt that came by no transport, for test kits. It turns a handler's returning or throwing
 * into a report exactly as a worker does. Applications have no use for it.
 */
public final class LocalAttempt {
  private final Firing firing;

  /**
   * The headers are those of a queue's record: {@link FiringHeaders} and the schedule's own. Each
   * text that the handler gives as progress goes to the listener at once.
   */
  public LocalAttempt(Map<String, String> headers, byte[] payload, Consumer<String> onProgress) {
    var copy = Map.copyOf(headers);
    firing =
        new Firing() {
          @Override
          @Nullable String attribute(String name) {
            return copy.get(name);
          }

          @Override
          Map<String, String> allHeaders() {
            return copy;
          }

          @Override
          public byte[] payload() {
            return payload;
          }

          @Override
          public void progress(String text) {
            onProgress.accept(WorkerProtocol.capped(text));
          }
        };
  }

  /** What the handler is given. */
  public RunContext context() {
    return firing;
  }

  /** Makes {@link RunContext#stopRequested} true. Interrupting the handler is up to the caller. */
  public void requestStop(String reason) {
    firing.requestStop(reason);
  }

  /** Calls the handler that the firing names on this thread, or declines if there is none. */
  public Report run(Map<String, Handler> handlers, InstantSource clock) {
    var report =
        Report.newBuilder()
            .setFiringId(firing.firingId())
            .setAttempt(firing.attempt())
            .setStartMillis(clock.millis());
    Ending ending = new Handlers(handlers).call(firing.handler(), firing);
    return ending.addTo(report).setEndMillis(clock.millis()).build();
  }
}
