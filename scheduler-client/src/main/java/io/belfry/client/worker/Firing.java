package io.belfry.client.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.belfry.wire.FiringHeaders;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A handler's view of a CloudEvent. It decodes only what the handler asks for. */
abstract class Firing implements RunContext {
  private volatile String result = "";
  private volatile boolean stopRequested;

  /** One of {@link FiringHeaders}, or null if the event lacks it. */
  abstract @Nullable String attribute(String name);

  /** About how many bytes of memory it holds. */
  abstract int size();

  final String required(String name) {
    String value = attribute(name);
    if (value == null) {
      throw new IllegalArgumentException("the firing has no " + name + " header");
    }
    return value;
  }

  final String result() {
    return result;
  }

  final void requestStop() {
    stopRequested = true;
  }

  @Override
  public final String firingId() {
    return required(FiringHeaders.ID);
  }

  @Override
  public final int attempt() {
    return Integer.parseInt(required(FiringHeaders.ATTEMPT));
  }

  @Override
  public final String schedule() {
    return required(FiringHeaders.SUBJECT);
  }

  @Override
  public final Instant dueTime() {
    return Instant.parse(required(FiringHeaders.TIME));
  }

  @Override
  public final Instant nominalTime() {
    return Instant.parse(required(FiringHeaders.NOMINAL_TIME));
  }

  @Override
  public final Optional<Instant> previousTime() {
    return Optional.ofNullable(attribute(FiringHeaders.PREVIOUS_TIME)).map(Instant::parse);
  }

  @Override
  public final ZoneId zone() {
    return ZoneId.of(required(FiringHeaders.ZONE));
  }

  @Override
  public final long revision() {
    return Long.parseLong(required(FiringHeaders.REVISION));
  }

  @Override
  public final boolean conforms() {
    return !"false".equals(attribute(FiringHeaders.CONFORMS));
  }

  @Override
  public final String payloadText() {
    return new String(payload(), UTF_8);
  }

  @Override
  public final void setResult(String result) {
    this.result = Objects.requireNonNull(result, "result");
  }

  @Override
  public final boolean stopRequested() {
    return stopRequested;
  }
}
