package io.belfry.testkit;

import io.belfry.core.shard.Firing;
import io.belfry.internal.v1.OpenRun;
import io.belfry.v1.Schedule;
import io.belfry.wire.FiringHeaders;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/** A firing as it would be on Kafka. */
final class Records {
  private Records() {}

  static Map<String, String> headersOf(Firing firing) {
    Schedule schedule = firing.schedule();
    OpenRun run = firing.run();
    var headers = new LinkedHashMap<String, String>();
    headers.put(FiringHeaders.SPEC_VERSION, "1.0");
    headers.put(FiringHeaders.TYPE, "io.belfry.firing");
    headers.put(FiringHeaders.SOURCE, "/belfry/" + SteppedCluster.TOPICS.prefix());
    headers.put(FiringHeaders.ID, run.getId());
    headers.put(FiringHeaders.SUBJECT, schedule.getName());
    headers.put(FiringHeaders.TIME, time(run.getDueMillis()));
    headers.put(FiringHeaders.NOMINAL_TIME, time(run.getNominalMillis()));
    headers.put(
        FiringHeaders.PREVIOUS_TIME, run.hasPreviousMillis() ? time(run.getPreviousMillis()) : "");
    headers.put(FiringHeaders.REVISION, Long.toString(run.getRevision()));
    headers.put(FiringHeaders.ZONE, schedule.getTiming().getZone());
    headers.put(FiringHeaders.CAUSE, causeOf(run));
    headers.put(FiringHeaders.ORIGIN, run.getOrigin());
    headers.put(FiringHeaders.TRACE_PARENT, firing.traceParent());
    headers.put(FiringHeaders.CONFORMS, run.getFlagged() ? "false" : "");
    if (schedule.hasHandler()) {
      headers.put(FiringHeaders.HANDLER, schedule.getHandler().getName());
      headers.put(FiringHeaders.ATTEMPT, Integer.toString(run.getAttempt()));
    }
    headers.values().removeIf(String::isEmpty);
    headers.putAll(schedule.getHeadersMap());
    return Collections.unmodifiableMap(headers);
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

  private static String time(long millis) {
    return Instant.ofEpochMilli(millis).toString();
  }
}
