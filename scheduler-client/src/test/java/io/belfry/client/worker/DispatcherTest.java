package io.belfry.client.worker;

import static io.belfry.internal.v1.Outcome.OUTCOME_ABANDONED;
import static io.belfry.internal.v1.Outcome.OUTCOME_DECLINED;
import static io.belfry.internal.v1.Outcome.OUTCOME_FAILED;
import static io.belfry.internal.v1.Outcome.OUTCOME_SUCCEEDED;
import static java.util.stream.IntStream.range;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import io.belfry.internal.v1.Report;
import io.belfry.internal.v1.Stop;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class DispatcherTest {
  private final CountDownLatch release = new CountDownLatch(1);
  private final List<String> ran = new CopyOnWriteArrayList<>();
  private final List<Report> outcomes = new CopyOnWriteArrayList<>();
  private final Dispatcher dispatcher = new Dispatcher("w", Set.of("work"));

  @AfterEach
  void stop() {
    release.countDown();
    dispatcher.drain();
  }

  @Test
  void runsAsManyAtOnceAsItMayAndNoMore() {
    start(5, run -> release.await());

    dispatcher.submit(range(0, 8).mapToObj(i -> Attempts.of("f" + i, 1, "work")).toList());

    await().until(() -> dispatcher.usage().equals(new Dispatcher.Usage(3, 30, 5, 0, 0)));
    release.countDown();
    assertThat(outcomes(8)).extracting(Report::getOutcome).containsOnly(OUTCOME_SUCCEEDED);
    assertThat(dispatcher.usage()).isEqualTo(new Dispatcher.Usage(0, 0, 5, 5, 8));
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

    dispatcher.submit(
        List.of(
            Attempts.of("error", 1, "work"),
            Attempts.of("long", 1, "work"),
            Attempts.of("mute", 1, "work"),
            Attempts.of("last", 1, "work")));

    List<Report> reports = outcomes(4);
    assertThat(reports.subList(0, 3)).extracting(Report::getOutcome).containsOnly(OUTCOME_FAILED);
    assertThat(reports.get(0).getMessage()).isEqualTo("java.lang.StackOverflowError: deep");
    assertThat(reports.get(1).getMessage()).hasSize(1024);
    assertThat(reports.get(3).getMessage()).isEqualTo("fine");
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
    dispatcher.submit(List.of(Attempts.of("f", 1, "work"), Attempts.of("f", 2, "work")));
    await().until(() -> !dispatcher.active().isEmpty());

    dispatcher.stop(List.of(stop("f", 1)));

    assertThat(outcomes(2))
        .extracting(Report::getAttempt, Report::getOutcome, Report::getMessage)
        .containsExactly(
            tuple(1, OUTCOME_ABANDONED, "the worker was told to stop it"),
            tuple(2, OUTCOME_SUCCEEDED, "interrupted: false"));
  }

  @Test
  void aStopKeepsThatAttemptAndEarlierOnesFromStarting() {
    start(1, run -> {});
    dispatcher.stop(List.of(stop("f", 2), stop("f", 1)));
    var attempts = range(1, 4).mapToObj(number -> Attempts.of("f", number, "work")).toList();

    dispatcher.submit(attempts);

    assertThat(outcomes(1)).extracting(Report::getAttempt).containsExactly(3);
    assertThat(attempts).extracting(Attempt::isSettled).containsExactly(true, true, false);
  }

  @Test
  void nothingStartsWithoutTheTransportsLeaveNorOnceWithdrawn() {
    start(1, run -> {});
    dispatcher.allowStartsUntil(System.nanoTime());
    Attempt withdrawn = Attempts.of("withdrawn", 1, "work");
    dispatcher.submit(List.of(withdrawn, Attempts.of("kept", 1, "work")));
    await().during(Duration.ofMillis(200)).until(() -> dispatcher.usage().waiting() == 2);

    dispatcher.withdraw(List.of(withdrawn));
    allowStarts();

    assertThat(outcomes(1)).extracting(Report::getFiringId).containsExactly("kept");
    assertThat(dispatcher.usage().waitingBytes()).isZero();
  }

  @Test
  void aRunFailureSaysHowToRetry() {
    start(
        1,
        run -> {
          switch (run.firingId()) {
            case "plain" -> throw new RunFailure("no luck");
            case "later" -> throw RunFailure.retryAfter(Duration.ofDays(400), "busy");
            default -> CompletableFuture.failedFuture(RunFailure.permanent("never")).join();
          }
        });

    dispatcher.submit(List.of(work("plain"), work("later"), work("wrapped")));

    assertThat(outcomes(3))
        .extracting(
            Report::getOutcome,
            Report::getMessage,
            Report::getPermanent,
            Report::getRetryAfterMillis)
        .containsExactly(
            tuple(OUTCOME_FAILED, "no luck", false, 0L),
            tuple(OUTCOME_FAILED, "busy", false, 86_400_000L),
            tuple(OUTCOME_FAILED, "never", true, 0L));
  }

  @Test
  void aRunForAnotherHandlerIsDeclinedEvenWhileAllThreadsAreBusy() {
    start(1, run -> release.await());

    dispatcher.submit(List.of(work("long"), Attempts.of("f", 1, "wrok")));

    assertThat(outcomes(1))
        .extracting(Report::getOutcome, Report::getMessage)
        .containsExactly(
            tuple(OUTCOME_DECLINED, "this worker has no handler \"wrok\"; it has work"));
  }

  @Test
  void aStoppedAttemptGoesOnUntilItsHandlerReturns() {
    var leave = new Semaphore(0);
    start(1, run -> leave.acquireUninterruptibly());
    dispatcher.submit(List.of(work("f")));
    awaitRunning();

    dispatcher.stop(List.of(stop("f", 1)));

    await().during(Duration.ofMillis(200)).until(() -> dispatcher.takeNews().ended().isEmpty());
    leave.release();
    assertThat(outcomes(1)).extracting(Report::getOutcome).containsExactly(OUTCOME_ABANDONED);
  }

  @Test
  void aHandlerThatReturnedBeforeTheStopKeepsItsSuccess() {
    var thread = new CompletableFuture<Thread>();
    start(
        1,
        run -> {
          thread.complete(Thread.currentThread());
          release.await();
        });
    dispatcher.submit(List.of(work("f")));
    awaitRunning();

    synchronized (dispatcher) {
      release.countDown();
      await().until(() -> thread.join().getState() == Thread.State.BLOCKED);
      dispatcher.stop(List.of(stop("f", 1)));
    }

    assertThat(outcomes(1)).extracting(Report::getOutcome).containsExactly(OUTCOME_SUCCEEDED);
  }

  @Test
  void progressIsPacedAndTheLatestWins() {
    var context = new CompletableFuture<RunContext>();
    start(
        1,
        run -> {
          context.complete(run);
          release.await();
        });
    dispatcher.submit(List.of(work("f")));
    assertThat(awaitRunning().getMessage()).isEmpty();
    long before = System.nanoTime();

    context.join().progress("1");
    assertThat(awaitRunning().getMessage()).isEqualTo("1");
    context.join().progress("2");
    context.join().progress("3");

    assertThat(awaitRunning().getMessage()).isEqualTo("3");
    assertThat(System.nanoTime() - before).isGreaterThanOrEqualTo(TimeUnit.SECONDS.toNanos(1));
  }

  @Test
  void aClaimedAttemptStartsOnlyOnTheAnswerToItsOwnClaimAndOnlyOnce() {
    start(2, run -> ran.add(run.firingId()));
    dispatcher.submit(List.of(Attempts.claimed("f"), Attempts.claimed("f")));
    Report claim = awaitRunning();
    Stop answer = Attempts.answer(claim, "w");

    dispatcher.grant(
        List.of(
            answer.toBuilder().setWorker("another").build(),
            answer.toBuilder().setStartMillis(claim.getStartMillis() - 1).build(),
            answer.toBuilder().setAttempt(2).build()));

    await().during(Duration.ofMillis(200)).until(ran::isEmpty);
    dispatcher.grant(List.of(answer));
    assertThat(outcomes(1)).extracting(Report::getOutcome).containsExactly(OUTCOME_SUCCEEDED);
    assertThat(ran).containsExactly("f");
  }

  @Test
  void aClaimThatIsLostStaleOrCutShortIsDeclinedAndNeverStarts() {
    start(1, run -> ran.add(run.firingId()));
    Attempt stale = Attempts.claimed("stale");
    dispatcher.submit(List.of(Attempts.claimed("lost"), stale, Attempts.claimed("drained")));

    awaitRunning();
    dispatcher.stop(List.of(stop("lost", 1).toBuilder().setWorker("w").build()));
    Report claim = awaitRunning();
    stale.startNanos -= TimeUnit.SECONDS.toNanos(12);
    dispatcher.grant(List.of(Attempts.answer(claim, "w")));
    claim = awaitRunning();
    dispatcher.drain();
    dispatcher.grant(List.of(Attempts.answer(claim, "w")));

    assertThat(outcomes(3)).extracting(Report::getOutcome).containsOnly(OUTCOME_DECLINED);
    assertThat(ran).isEmpty();
  }

  @Test
  void aWorkerThatLostAnAttemptMayMakeItWhenItComesBack() {
    start(1, run -> {});
    dispatcher.stop(List.of(stop("f", 1).toBuilder().setWorker("w").build()));

    dispatcher.submit(List.of(work("f")));

    assertThat(outcomes(1)).extracting(Report::getOutcome).containsExactly(OUTCOME_SUCCEEDED);
  }

  private static Attempt work(String id) {
    return Attempts.of(id, 1, "work");
  }

  /** The next start, claim or progress. */
  private Report awaitRunning() {
    return await().until(this::takeNews, running -> !running.isEmpty()).get(0).startReport();
  }

  private List<Attempt> takeNews() {
    Dispatcher.News news = dispatcher.takeNews();
    news.ended().forEach(attempt -> outcomes.add(attempt.endReport()));
    return news.running();
  }

  private void start(int concurrency, Handler handler) {
    new HandlerThreads("w", dispatcher, new Handlers(Map.of("work", handler)), concurrency).start();
    allowStarts();
  }

  private void allowStarts() {
    dispatcher.allowStartsUntil(System.nanoTime() + TimeUnit.HOURS.toNanos(1));
  }

  private List<Report> outcomes(int count) {
    await()
        .until(
            () -> {
              takeNews();
              return outcomes.size() >= count;
            });
    return outcomes;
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
