package io.belfry.core.shard;

import static java.util.Objects.requireNonNull;

import io.belfry.core.shard.ScheduleTable.Entry;
import io.belfry.internal.v1.Definition;
import io.belfry.internal.v1.OpenRun;
import io.belfry.v1.Schedule;

/** Keeps a replaced definition for as long as open runs use it. */
record Revisions(Context context) {
  Entry entryOf(OpenRun run) {
    return requireNonNull(context.state().schedules.get(run.getSchedule()));
  }

  /** The revision that every attempt of the run uses. */
  Schedule of(OpenRun run) {
    byte[] pinned =
        context.state().pins.get(ShardState.pinId(run.getSchedule(), run.getRevision()));
    var definition =
        pinned == null
            ? entryOf(run).definition()
            : StateRecord.decode(Definition.parser(), pinned);
    return definition.getSchedule();
  }

  /** Call it before the revision is replaced. */
  void pin(Entry entry, long revision) {
    if (isUsed(entry.name(), revision)) {
      context
          .transaction()
          .putPin(ShardState.pinId(entry.name(), revision), entry.storedDefinition());
    }
  }

  /** Call it after the run is closed. */
  void unpin(OpenRun run) {
    if (!context.state().pins.isEmpty()) {
      String pin = ShardState.pinId(run.getSchedule(), run.getRevision());
      if (context.state().pins.containsKey(pin) && !isUsed(run.getSchedule(), run.getRevision())) {
        context.transaction().putPin(pin, null);
      }
    }
  }

  private boolean isUsed(String schedule, long revision) {
    return context.state().runs.of(schedule).stream()
        .anyMatch(run -> run.getRevision() == revision);
  }
}
