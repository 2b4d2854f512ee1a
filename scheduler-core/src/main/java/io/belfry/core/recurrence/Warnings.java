package io.belfry.core.recurrence;

import io.belfry.core.recurrence.Occurrence.Verdict;
import io.belfry.internal.v1.Position;
import java.util.List;

/** Looks a little way ahead for a calendar that drops what its owner would miss. */
final class Warnings {
  private static final int LOOK_AHEAD = 24;

  /** "Monthly": the first business days of two months can be this close. */
  private static final long RARE_MILLIS = 24 * Amount.Unit.DAY.millis;

  private Warnings() {}

  static List<String> of(Timetable timetable) {
    Nominals nominals = timetable.nominals();
    Position position = timetable.begin(null);
    for (int i = 0; i < LOOK_AHEAD; i++) {
      Occurrence next = timetable.next(position);
      if (next == null) {
        break;
      }
      long nominal = next.nominalMillis();
      if (nominal != nominals.extra()) {
        if (timetable.isFixedDelay()
            || nominals.recurrence().after(nominal + Amount.Unit.DAY.millis)
                < nominal + RARE_MILLIS) {
          break;
        }
        if (next.verdict() == Verdict.DENIED) {
          return List.of(dropped(timetable.setting(), next));
        }
      }
      position = next.after();
    }
    return List.of();
  }

  private static String dropped(Setting setting, Occurrence denied) {
    boolean moves = CalendarPass.direction(setting.timing().getOnDenied()) != 0;
    return "the calendar drops the firing of %s (%s), and the schedule fires monthly or less often; %s"
        .formatted(
            English.dateTime(setting.offsets().toLocal(denied.nominalMillis())),
            denied.reason(),
            moves
                ? "there is no permitted day to move it to"
                : "set on_denied to next or previous to move it instead");
  }
}
