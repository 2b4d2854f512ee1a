package io.belfry.core.backup;

import static io.belfry.internal.v1.CalendarPhase.CALENDAR_PHASE_DELETED;
import static io.belfry.internal.v1.CalendarPhase.CALENDAR_PHASE_RETIRING;

import io.belfry.core.shard.Shard;
import io.belfry.core.shard.StoredRecords;
import io.belfry.internal.v1.CalendarCopy;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BinaryOperator;

/** Gives every new shard the latest version of each calendar that any old shard had. */
final class MergedCalendars {
  private static final BinaryOperator<CalendarCopy> LATER =
      BinaryOperator.maxBy(Comparator.comparingLong(CalendarCopy::getVersion));

  private final Map<String, CalendarCopy> latest = new TreeMap<>();
  private final Map<String, CalendarCopy> latestWithRules = new HashMap<>();
  private boolean allAgreed = true;

  void add(String name, CalendarCopy copy) {
    allAgreed &= latest.getOrDefault(name, copy).getCalendar().equals(copy.getCalendar());
    latest.merge(name, copy, LATER);
    if (copy.getPhase() != CALENDAR_PHASE_DELETED) {
      latestWithRules.merge(name, copy, LATER);
    }
  }

  /** If not, some cursors wait for a time that older rules gave. */
  boolean allAgreed() {
    return allAgreed;
  }

  void writeTo(Destination to) {
    latest.forEach(
        (name, found) -> {
          CalendarCopy copy = safe(name, found);
          for (int shard = 0; shard < to.shards(); shard++) {
            // Shard 0's owner finishes a delete, once it has looked for users on the new shards.
            boolean settled = shard != Shard.HOME || copy.getPhase() != CALENDAR_PHASE_RETIRING;
            to.state(
                shard, StoredRecords.calendar(name, copy.toBuilder().setSettled(settled).build()));
          }
        });
  }

  /** A shard that was read before a delete may still show a user, so that delete starts over. */
  private CalendarCopy safe(String name, CalendarCopy copy) {
    CalendarCopy earlier = latestWithRules.get(name);
    return copy.getPhase() == CALENDAR_PHASE_DELETED && earlier != null
        ? earlier.toBuilder()
            .setPhase(CALENDAR_PHASE_RETIRING)
            .setVersion(copy.getVersion() + 1)
            .build()
        : copy;
  }
}
