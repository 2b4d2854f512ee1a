package io.belfry.node.why;

import io.belfry.v1.ChangeKind;
import io.belfry.v1.Event;
import io.belfry.v1.Reason;
import io.belfry.v1.Schedule;
import java.util.Optional;

/** Explains what keeps a whole schedule from firing. */
record StateAnswers(Facts facts, Words words) {

  Answer paused() {
    var status = facts.status();
    // Only the change says why the cluster paused it, but the change may have expired.
    Optional<Event> change =
        facts
            .lastChange(Long.MAX_VALUE, ChangeKind.CHANGE_KIND_PAUSED)
            .filter(event -> event.getTime().equals(status.getPauseTime()));
    String byWhom =
        change.map(words::byWhom).orElse(words.byWhom(status.getPausedBy(), status.getPauseTime()));
    var answer =
        new Answer(Reason.REASON_PAUSED, facts.name() + " was paused " + byWhom + ", and still is.")
            .next("Resume it: " + words.command("resume") + ".");
    change.ifPresent(answer::restingOn);
    return answer;
  }

  Answer held() {
    Schedule schedule = facts.definition();
    String step =
        schedule.hasTopic()
            ? "Create the topic %s or let Belfry write to it, or name another: %s."
                .formatted(schedule.getTopic(), words.command("update", "--topic", "TOPIC"))
            : "Check the workers and the topic of the queue "
                + schedule.getHandler().getQueue()
                + ".";
    return new Answer(
            Reason.REASON_HELD,
            facts.name() + " is held because " + facts.status().getHoldReason() + ".")
        .also("Its due times wait until that is put right.")
        .next(step);
  }

  Answer deleted(Event change) {
    return new Answer(
            Reason.REASON_DELETED, facts.name() + " was deleted " + words.byWhom(change) + ".")
        .restingOn(change)
        .next("See what it did: " + words.command("history") + ".");
  }

  Answer expired(long due) {
    return new Answer(
            Reason.REASON_EXPIRED,
            "%s is older than the history, which goes back to %s."
                .formatted(words.time(due), words.time(facts.oldest() / 1000 * 1000)))
        .next("To keep more from now on, raise `retention.ms` on the history topic.");
  }

  Answer notRecorded(long due) {
    return new Answer(
            Reason.REASON_NOT_RECORDED,
            facts.name()
                + " was due at "
                + words.time(due)
                + ", and history does not show that yet.")
        .due(due)
        .next("Ask again in a moment. If this stays, look at `belfry cluster`.");
  }
}
