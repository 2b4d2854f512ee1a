package io.belfry.node.why;

import static io.belfry.v1.ScheduleState.SCHEDULE_STATE_HELD;
import static io.belfry.v1.ScheduleState.SCHEDULE_STATE_PAUSED;

import io.belfry.v1.Cause;
import io.belfry.v1.ChangeKind;
import io.belfry.v1.Event;
import io.belfry.v1.Explanation;
import io.belfry.v1.PreviewTime;
import io.belfry.v1.Reason;
import io.belfry.wire.Millis;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Answers for a given time: from history if that has it, and otherwise from the timing. */
final class GivenTime {
  private static final String DENIED = "dropped by the calendar: ";
  private static final String REQUESTED = "skipped on request";
  private static final List<Cause> REPEATS = List.of(Cause.CAUSE_BACKFILL, Cause.CAUSE_REDRIVE);

  private final Facts facts;
  private final Words words;
  private final RunAnswers runs;
  private final SkipAnswers skips;
  private final StateAnswers states;
  private final long asked;

  /** The last millisecond that the asked time stands for. */
  private final long until;

  /** The time of the present timing that was meant, if that timing held then. */
  private final Optional<PreviewTime> planned;

  private GivenTime(Facts facts, long asked) {
    this.facts = facts;
    this.asked = asked;
    words = new Words(facts);
    runs = new RunAnswers(facts, words);
    skips = new SkipAnswers(facts, words);
    states = new StateAnswers(facts, words);
    until = asked + (asked % 60_000 == 0 ? 59_999 : asked % 1000 == 0 ? 999 : 0);
    planned =
        Stream.concat(
                facts.times().stream().filter(time -> isMeant(Millis.of(time.getDueTime()))),
                facts.times().stream().filter(time -> isMeant(Millis.of(time.getNominalTime()))))
            .filter(time -> Millis.of(time.getDueTime()) >= facts.timingSince())
            .findFirst();
  }

  static Explanation explain(Facts facts, long asked) {
    return new GivenTime(facts, asked).answer().finish(facts, asked);
  }

  private Answer answer() {
    return recorded(Facts::isScheduled)
        .or(this::pending)
        .or(() -> recorded(record -> true))
        .or(this::absent)
        .orElseGet(this::neverDue);
  }

  private boolean isMeant(long millis) {
    return asked <= millis && millis <= until;
  }

  private Optional<Answer> recorded(Predicate<Event> which) {
    return facts.records().stream()
        .filter(which)
        .flatMap(record -> dueMeantIn(record).map(due -> new Match(record, due)).stream())
        .min(Comparator.comparing((Match match) -> !isMeant(match.due())).thenComparing(Match::due))
        .map(this::ofMatch);
  }

  private record Match(Event record, long due) {}

  private Optional<Long> dueMeantIn(Event record) {
    long first = Facts.firstDue(record);
    long last = Facts.lastDue(record);
    Optional<Long> plannedDue = planned.map(time -> Millis.of(time.getDueTime()));
    Optional<Long> meant =
        Stream.concat(Stream.of(first, last).filter(this::isMeant), plannedDue.stream())
            .filter(due -> first <= due && due <= last)
            .min(Long::compare);
    // A skip does not list its times, so under a timing that is gone any time within it will do.
    boolean timingIsGone = facts.schedule() == null || asked < facts.timingSince();
    return meant.or(
        () -> Optional.of(asked).filter(due -> timingIsGone && first < due && due < last));
  }

  private Answer ofMatch(Match match) {
    Event record = match.record();
    Answer answer = record.hasRun() ? runs.of(record) : skips.of(record, match.due());
    if (!isMeant(match.due())) {
      answer.also("Jitter or the calendar moved it there from " + words.time(asked) + ".");
    }
    facts.records().stream()
        .filter(other -> Facts.firstDue(other) == match.due())
        .filter(other -> REPEATS.contains(other.getRun().getCause()))
        .findFirst()
        .filter(other -> !other.equals(record))
        .map(Event::getRun)
        .ifPresent(
            again ->
                answer
                    .also(
                        "That time has since fired again, as the run %s (%s)."
                            .formatted(
                                Words.shortId(again.getId()),
                                again
                                    .getState()
                                    .name()
                                    .replace("RUN_STATE_", "")
                                    .toLowerCase(Locale.ROOT)))
                    .next(""));
    return answer;
  }

