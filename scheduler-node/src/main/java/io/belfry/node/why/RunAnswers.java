package io.belfry.node.why;

import static io.belfry.node.why.Words.count;
import static io.belfry.node.why.Words.saying;
import static io.belfry.node.why.Words.shortId;

import io.belfry.v1.Event;
import io.belfry.v1.Queue;
import io.belfry.v1.Reason;
import io.belfry.v1.Run;
import io.belfry.v1.RunState;
import io.belfry.v1.ScheduleState;
import io.belfry.wire.Millis;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.Optional;
import java.util.Set;

/** Explains a run from its latest event and, if it has yet to start, from its queue. */
record RunAnswers(Facts facts, Words words) {
  private static final Set<RunState> OPEN =
      Set.of(
          RunState.RUN_STATE_WAITING,
          RunState.RUN_STATE_QUEUED,
          RunState.RUN_STATE_RUNNING,
          RunState.RUN_STATE_RETRYING);

  /**
   * A shard's words for a run in line start so. Any other message of a WAITING run is a worker's.
   */
  private static final String IN_LINE = "waits ";

  private static final String NO_HANDLER = "has no handler";

  /** The open run that the others wait for or, if they run side by side, the oldest. */
  Optional<Event> firstOpen() {
    return facts.records().stream()
        .filter(event -> OPEN.contains(event.getRun().getState()))
        .min(
            Comparator.comparing((Event event) -> event.getRun().getAttempt() == 0)
                .thenComparing(Facts::firstDue));
  }

  Answer of(Event event) {
    return byState(event.getRun(), subject(event.getRun()))
        .due(Facts.firstDue(event))
        .restingOn(event);
  }

  /** For something that waits for its schedule's turn. */
  Answer waitingTurn(String subject) {
    Optional<Run> ahead = firstOpen().map(Event::getRun).filter(run -> run.getAttempt() > 0);
    String which = ahead.map(run -> "the run " + shortId(run.getId())).orElse("an earlier run");
    return new Answer(Reason.REASON_WAITING_TURN, subject + " waits for " + which + " to end.")
        .next("See what holds that run up: " + words.command("why") + ".");
  }

  private String subject(Run run) {
    String kind =
        switch (run.getCause()) {
          case CAUSE_TRIGGERED -> "triggered run";
          case CAUSE_BACKFILL -> "backfilled run";
          case CAUSE_FOLLOW_UP -> "follow-up run";
          case CAUSE_REDRIVE -> "redriven run";
          default -> "run";
        };
    return "The %s %s, due at %s,"
        .formatted(kind, shortId(run.getId()), words.time(Millis.of(run.getDueTime())));
  }

  private Answer byState(Run run, String subject) {
    String message = saying(run.getMessage());
    String ended = words.moment(run.getEndTime());
    String cancel = words.command("cancel", shortId(run.getId()));
    String redrive = words.command("redrive", shortId(run.getId()));
    return switch (run.getState()) {
      case RUN_STATE_PUBLISHED ->
          new Answer(
              Reason.REASON_SUCCEEDED,
              subject + " was published to its topic at " + words.moment(run.getFireTime()) + ".");
      case RUN_STATE_SUCCEEDED ->
          new Answer(
              Reason.REASON_SUCCEEDED,
              "%s succeeded at %s%s%s"
                  .formatted(
                      subject,
                      ended,
                      run.getAttempt() > 1 ? " on attempt " + run.getAttempt() : "",
                      message));
      case RUN_STATE_RUNNING ->
          new Answer(
                  Reason.REASON_RUNNING,
                  "%s has been running on the worker %s since %s%s"
                      .formatted(
                          subject,
                          Words.quote(run.getWorker()),
                          words.moment(run.getStartTime()),
                          message))
              .next("Wait for it, or stop it: " + cancel + ".");
      case RUN_STATE_RETRYING ->
          new Answer(
                  Reason.REASON_RETRYING,
                  subject + " failed on attempt " + run.getAttempt() + message)
              .also("The next attempt is due at " + words.moment(run.getRetryTime()) + ".")
              .next("Fix the cause before then, or give up: " + cancel + ".");
      case RUN_STATE_FAILED ->
          new Answer(
                  Reason.REASON_FAILED,
                  "%s failed at %s after %s%s"
                      .formatted(subject, ended, count(run.getAttempt(), "attempt"), message))
              .next("Fix the cause, then run it again: " + redrive + ".");
      case RUN_STATE_UNKNOWN ->
          new Answer(
                  Reason.REASON_OUTCOME_UNKNOWN,
                  "%s lost its worker %s at %s, and may or may not have done its work."
                      .formatted(subject, Words.quote(run.getWorker()), ended))
              .also("It runs at most once, so it was not retried.")
              .next("Check whether the work was done. If not, run it again: " + redrive + ".");
      case RUN_STATE_CANCELLED, RUN_STATE_REPLACED ->
          new Answer(Reason.REASON_CANCELLED, subject + " was stopped at " + ended + message);
      default -> unstarted(run, subject);
    };
  }

