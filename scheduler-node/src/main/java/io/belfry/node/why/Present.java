package io.belfry.node.why;

import io.belfry.v1.ChangeKind;
import io.belfry.v1.Event;
import io.belfry.v1.Explanation;
import io.belfry.v1.Reason;
import io.belfry.v1.ScheduleState;
import io.belfry.wire.Millis;
import java.util.Optional;

/** Answers when no time is given: what holds the schedule up, or else what happened last. */
final class Present {
  private final Facts facts;
  private final Words words;
  private final RunAnswers runs;
  private final StateAnswers states;

  private Present(Facts facts) {
    this.facts = facts;
    words = new Words(facts);
    runs = new RunAnswers(facts, words);
    states = new StateAnswers(facts, words);
  }

  static Explanation explain(Facts facts) {
    return new Present(facts).answer().finish(facts, facts.now());
  }

  private Answer answer() {
    if (facts.schedule() == null) {
      return gone();
    }
    if (facts.is(ScheduleState.SCHEDULE_STATE_PAUSED)) {
      return states.paused();
    }
    Optional<Event> open = runs.firstOpen();
    boolean heldByItsRuns =
        open.filter(event -> event.getRun().getAttempt() > 0).isPresent()
            && facts.status().getHoldReason().contains("for a worker");
    if (facts.is(ScheduleState.SCHEDULE_STATE_HELD) && !heldByItsRuns) {
      return states.held();
    }
    return open.map(this::ofOpenRun).or(() -> last().map(this::ofLast)).orElseGet(this::ofNothing);
  }

  private Answer gone() {
    Optional<Event> deletion = facts.lastChange(Long.MAX_VALUE, ChangeKind.CHANGE_KIND_DELETED);
    if (deletion.isEmpty()) {
      return new Answer(Reason.REASON_DELETED, facts.name() + " does not exist.");
    }
    // Of a one-shot that was cleared away, people want to know how it went.
    boolean completed = !deletion.get().getChange().getDetail().isEmpty();
    return last()
        .filter(event -> completed)
        .map(
            event -> ofRecord(event).also("The schedule was then completed, and has been removed."))
        .orElseGet(() -> states.deleted(deletion.get()));
  }

  private Answer ofOpenRun(Event run) {
    Answer answer = runs.of(run);
    facts.records().stream()
        .filter(event -> event.getSkip().getDetail().contains(run.getRun().getId()))
        .map(event -> event.getSkip().getCount())
        .reduce(Long::sum)
        .ifPresent(
            count ->
                answer.also(
                    "That has made the schedule skip " + Words.count(count, "due time") + "."));
    return answer;
  }

  /** What an earlier schedule of the same name did is no answer. */
  private Optional<Event> last() {
    long created = Millis.of(facts.definition().getCreateTime());
    return facts.records().stream()
        .filter(event -> Millis.of(event.getTime()) >= created)
        .findFirst();
  }

  private Answer ofRecord(Event record) {
    return record.hasRun()
        ? runs.of(record)
        : new SkipAnswers(facts, words).of(record, Facts.lastDue(record));
  }

  private Answer ofLast(Event record) {
    Answer answer = ofRecord(record);
    if (facts.is(ScheduleState.SCHEDULE_STATE_COMPLETED)) {
      return answer.also("The schedule has no more times.");
    }
    nextTime().ifPresent(next -> answer.also("The next is due at " + words.time(next) + "."));
    return answer;
  }

  private Answer ofNothing() {
    var status = facts.status();
    if (facts.is(ScheduleState.SCHEDULE_STATE_COMPLETED)) {
      return new Answer(
              Reason.REASON_COMPLETED,
              "%s has had no more times since %s."
                  .formatted(facts.name(), words.moment(status.getCompleteTime())))
          .next("Give it new ones: " + words.command("update", "--when", "EXPRESSION") + ".");
    }
    long last = Millis.of(status.getLastFireTime());
    if (status.hasLastFireTime() && last >= facts.oldest()) {
      return states.notRecorded(last);
    }
    String trigger = "To run it now: " + words.command("trigger") + ".";
    Optional<Long> next = nextTime();
    if (next.isEmpty()) {
      return new Answer(
              Reason.REASON_NEVER_DUE,
              facts.name()
                  + " has no time coming, and history shows no trigger or follow-up of it.")
          .next(trigger);
    }
    if (next.get() <= facts.now()) {
      return states.notRecorded(next.get());
    }
    var answer =
        new Answer(
            Reason.REASON_NOT_DUE_YET,
            facts.name() + " is not due until " + words.time(next.get()) + ".");
    if (status.hasLastFireTime()) {
      answer.also("It last fired at " + words.time(last) + ", which is older than the history.");
    }
    return answer.due(next.get()).next(trigger);
  }

  private Optional<Long> nextTime() {
    return facts.status().getNextTimesList().stream().findFirst().map(Millis::of);
  }
}
