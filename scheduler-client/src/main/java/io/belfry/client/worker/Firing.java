package io.belfry.client.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.belfry.v1.Cause;
import io.belfry.wire.FiringHeaders;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A handler's view of a CloudEvent. It decodes only what the handler asks for. */
abstract class Firing implements RunContext {
  /** These direct a worker, and say nothing of the event. */
  private static final Set<String> ROUTING = Set.of(FiringHeaders.SHARD, FiringHeaders.CLAIM);

  private volatile String result = "";
  private volatile String progress = "";
  private volatile @Nullable String stopReason;

  /** One of {@link FiringHeaders}, or null if the event lacks it. */
  abstract @Nullable String attribute(String name);

  /** Ours and the schedule's own. */
  abstract Map<String, String> allHeaders();

  /** About how many bytes of memory it holds. */
  int size() {
    return payload().length;
  }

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

  final String latestProgress() {
    return progress;
  }

  /** The first reason stands. */
  final void requestStop(String reason) {
    if (stopReason == null) {
      stopReason = reason;
    }
  }

  final @Nullable String stopReason() {
    return stopReason;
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
  public final String handler() {
    return required(FiringHeaders.HANDLER);
  }

  @Override
  public final Cause cause() {
    return switch (Objects.requireNonNullElse(attribute(FiringHeaders.CAUSE), "")) {
      case "" -> Cause.CAUSE_SCHEDULED;
      case "triggered" -> Cause.CAUSE_TRIGGERED;
      case "backfill" -> Cause.CAUSE_BACKFILL;
      case "follow-up" -> Cause.CAUSE_FOLLOW_UP;
      case "redrive" -> Cause.CAUSE_REDRIVE;
      default -> Cause.CAUSE_UNSPECIFIED;
    };
  }

  @Override
  public final Optional<String> origin() {
    return Optional.ofNullable(attribute(FiringHeaders.ORIGIN));
  }

  @Override
  public final Optional<String> traceParent() {
    return Optional.ofNullable(attribute(FiringHeaders.TRACE_PARENT));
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
  public final Map<String, String> headers() {
    var headers = new LinkedHashMap<>(allHeaders());
    headers.keySet().removeIf(name -> name.startsWith(FiringHeaders.PREFIX));
    return Collections.unmodifiableMap(headers);
  }

  @Override
  public final Map<String, String> attributes() {
    var attributes = new LinkedHashMap<String, String>();
    allHeaders()
        .forEach(
            (name, value) -> {
              if (name.startsWith(FiringHeaders.PREFIX) && !ROUTING.contains(name)) {
                attributes.put(name.substring(FiringHeaders.PREFIX.length()), value);
              }
            });
    return Collections.unmodifiableMap(attributes);
  }

  @Override
  public void progress(String text) {
    progress = Objects.requireNonNull(text, "text");
  }

  @Override
  public final void setResult(String result) {
    this.result = Objects.requireNonNull(result, "result");
  }

  @Override
  public final boolean stopRequested() {
    return stopReason != null;
  }
}
