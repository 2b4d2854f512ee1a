package io.belfry.node.why;

import io.belfry.v1.ChangeKind;
import io.belfry.v1.Event;
import io.belfry.v1.Reason;
import io.belfry.v1.Skip;
import io.belfry.wire.Millis;

/** Explains why due times were skipped. */
record SkipAnswers(Facts facts, Words words) {

  /** About one of the skip's times. */
  Answer of(Event event, long due) {
    Skip skip = event.getSkip();
    boolean scheduled = Facts.isScheduled(event);
    String subject =
        (scheduled ? "The time " : "The follow-up at ") + words.time(due) + " was skipped";
    Answer answer = byReason(skip, subject, due).due(due).restingOn(event);
    if (!scheduled) {
      answer.also("It was " + skip.getDetail() + ".").next("");
    } else if (skip.getCount() > 1) {
      answer.also(
          "It is one of %s%s skipped from %s to %s."
              .formatted(
                  skip.getMore() ? "at least " : "",
                  Words.count(skip.getCount(), "time"),
                  words.time(Millis.of(skip.getFirstDueTime())),
                  words.time(Millis.of(skip.getLastDueTime()))));
    }
    return facts.schedule() == null ? answer.next("") : answer;
  }

  Answer denied(String subject, String rule) {
    String calendar = facts.definition().getTiming().getCalendar();
    return new Answer(
            Reason.REASON_CALENDAR_DENIED,
            "%s because %s denies it%s"
                .formatted(
                    subject,
                    calendar.isEmpty() ? "its calendar" : "the calendar " + calendar,
                    Words.saying(rule)))
        .next("Change the calendar, or run it regardless: " + words.command("trigger") + ".");
  }

  private Answer byReason(Skip skip, String subject, long due) {
    String makeUp = makeUp(skip);
    return switch (skip.getReason()) {
      case SKIP_REASON_CALENDAR -> denied(subject, skip.getDetail());
      case SKIP_REASON_PAUSED ->
          new Answer(
                  Reason.REASON_PAUSED, subject + " because the schedule was " + pause(due) + ".")
              .next(makeUp);
      case SKIP_REASON_MISSED ->
          new Answer(
                  Reason.REASON_MISSED,
                  subject
                      + " because it was missed during an outage of the cluster or of its target,"
                      + " and its policy for missed times did not make it up.")
              .next(makeUp);
      case SKIP_REASON_OVERLAP ->
          new Answer(Reason.REASON_OVERLAPPED, subject + " because it " + skip.getDetail() + ".")
              .next(
                  "To have such times wait their turn: "
                      + words.command("update", "--overlap", "buffer-one")
                      + ".");
      case SKIP_REASON_BUFFER_FULL ->
          new Answer(
                  Reason.REASON_OVERLAPPED,
                  subject + " because as many firings as may wait their turn were waiting already.")
              .next(makeUp);
      case SKIP_REASON_DELETED ->
          new Answer(
              Reason.REASON_DELETED,
              subject + " because the schedule was deleted while its target could not take it.");
      case SKIP_REASON_REQUESTED -> other(subject + " on request.").next(makeUp);
      case SKIP_REASON_OVERFLOW ->
          other(
                  subject
                      + " because it was held through more edits and pauses than a schedule remembers.")
              .next(makeUp);
      case SKIP_REASON_NOT_FOUND -> other(subject + " because there was no such schedule.");
      case SKIP_REASON_CYCLE ->
          other(subject + " because its chain of follow-ups led back to it, or was too long.");
      default -> other(subject + Words.saying(skip.getDetail()));
    };
  }

  /** A backfill fires the times of the present timing, which may not be the skipped ones. */
  private String makeUp(Skip skip) {
    boolean sameTiming = Millis.of(skip.getFirstDueTime()) >= facts.timingSince();
    return sameTiming
        ? "To make up for it: "
            + words.backfill(skip.getFirstDueTime(), skip.getLastDueTime())
            + "."
        : "To run it now: " + words.command("trigger") + ".";
  }

  private String pause(long due) {
    return facts
        .lastChange(due, ChangeKind.CHANGE_KIND_PAUSED, ChangeKind.CHANGE_KIND_CREATED)
        .map(
            change ->
                (change.getChange().getKind() == ChangeKind.CHANGE_KIND_CREATED
                        ? "created paused "
                        : "paused ")
                    + words.byWhom(change))
        .orElse("paused");
  }

  private static Answer other(String sentence) {
    return new Answer(Reason.REASON_SKIPPED, sentence);
  }
}
