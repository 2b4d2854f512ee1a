package io.belfry.client.worker;

import io.opentelemetry.api.GlobalOpenTelemetry;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.api.trace.propagation.W3CTraceContextPropagator;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.Scope;
import io.opentelemetry.context.propagation.TextMapGetter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs a handler in a span. Loaded only if OpenTelemetry's API is on the class path. */
final class Tracing implements Handler {
  private static final String TRACE_PARENT = "traceparent";

  private final Handler handler;
  private final String queue;
  private final @Nullable OpenTelemetry given;

  /** With no instance given, each run uses the global one, which may be set at any time. */
  Tracing(Handler handler, String queue, @Nullable OpenTelemetry given) {
    this.handler = handler;
    this.queue = queue;
    this.given = given;
  }

  @Override
  public void handle(RunContext run) throws Exception {
    OpenTelemetry telemetry = given == null ? GlobalOpenTelemetry.getOrNoop() : given;
    if (telemetry.equals(OpenTelemetry.noop()) && run.traceParent().isEmpty()) {
      handler.handle(run);
      return;
    }
    Span span =
        telemetry
            .getTracer("io.belfry")
            .spanBuilder("process " + run.handler())
            .setSpanKind(SpanKind.CONSUMER)
            .setParent(
                W3CTraceContextPropagator.getInstance().extract(Context.root(), run, new Getter()))
            .setAttribute("messaging.system", "belfry")
            .setAttribute("messaging.operation.type", "process")
            .setAttribute("messaging.destination.name", queue)
            .setAttribute("messaging.message.id", run.firingId())
            .setAttribute("belfry.schedule", run.schedule())
            .setAttribute("belfry.attempt", run.attempt())
            .startSpan();
    try (Scope unused = span.makeCurrent()) {
      handler.handle(run);
    } catch (Throwable failure) {
      span.recordException(failure).setStatus(StatusCode.ERROR);
      throw failure;
    } finally {
      span.end();
    }
  }

  private static final class Getter implements TextMapGetter<RunContext> {
    @Override
    public Iterable<String> keys(RunContext run) {
      return List.of(TRACE_PARENT);
    }

    @Override
    public @Nullable String get(@Nullable RunContext run, String key) {
      return run != null && key.equals(TRACE_PARENT) ? run.traceParent().orElse(null) : null;
    }
  }
}
