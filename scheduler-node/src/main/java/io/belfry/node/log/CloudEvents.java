package io.belfry.node.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.belfry.core.shard.Firing;
import io.belfry.internal.v1.OpenRun;
import io.belfry.v1.Cause;
import io.belfry.v1.Schedule;
import io.belfry.wire.FiringHeaders;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;

/** Writes one shard's firings as CloudEvents in binary mode. For one thread. */
final class CloudEvents {
  private static final Header SPEC_VERSION = header(FiringHeaders.SPEC_VERSION, "1.0");
  private static final Header TYPE = header(FiringHeaders.TYPE, "io.belfry.firing");
  private static final Header CLAIM = header(FiringHeaders.CLAIM, "true");
  private static final Map<Cause, String> CAUSES =
      Map.of(
          Cause.CAUSE_TRIGGERED,
          "triggered",
          Cause.CAUSE_BACKFILL,
          "backfill",
          Cause.CAUSE_FOLLOW_UP,
          "follow-up",
          Cause.CAUSE_REDRIVE,
          "redrive");
  private static final Header FLAGGED = header(FiringHeaders.CONFORMS, "false");
  private static final int USUAL_HEADERS = 16;

  /** Firings that go out together mostly share their times, and formatting one is slow. */
  private static final class TimeText {
    private long millis = Long.MIN_VALUE;
    private byte[] text = {};

    byte[] of(long epochMillis) {
      if (epochMillis != millis) {
        millis = epochMillis;
        text = Instant.ofEpochMilli(epochMillis).toString().getBytes(UTF_8);
      }
      return text;
    }
  }

  private final int shard;
  private final int shards;
  private final Header source;
  private final Header shardHeader;
  private final TimeText times = new TimeText();
  private final TimeText previousTimes = new TimeText();

  CloudEvents(String prefix, int shard, int shards) {
    this.shard = shard;
    this.shards = shards;
    source = header(FiringHeaders.SOURCE, "/belfry/" + prefix);
    shardHeader = header(FiringHeaders.SHARD, Integer.toString(shard));
  }

  /** It is stamped with the time of sending: retention would drop a late one by its due time. */
  ProducerRecord<byte[], byte[]> record(Firing firing, int partitions, long now) {
    Schedule schedule = firing.schedule();
    byte[] name = schedule.getName().getBytes(UTF_8);
    Integer partition =
        schedule.hasHandler() ? Partitions.inQueue(firing.run(), shard, shards, partitions) : null;
    byte[] payload = schedule.getPayload().toByteArray();
    return new ProducerRecord<>(
        firing.topic(), partition, now, name, payload, headers(firing, name));
  }

  private List<Header> headers(Firing firing, byte[] name) {
    Schedule schedule = firing.schedule();
    OpenRun run = firing.run();
    var headers = new ArrayList<Header>(USUAL_HEADERS);
    headers.add(SPEC_VERSION);
    headers.add(TYPE);
    headers.add(source);
    headers.add(header(FiringHeaders.ID, run.getId()));
    headers.add(new RecordHeader(FiringHeaders.SUBJECT, name));
    headers.add(new RecordHeader(FiringHeaders.TIME, times.of(run.getDueMillis())));
    headers.add(new RecordHeader(FiringHeaders.NOMINAL_TIME, times.of(run.getNominalMillis())));
    if (run.hasPreviousMillis()) {
      byte[] previous = previousTimes.of(run.getPreviousMillis());
      headers.add(new RecordHeader(FiringHeaders.PREVIOUS_TIME, previous));
    }
    headers.add(header(FiringHeaders.REVISION, Long.toString(run.getRevision())));
    headers.add(header(FiringHeaders.ZONE, schedule.getTiming().getZone()));
    String cause = CAUSES.get(run.getCause());
    if (cause != null) {
      headers.add(header(FiringHeaders.CAUSE, cause));
      headers.add(header(FiringHeaders.ORIGIN, run.getOrigin()));
    }
    if (!firing.traceParent().isEmpty()) {
      headers.add(header(FiringHeaders.TRACE_PARENT, firing.traceParent()));
    }
    if (run.getMustClaim()) {
      headers.add(CLAIM);
    }
    if (run.getFlagged()) {
      headers.add(FLAGGED);
    }
    if (schedule.hasHandler()) {
      headers.add(header(FiringHeaders.HANDLER, schedule.getHandler().getName()));
      headers.add(header(FiringHeaders.ATTEMPT, Integer.toString(run.getAttempt())));
      headers.add(shardHeader);
    }
    if (schedule.getHeadersCount() > 0) {
      schedule.getHeadersMap().forEach((key, value) -> headers.add(header(key, value)));
    }
    return headers;
  }

  private static Header header(String key, String value) {
    return new RecordHeader(key, value.getBytes(UTF_8));
  }
}