  /** A time of the timing that has been neither fired nor skipped. */
  private Optional<Answer> pending() {
    return planned
        .filter(time -> facts.isPending(Millis.of(time.getDueTime())))
        .flatMap(
            time -> {
              long due = Millis.of(time.getDueTime());
              return (time.getDropped() ? dropped(time, due) : Optional.of(unfired(due)))
                  .map(answer -> answer.due(due));
            });
  }

  /** Empty for a time that a clock change removes, which is never due. */
  private Optional<Answer> dropped(PreviewTime time, long due) {
    String subject = "The time " + words.time(due) + " is skipped";
    if (time.getNotesList().contains(REQUESTED)) {
      return Optional.of(new Answer(Reason.REASON_SKIPPED, subject + " on request."));
    }
    return time.getNotesList().stream()
        .filter(note -> note.startsWith(DENIED))
        .findFirst()
        .map(note -> skips.denied(subject, note.substring(DENIED.length())));
  }

  private Answer unfired(long due) {
    if (facts.is(SCHEDULE_STATE_PAUSED) && (due >= facts.oldest() || isInPresentPause())) {
      return states.paused();
    }
    if (facts.is(SCHEDULE_STATE_HELD)) {
      return states.held();
    }
    if (due > facts.now()) {
      return new Answer(
              Reason.REASON_NOT_DUE_YET,
              facts.name() + " is due at " + words.time(due) + ", which is yet to come.")
          .next("To run it now: " + words.command("trigger") + ".");
    }
    if (due < facts.oldest()) {
      return states.expired(due);
    }
    return facts.status().getOpenRuns() > 0 && due > Millis.of(facts.status().getLastFireTime())
        ? runs.waitingTurn("The time " + words.time(due))
        : states.notRecorded(due);
  }

  private boolean isInPresentPause() {
    return facts.is(SCHEDULE_STATE_PAUSED) && until >= Millis.of(facts.status().getPauseTime());
  }

  /** The schedule, its timing or its history does not reach to the time. */
  private Optional<Answer> absent() {
    Optional<Event> life =
        facts.lastChange(until, ChangeKind.CHANGE_KIND_CREATED, ChangeKind.CHANGE_KIND_DELETED);
    if (life.isPresent() && life.get().getChange().getKind() == ChangeKind.CHANGE_KIND_DELETED) {
      return life.map(states::deleted);
    }
    var created = facts.definition().getCreateTime();
    boolean hadNoForerunner =
        facts.lastChange(Long.MAX_VALUE, ChangeKind.CHANGE_KIND_DELETED).isEmpty();
    if (until < Millis.of(created) && hadNoForerunner) {
      return Optional.of(
          withNearest(
              "%s was not created until %s.".formatted(facts.name(), words.moment(created))));
    }
    // A pause's skip is recorded only at the resume, and an earlier timing cannot be previewed.
    if (isInPresentPause() && asked < facts.timingSince()) {
      return Optional.of(states.paused());
    }
    return asked < facts.oldest() ? Optional.of(states.expired(asked)) : Optional.empty();
  }

  private Answer neverDue() {
    String why =
        planned
            .filter(time -> time.getDropped() && time.getNotesCount() > 0)
            .map(time -> " (" + time.getNotes(0) + ")")
            .orElse("");
    Answer answer =
        withNearest(
            "%s %s due at %s%s."
                .formatted(
                    facts.name(),
                    asked > facts.now() ? "is not" : "was never",
                    words.time(asked),
                    why));
    facts
        .lastUpdateOf(field -> field.startsWith("timing"))
        .filter(update -> Millis.of(update.getTime()) > asked)
        .ifPresent(
            update ->
                answer
                    .also("Its timing was changed " + words.byWhom(update) + ".")
                    .restingOn(update));
    return answer;
  }

  private Answer withNearest(String sentence) {
    var answer = new Answer(Reason.REASON_NEVER_DUE, sentence);
    var nearest = Nearest.of(facts, asked);
    List<String> times =
        Stream.concat(nearest.before().stream(), nearest.after().stream())
            .map(words::time)
            .toList();
    if (times.isEmpty()) {
      return answer;
    }
    return answer
        .also(
            (times.size() == 1 ? "The nearest due time is " : "The nearest due times are ")
                + String.join(" and ", times)
                + ".")
        .next(
            "Ask about a due time, or check the timing and its zone: "
                + words.command("get")
                + ".");
  }
}