  private Answer unstarted(Run run, String subject) {
    if (run.getAttempt() == 0) {
      return unfired(subject);
    }
    boolean waiting = run.getState() == RunState.RUN_STATE_WAITING;
    boolean inLine = waiting && run.getMessage().startsWith(IN_LINE);
    if (isOnAnEarlierTarget(run)) {
      return new Answer(
              Reason.REASON_QUEUED,
              subject
                  + " waits on the queue that the schedule had when it fired"
                  + saying(run.getMessage()))
          .next(
              "Start a worker for that queue, or drop the run: "
                  + words.command("cancel", shortId(run.getId()))
                  + ".");
    }
    Queue queue = facts.queue();
    if (inLine && queue.getPaused()) {
      return new Answer(
              Reason.REASON_QUEUE_PAUSED,
              subject + " waits because the queue " + queue.getName() + " is paused.")
          .next("Resume the queue: `belfry queue resume " + queue.getName() + "`.");
    }
    String handler = facts.definition().getHandler().getName();
    if (facts.workers().orElse(1) == 0) {
      return new Answer(
              Reason.REASON_NO_WORKER,
              subject + " waits because no worker serves the queue " + queue.getName() + ".")
          .next("Start a worker for that queue with the handler " + handler + ".");
    }
    if (inLine && (queue.getRate() > 0 || queue.getConcurrency() > 0)) {
      return limited(subject, queue);
    }
    if (waiting && run.getMessage().contains(NO_HANDLER)) {
      return new Answer(
              Reason.REASON_NO_HANDLER,
              "%s waits because no worker on the queue %s has taken it%s"
                  .formatted(subject, queue.getName(), saying(run.getMessage())))
          .next(
              "Give that queue's workers the handler "
                  + handler
                  + ", or correct the schedule's handler and cancel the run.");
    }
    String workers =
        facts.workers().isPresent()
            ? "Kafka counts " + count(facts.workers().getAsInt(), "worker") + " there"
            : "Kafka did not say whether it has workers";
    return new Answer(
            Reason.REASON_QUEUED,
            "%s is on the queue %s, and has not been started.".formatted(subject, queue.getName()))
        .also(
            "%s; %d of its runs are running and %d queued."
                .formatted(workers, queue.getRunning(), queue.getQueued()))
        .next("If it stays there, add workers or raise their concurrency.");
  }

  private Answer unfired(String subject) {
    var states = new StateAnswers(facts, words);
    if (facts.is(ScheduleState.SCHEDULE_STATE_HELD)) {
      return states.held();
    }
    return facts.is(ScheduleState.SCHEDULE_STATE_PAUSED) && facts.status().getOpenRuns() == 0
        ? states.paused()
        : waitingTurn(subject);
  }

  private boolean isOnAnEarlierTarget(Run run) {
    return facts
        .lastUpdateOf(Set.of("handler", "handler.queue", "topic")::contains)
        .filter(update -> update.getChange().getRevision() > run.getRevision())
        .isPresent();
  }

  /**
   * The queue as it is now says which limit binds, as it may have changed since the run's event.
   */
  private static Answer limited(String subject, Queue queue) {
    boolean full =
        queue.getConcurrency() > 0
            && (queue.getRate() == 0
                || queue.getQueued() + queue.getRunning() >= queue.getConcurrency());
    String limit =
        full
            ? "concurrency limit of " + queue.getConcurrency()
            : "rate limit of %s a second"
                .formatted(
                    BigDecimal.valueOf(queue.getRate()).stripTrailingZeros().toPlainString());
    return new Answer(
            full ? Reason.REASON_CONCURRENCY_LIMITED : Reason.REASON_RATE_LIMITED,
            "%s waits for the %s on the queue %s, which has %s in line."
                .formatted(subject, limit, queue.getName(), count(queue.getWaiting(), "run")))
        .next(
            "Wait, or raise the limit: `belfry queue set %s --%s N`."
                .formatted(queue.getName(), full ? "concurrency" : "rate"));
  }
}
