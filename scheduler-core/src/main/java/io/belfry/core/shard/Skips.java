package io.belfry.core.shard;

import io.belfry.core.recurrence.Span;
import io.belfry.core.recurrence.Timetable;
import io.belfry.v1.Skip;
import io.belfry.v1.SkipReason;
import java.util.List;
import java.util.function.LongPredicate;

/** Consumes due times without firing them, and records that. */
record Skips(Visit visit) {

  void skip(Span span, SkipReason reason, String detail) {
    skip(span, reason, detail, visit.now);
  }

  /** A fixed delay counts from {@code endMillis}, as if a run had ended then. */
  void skip(Span span, SkipReason reason, String detail, long endMillis) {
    if (span.count() == 0) {
      return;
    }
    visit.cursor.setPosition(Timetable.completed(span.after(), endMillis));
    visit.countStep();
    var skip =
        Events.skipOf(span.firstDueMillis(), span.lastDueMillis(), span.count(), reason, detail)
            .setMore(span.more());
    Skip last = visit.notes().getLastSkip();
    if (last.getReason() == reason && last.getDetail().equals(skip.getDetail())) {
      skip.setFirstDueTime(last.getFirstDueTime())
          .setCount(last.getCount() + span.count())
          .setMore(last.getMore() || span.more());
    }
    Skip whole = skip.build();
    visit.context.transaction().record(Events.skip(visit.name, whole, visit.now));
    visit.context.transaction().countSkipped(reason, span.count());
    if (grows(reason)) {
      visit.note(notes -> notes.setLastSkip(whole));
    } else {
      endRun();
    }
  }

  /** A due time was not skipped, so the next skip starts a record of its own. */
  void endRun() {
    if (visit.notes().hasLastSkip()) {
      visit.note(notes -> notes.clearLastSkip());
    }
  }

  boolean isRequested(long nominalMillis) {
    return visit.cursor.getSkipsCount() > 0 && visit.cursor.getSkipsList().contains(nominalMillis);
  }

  void forgetRequests(LongPredicate done) {
    List<Long> left =
        visit.cursor.getSkipsList().stream().filter(time -> !done.test(time)).toList();
    visit.cursor.clearSkips().addAllSkips(left);
  }

  /** The reasons for which times are skipped one after another, as they come due. */
  private static boolean grows(SkipReason reason) {
    return switch (reason) {
      case SKIP_REASON_CALENDAR, SKIP_REASON_OVERLAP, SKIP_REASON_BUFFER_FULL, SKIP_REASON_MISSED ->
          true;
      default -> false;
    };
  }
}
