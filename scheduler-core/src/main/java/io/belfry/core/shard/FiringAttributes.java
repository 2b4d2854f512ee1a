package io.belfry.core.shard;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.belfry.internal.v1.OpenRun;
import io.belfry.v1.Schedule;
import io.belfry.wire.FiringHeaders;
import java.time.Instant;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The headers that make one shard's firings CloudEvents in binary mode. For one thread. */
public final class FiringAttributes {
  private static final byte[] SPEC_VERSION = utf8("1.0");
  private static final byte[] TYPE = utf8("io.belfry.firing");

  /** Firings that go out together share most values, so each attribute keeps its last. */
  private static final class Last<T> {
    private final Function<T, String> toText;
    private @Nullable T value;
    private byte[] text = {};

    Last(Function<T, String> toText) {
      this.toText = toText;
    }

    byte[] of(T next) {
      if (!next.equals(value)) {
        value = next;
        text = utf8(toText.apply(next));
      }
      return text;
    }
  }

  private final byte[] source;
  private final byte[] shard;
  private final Last<Long> times = new Last<>(FiringAttributes::time);
  private final Last<Long> previousTimes = new Last<>(FiringAttributes::time);
  private final Last<Long> revisions = new Last<>(String::valueOf);
  private final Last<Integer> attempts = new Last<>(String::valueOf);
  private final Last<String> zones = new Last<>(String::valueOf);
  private final Last<String> handlers = new Last<>(String::valueOf);

  public FiringAttributes(String prefix, int shard) {
    this.source = utf8("/belfry/" + prefix);
    this.shard = utf8(Integer.toString(shard));
  }

  /** Hands over each name and its value in UTF-8, which may be shared and must not be changed. */
  public void forEach(Firing firing, BiConsumer<String, byte[]> header) {
    Schedule schedule = firing.schedule();
    OpenRun run = firing.run();
    header.accept(FiringHeaders.SPEC_VERSION, SPEC_VERSION);
    header.accept(FiringHeaders.TYPE, TYPE);
    header.accept(FiringHeaders.SOURCE, source);
    header.accept(FiringHeaders.ID, utf8(run.getId()));
    header.accept(FiringHeaders.SUBJECT, utf8(schedule.getName()));
    header.accept(FiringHeaders.TIME, times.of(run.getDueMillis()));
    header.accept(FiringHeaders.NOMINAL_TIME, times.of(run.getNominalMillis()));
    if (run.hasPreviousMillis()) {
      header.accept(FiringHeaders.PREVIOUS_TIME, previousTimes.of(run.getPreviousMillis()));
    }
    header.accept(FiringHeaders.REVISION, revisions.of(run.getRevision()));
    header.accept(FiringHeaders.ZONE, zones.of(schedule.getTiming().getZone()));
    unlessEmpty(FiringHeaders.CAUSE, causeOf(run), header);
    unlessEmpty(FiringHeaders.ORIGIN, run.getOrigin(), header);
    unlessEmpty(FiringHeaders.TRACE_PARENT, firing.traceParent(), header);
    unlessEmpty(FiringHeaders.CLAIM, run.getMustClaim() ? "true" : "", header);
    unlessEmpty(FiringHeaders.CONFORMS, run.getFlagged() ? "false" : "", header);
    if (schedule.hasHandler()) {
      header.accept(FiringHeaders.HANDLER, handlers.of(schedule.getHandler().getName()));
      header.accept(FiringHeaders.ATTEMPT, attempts.of(run.getAttempt()));
      header.accept(FiringHeaders.SHARD, shard);
    }
    if (schedule.getHeadersCount() > 0) {
      schedule.getHeadersMap().forEach((name, value) -> header.accept(name, utf8(value)));
    }
  }

  private static String causeOf(OpenRun run) {
    return switch (run.getCause()) {
      case CAUSE_TRIGGERED -> "triggered";
      case CAUSE_BACKFILL -> "backfill";
      case CAUSE_FOLLOW_UP -> "follow-up";
      case CAUSE_REDRIVE -> "redrive";
      default -> "";
    };
  }

  private static void unlessEmpty(String name, String value, BiConsumer<String, byte[]> header) {
    if (!value.isEmpty()) {
      header.accept(name, utf8(value));
    }
  }

  private static String time(long epochMillis) {
    return Instant.ofEpochMilli(epochMillis).toString();
  }

  private static byte[] utf8(String text) {
    return text.getBytes(UTF_8);
  }
}
