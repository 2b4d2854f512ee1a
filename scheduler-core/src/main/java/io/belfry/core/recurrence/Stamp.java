package io.belfry.core.recurrence;

import io.belfry.v1.RepeatPolicy;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/**
 * An RFC 5545 date or date-time.
 *
 * @param zone its canonical zone; null if it floats in the schedule's
 */
record Stamp(LocalDateTime local, boolean isDate, @Nullable String zone) {
  /** The instant; for a date, its midnight. */
  long instant(Setting setting) {
    Offsets offsets = zone == null ? setting.offsets() : Zones.offsets(zone);
    boolean lastPass = setting.timing().getRepeat() == RepeatPolicy.REPEAT_POLICY_LAST;
    return offsets.toInstant(1000 * local.toEpochSecond(ZoneOffset.UTC), lastPass);
  }

  Stamp with(LocalDateTime other) {
    return new Stamp(other, false, zone);
  }

  String describe() {
    return English.dateTime(local) + (zone == null ? "" : " " + zone);
  }
}
