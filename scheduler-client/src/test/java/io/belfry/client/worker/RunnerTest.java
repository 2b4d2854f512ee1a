package io.belfry.client.worker;

import static io.belfry.internal.v1.Outcome.OUTCOME_ABANDONED;
import static io.belfry.internal.v1.Outcome.OUTCOME_FAILED;
import static io.belfry.internal.v1.Outcome.OUTCOME_SUCCEEDED;
import static java.util.stream.IntStream.range;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import io.belfry.internal.v1.Report;
import io.belfry.internal.v1.Stop;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class RunnerTest {
  private final CountDownLatch release = new CountDownLatch(1);
  private Runner runner;

  @AfterEach
  void stop() {
    release.countDown();
    runner.drain();
  }

  @Test
  void runsAsManyAtOnceAsItMayAndNoMore() {
    start(5, run -> release.await());

    runner.submit(range(0, 8).mapToObj(i -> Attempts.of("f" + i, 1, "work")).toList());

    await().until(() -> runner.usage().equals(new Runner.Usage(3, 30, 0, 0)));
    release.countDown();
    assertThat(outcomes(8)).extracting(Report::getOutcome).containsOnly(OUTCOME_SUCCEEDED);
    assertThat(runner.usage()).isEqualTo(new Runner.Usage(0, 0, 5, 8));
  }

  @Test
  void everyKindOfFailureIsReportedAndTheThreadGoesOn() {
    start(
        1,
        run -> {
          switch (run.firingId()) {
            case "error" -> throw new StackOverflowError("deep");
            case "long" -> throw new IllegalStateException("x".repeat(5000));
            case "mute" -> throw new Undescribable();
            default -> run.setResult("fine");
          }
        });

    runner.submit(
        List.of(
            Attempts.of("error", 1, "work"),
            Attempts.of("long", 1, "work"),
            Attempts.of("mute", 1, "work"),
            Attempts.of("unknown", 1, "wrok"),
            Attempts.of("last", 1, "work")));

    List<Report> reports = outcomes(5);
    assertThat(reports.subList(0, 3)).extracting(Report::getOutcome).containsOnly(OUTCOME_FAILED);
    assertThat(reports.get(0).getMessage()).isEqualTo("java.lang.StackOverflowError: deep");
    assertThat(reports.get(1).getMessage()).hasSize(1024);
    assertThat(reports.get(3).getMessage())
        .isEqualTo("this worker has no handler \"wrok\"; it has work");
    assertThat(reports.get(4).getMessage()).isEqualTo("fine");
  }

  @Test
  void aStoppedAttemptIsAbandonedAndItsInterruptDoesNotReachTheNext() {
    start(
        1,
        run -> {
          while (run.attempt() == 1 && !run.stopRequested()) {
            Thread.onSpinWait();
          }
          run.setResult("interrupted: " + Thread.currentThread().isInterrupted());
        });
    runner.submit(List.of(Attempts.of("f", 1, "work"), Attempts.of("f", 2, "work")));
    await().until(() -> !runner.running().isEmpty());

    runner.stop(List.of(stop("f", 1)));

    assertThat(outcomes(2))
        .extracting(Report::getAttempt, Report::getOutcome, Report::getMessage)
        .containsExactly(
            tuple(1, OUTCOME_ABANDONED, "the worker was told to stop it"),
            tuple(2, OUTCOME_SUCCEEDED, "interrupted: false"));
  }

  @Test
  void aStopKeepsThatAttemptAndEarlierOnesFromStarting() {
    start(1, run -> {});
    runner.stop(List.of(stop("f", 2), stop("f", 1)));
    var attempts = range(1, 4).mapToObj(number -> Attempts.of("f", number, "work")).toList();

    runner.submit(attempts);

    assertThat(outcomes(1)).extracting(Report::getAttempt).containsExactly(3);
    assertThat(attempts).extracting(Attempt::isSettled).containsExactly(true, true, false);
  }

  @Test
  void nothingStartsWithoutTheTransportsLeaveNorOnceWithdrawn() {
    start(1, run -> {});
    runner.allowStartsUntil(System.nanoTime());
    Attempt withdrawn = Attempts.of("withdrawn", 1, "work");
    runner.submit(List.of(withdrawn, Attempts.of("kept", 1, "work")));
    await().during(Duration.ofMillis(200)).until(() -> runner.usage().waiting() == 2);

    runner.withdraw(List.of(withdrawn));
    allowStarts();

    assertThat(outcomes(1)).extracting(Report::getFiringId).containsExactly("kept");
    assertThat(runner.usage().waitingBytes()).isZero();
  }

  private void start(int concurrency, Handler handler) {
    runner = new Runner(Map.of("work", handler), concurrency);
    runner.start();
    allowStarts();
  }

  private void allowStarts() {
    runner.allowStartsUntil(System.nanoTime() + TimeUnit.HOURS.toNanos(1));
  }

  private List<Report> outcomes(int count) {
    var reports = new ArrayList<Report>();
    await()
        .until(
            () -> {
              runner.takeNews().ended().forEach(attempt -> reports.add(attempt.endReport()));
              return reports.size() >= count;
            });
    return reports;
  }

  private static Stop stop(String id, int attempt) {
    return Stop.newBuilder().setFiringId(id).setAttempt(attempt).build();
  }

  private static final class Undescribable extends Exception {
    private static final long serialVersionUID = 1L;

    @Override
    public String getMessage() {
      throw new UnsupportedOperationException();
    }
  }
}
