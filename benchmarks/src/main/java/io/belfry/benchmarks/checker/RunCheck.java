package io.belfry.benchmarks.checker;

import static io.belfry.benchmarks.checker.Case.at;
import static io.belfry.v1.RunState.RUN_STATE_QUEUED;
import static io.belfry.v1.RunState.RUN_STATE_RETRYING;
import static io.belfry.v1.RunState.RUN_STATE_RUNNING;
import static io.belfry.v1.RunState.RUN_STATE_WAITING;

import io.belfry.benchmarks.evidence.Firing;
import io.belfry.benchmarks.evidence.HandlerCall;
import io.belfry.benchmarks.evidence.Plan;
import io.belfry.v1.Run;
import io.belfry.v1.RunState;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Guarantee 4, for one run: its attempts are numbered without a gap, and it has one end, which the
 * workers' journals bear out.
 */
record RunCheck(
    Case of, Life life, List<Run> events, List<Firing> records, List<HandlerCall> calls) {
  private static final Set<RunState> OPEN =
      Set.of(RUN_STATE_WAITING, RUN_STATE_QUEUED, RUN_STATE_RUNNING, RUN_STATE_RETRYING);

  void run() {
    Run last = events.get(events.size() - 1);
    long ends = events.stream().filter(run -> !OPEN.contains(run.getState())).count();
    of.verdict().tally("Firings to a handler", 1);
    if (atMostOnce() && calls.stream().filter(call -> !call.succeeded()).count() > 1) {
      breach(Breach.DOUBLED, "began twice, though it may run at most once");
    }
    if (ends > 1 || (ends == 1 && OPEN.contains(last.getState()))) {
      breach(Breach.WRONG_END, "went on after its end");
    } else if (of.isSettled(Case.millis(last.getDueTime()))) {
      if (ends == 0) {
        breach(Breach.LEFT_OPEN, "is " + last.getState() + " at attempt " + last.getAttempt());
      } else {
        checkAttempts(last);
        checkEnd(last);
      }
    }
  }

  private void checkAttempts(Run end) {
    int attempts = end.getAttempt();
    if (spent(end) > maxAttempts()
        || records.stream().anyMatch(record -> record.attempt() < 1 || record.attempt() > attempts)
        || calls.stream().anyMatch(call -> call.attempt() > attempts)) {
      breach(Breach.WRONG_ATTEMPTS, "has too many attempts, and ended at number " + attempts);
    }
    for (int attempt = 1; attempt <= attempts; attempt++) {
      long queued = count(RUN_STATE_QUEUED, attempt);
      long found = recordsOf(attempt);
      boolean cancelledFirst =
          attempt == attempts && end.getState() == RunState.RUN_STATE_CANCELLED;
      if (found != queued || (found == 0 && !cancelledFirst)) {
        breach(
            Breach.WRONG_ATTEMPTS,
            "has attempt %d on its queue %d times, and in history %d"
                .formatted(attempt, found, queued));
      } else if (queued > 1 + count(RUN_STATE_WAITING, attempt)) {
        breach(
            Breach.DOUBLED, "had attempt " + attempt + " queued again, though none handed it back");
      } else if (attempt < attempts
          && count(RUN_STATE_RETRYING, attempt) != (wasHandedBack(attempt) ? 0 : 1)) {
        breach(Breach.WRONG_ATTEMPTS, "has no single recorded end of attempt " + attempt);
      }
    }
    of.verdict().tally("Attempts after the first", Math.max(0, attempts - 1));
  }

  private void checkEnd(Run end) {
    of.verdict().tally("Runs " + Case.word(end.getState(), "RUN_STATE_"), 1);
    boolean right =
        switch (end.getState()) {
          case RUN_STATE_SUCCEEDED ->
              calls.stream()
                  .anyMatch(call -> call.succeeded() && call.attempt() == end.getAttempt());
          case RUN_STATE_FAILED -> spent(end) == maxAttempts();
          case RUN_STATE_UNKNOWN -> atMostOnce();
          case RUN_STATE_CANCELLED -> life.isDeleted();
          default -> false;
        };
    if (!right) {
      breach(
          Breach.WRONG_END,
          "cannot be %s at attempt %d (%s)"
              .formatted(end.getState(), end.getAttempt(), end.getMessage()));
    }
  }

  private long spent(Run end) {
    return IntStream.rangeClosed(1, end.getAttempt()).filter(one -> !wasHandedBack(one)).count();
  }

  /** A claim that was granted too late is given up. That takes a number, and spends nothing. */
  private boolean wasHandedBack(int attempt) {
    return atMostOnce()
        && count(RUN_STATE_WAITING, attempt + 1) > 0
        && calls.stream().noneMatch(call -> call.attempt() == attempt);
  }

  private long count(RunState state, int attempt) {
    return events.stream()
        .filter(run -> run.getState() == state && run.getAttempt() == attempt)
        .count();
  }

  private long recordsOf(int attempt) {
    return records.stream().filter(record -> record.attempt() == attempt).count();
  }

  private boolean atMostOnce() {
    return life.plan.style() == Plan.Style.AT_MOST_ONCE;
  }

  private int maxAttempts() {
    return atMostOnce() ? 1 : Plan.MAX_ATTEMPTS;
  }

  private void breach(Breach breach, String detail) {
    Run run = events.get(0);
    of.breach(breach, run.getId() + " for " + at(Case.millis(run.getDueTime())) + " " + detail);
  }
}
