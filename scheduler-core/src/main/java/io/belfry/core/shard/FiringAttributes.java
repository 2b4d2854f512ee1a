package io.belfry.core.shard;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.belfry.internal.v1.OpenRun;
import io.belfry.v1.Schedule;
import io.belfry.wire.FiringHeaders;
import java.time.Instant;
import java.util.function.BiConsumer;

/** The headers that make one shard's firings CloudEvents in binary mode. For one thread. */
public final class FiringAttributes {
  private static final byte[] SPEC_VERSION = utf8("1.0");
  private static final byte[] TYPE = utf8("io.belfry.firing");

  /** Firings that go out together mostly share their times, and formatting one is slow. */
  private static final class TimeText {
    private long millis = Long.MIN_VALUE;
    private byte[] text = {};

    byte[] of(long epochMillis) {
      if (epochMillis != millis) {
        millis = epochMillis;
        text = utf8(Instant.ofEpochMilli(epochMillis).toString());
      }
      return text;
    }
  }

  private final byte[] source;
  private final byte[] shard;
  private final TimeText times = new TimeText();
  private final TimeText previousTimes = new TimeText();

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
    header.accept(FiringHeaders.REVISION, utf8(Long.toString(run.getRevision())));
    header.accept(FiringHeaders.ZONE, utf8(schedule.getTiming().getZone()));
    unlessEmpty(FiringHeaders.CAUSE, causeOf(run), header);
    unlessEmpty(FiringHeaders.ORIGIN, run.getOrigin(), header);
    unlessEmpty(FiringHeaders.TRACE_PARENT, firing.traceParent(), header);
    unlessEmpty(FiringHeaders.CLAIM, run.getMustClaim() ? "true" : "", header);
    unlessEmpty(FiringHeaders.CONFORMS, run.getFlagged() ? "false" : "", header);
    if (schedule.hasHandler()) {
      header.accept(FiringHeaders.HANDLER, utf8(schedule.getHandler().getName()));
      header.accept(FiringHeaders.ATTEMPT, utf8(Integer.toString(run.getAttempt())));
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

  private static byte[] utf8(String text) {
    return text.getBytes(UTF_8);
  }
}
