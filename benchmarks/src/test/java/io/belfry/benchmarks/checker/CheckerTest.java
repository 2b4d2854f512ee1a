package io.belfry.benchmarks.checker;

import static io.belfry.benchmarks.checker.Breach.AFTER_STOP;
import static io.belfry.benchmarks.checker.Breach.CHANGE_INVENTED;
import static io.belfry.benchmarks.checker.Breach.CHANGE_LOST;
import static io.belfry.benchmarks.checker.Breach.CHANGE_REFUSED;
import static io.belfry.benchmarks.checker.Breach.DOUBLED;
import static io.belfry.benchmarks.checker.Breach.EARLY;
import static io.belfry.benchmarks.checker.Breach.LEFT_OPEN;
import static io.belfry.benchmarks.checker.Breach.LOST;
import static io.belfry.benchmarks.checker.Breach.NEVER_DUE;
import static io.belfry.benchmarks.checker.Breach.STALE_READ;
import static io.belfry.benchmarks.checker.Breach.WRONG_ATTEMPTS;
import static io.belfry.benchmarks.checker.Breach.WRONG_CONTENT;
import static io.belfry.benchmarks.checker.Breach.WRONG_END;
import static io.belfry.benchmarks.checker.Breach.WRONG_SKIP;
import static io.belfry.benchmarks.evidence.Request.Action.CREATE;
import static io.belfry.benchmarks.evidence.Request.Action.DELETE;
import static io.belfry.benchmarks.evidence.Request.Action.EDIT;
import static io.belfry.benchmarks.evidence.Request.Action.PAUSE;
import static io.belfry.benchmarks.evidence.Request.Action.RESUME;
import static io.belfry.v1.RunState.RUN_STATE_CANCELLED;
import static io.belfry.v1.RunState.RUN_STATE_FAILED;
import static io.belfry.v1.RunState.RUN_STATE_PUBLISHED;
import static io.belfry.v1.RunState.RUN_STATE_QUEUED;
import static io.belfry.v1.RunState.RUN_STATE_RETRYING;
import static io.belfry.v1.RunState.RUN_STATE_RUNNING;
import static io.belfry.v1.RunState.RUN_STATE_SUCCEEDED;
import static io.belfry.v1.RunState.RUN_STATE_UNKNOWN;
import static io.belfry.v1.RunState.RUN_STATE_WAITING;
import static io.belfry.v1.SkipReason.SKIP_REASON_DELETED;
import static io.belfry.v1.SkipReason.SKIP_REASON_MISSED;
import static io.belfry.v1.SkipReason.SKIP_REASON_OVERLAP;
import static io.belfry.v1.SkipReason.SKIP_REASON_PAUSED;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.benchmarks.evidence.Fault;
import io.belfry.benchmarks.evidence.Firing;
import io.belfry.benchmarks.evidence.Plan.Style;
import io.belfry.benchmarks.evidence.Request;
import io.belfry.benchmarks.evidence.Request.Outcome;
import io.belfry.benchmarks.evidence.Times;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Plants each kind of breach in evidence that is otherwise right. */
class CheckerTest {
  private final Story topic = new Story(Style.TOPIC);
  private final Story handler = new Story(Style.EVERY_RUN);

  @Test
  void acceptsALifeWithEveryKindOfChange() {
    topic.read(1, false, "request-1").fire(1000).change(EDIT, 1500).fire(2000);
    topic.change(PAUSE, 2500).read(2, true, "request-3").change(RESUME, 4500);
    topic.skip(SKIP_REASON_PAUSED, 3000, 4000, 2, 4500).fire(5000);
    topic.retime(Times.every(700, 100), 5100).fire(5700, 6400);
    topic.retime(new Times(Times.Form.CRON, 250, 2000), 6500).fire(8000);
    topic.skip(SKIP_REASON_DELETED, 10_000, 10_000, 1, 10_500).change(DELETE, 10_500);
    topic.read(0, false, "").change(CREATE, 13_000).fire(14_000);
    assertThat(topic.breachesBy(15_999)).isEmpty();
    assertThat(topic.breachesBy(16_000)).containsExactly(LOST);
  }

  @Test
  void findsAnAcknowledgedChangeThatHistoryLacks() {
    topic.ask(EDIT, 700, Outcome.ACKNOWLEDGED);
    assertThat(topic.breachesBy(0)).containsExactly(CHANGE_LOST);
  }

  @Test
  void findsAChangeMadeTwice() {
    Request edit = topic.ask(EDIT, 700, Outcome.UNKNOWN);
    assertThat(topic.made(edit, 700).breachesBy(0)).isEmpty();
    assertThat(topic.made(edit, 800).breachesBy(0)).containsExactly(CHANGE_INVENTED);
  }

  @Test
  void findsALossHiddenByBackdatingAPause() {
    topic.made(topic.ask(PAUSE, 1500, Outcome.ACKNOWLEDGED), 900);
    assertThat(topic.breachesBy(2000)).containsExactly(CHANGE_INVENTED);
  }

  @Test
  void findsARefusal() {
    topic.ask(EDIT, 700, Outcome.REFUSED);
    assertThat(topic.breachesBy(0)).containsExactly(CHANGE_REFUSED);
  }

  @Test
  void findsAStaleRead() {
    topic.change(EDIT, 700).read(1, false, "request-1");
    assertThat(topic.breachesBy(0)).containsExactly(STALE_READ);
  }

  @Test
  void findsADeletedScheduleThatIsBack() {
    topic.change(DELETE, 700).read(0, false, "").read(1, false, "request-1");
    assertThat(topic.breachesBy(0)).containsExactly(STALE_READ);
  }

  @Test
  void letsAnUnknownChangeAppearButNotVanish() {
    topic.ask(EDIT, 700, Outcome.UNKNOWN);
    assertThat(topic.read(1, false, "request-1").read(2, false, "request-2").breachesBy(0))
        .isEmpty();
    assertThat(topic.read(1, false, "request-1").breachesBy(0)).containsExactly(STALE_READ);
  }

  @Test
  void findsALostFiringAtTheStartInTheMiddleAndAtTheEnd() {
    assertThat(new Story(Style.TOPIC).fire(2000, 3000).breachesBy(3000)).containsExactly(LOST);
    assertThat(new Story(Style.TOPIC).fire(1000, 3000).breachesBy(3000)).containsExactly(LOST);
    assertThat(new Story(Style.TOPIC).fire(1000, 2000).breachesBy(3000)).containsExactly(LOST);
  }

  @Test
  void findsALostOneShot() {
    var once = new Story(Style.TOPIC, new Times(Times.Form.ONCE, 2000, 0));
    assertThat(once.breachesBy(9000)).containsExactly(LOST);
    assertThat(once.fire(2000).breachesBy(9000)).isEmpty();
  }

  @Test
  void excusesAMissingRecordOnlyAroundItsTopicsDeletion() {
    topic.event(1000, RUN_STATE_PUBLISHED, 0);
    topic.faults.add(new Fault("", "", 0, 0, 0, new Fault.Deletion("target", 1100, 2000)));
    topic.faults.add(new Fault("", "", 0, 0, 0, new Fault.Deletion("other", 0, 2000)));
    assertThat(topic.breachesBy(1000)).containsExactly(LOST);
    topic.faults.add(new Fault("", "", 0, 0, 0, new Fault.Deletion("target", 900, 2000)));
    assertThat(topic.breachesBy(1000)).isEmpty();
  }

  @Test
  void findsADoubledRecord() {
    assertThat(topic.fire(1000).record(1000, 0, 1200).breachesBy(1000)).containsExactly(DOUBLED);
  }

  @Test
  void findsATimeFiredUnderTwoIds() {
    topic.fire(1000).event("another", 1000, 1000, RUN_STATE_PUBLISHED, 0);
    assertThat(topic.breachesBy(0)).containsExactly(DOUBLED);
  }

  @Test
  void findsATimeBothFiredAndSkipped() {
    topic.fire(1000).skip(SKIP_REASON_DELETED, 1000, 1000, 1, 1500).change(DELETE, 1500);
    assertThat(topic.breachesBy(2000)).containsExactly(DOUBLED);
  }

  @Test
  void findsFiringsOffTheGridOrOutsideHistory() {
    assertThat(new Story(Style.TOPIC).fire(700).breachesBy(900)).containsExactly(NEVER_DUE);
    assertThat(topic.record(700, 0, 700).breachesBy(900)).containsExactly(NEVER_DUE);
    assertThat(handler.call(700, 1, false).breachesBy(900)).containsExactly(NEVER_DUE);
  }

  @Test
  void findsAWrongPayload() {
    topic.change(EDIT, 700).event(1000, RUN_STATE_PUBLISHED, 0);
    topic.record(new Firing("default/job", "id-1000", 1000, 2, 0, "request-1", 1000, 1000));
    assertThat(topic.breachesBy(1000)).containsExactly(WRONG_CONTENT);
  }

  @Test
  void keepsTheLatestOfAGrowingSkip() {
    var story = new Story(Style.ONE_AT_A_TIME).attempt(1000, 1, RUN_STATE_SUCCEEDED);
    story.skip(SKIP_REASON_OVERLAP, 2000, 2000, 1, 2000);
    assertThat(story.skip(SKIP_REASON_OVERLAP, 2000, 3000, 2, 3000).breachesBy(3000)).isEmpty();
    story.skip(SKIP_REASON_OVERLAP, 2000, 4000, 2, 4000);
    assertThat(story.breachesBy(4000)).containsExactly(WRONG_SKIP);
  }

  @Test
  void findsALossDressedUpAsASkip() {
    topic.skip(SKIP_REASON_MISSED, 1000, 1000, 1, 90_000);
    assertThat(topic.breachesBy(1000)).containsExactly(WRONG_SKIP);
    handler.skip(SKIP_REASON_PAUSED, 1000, 1000, 1, 1000);
    assertThat(handler.breachesBy(1000)).containsExactly(WRONG_SKIP);
    var onlyLate = new Story(Style.ONE_AT_A_TIME).skip(SKIP_REASON_MISSED, 1000, 1000, 1, 2000);
    assertThat(onlyLate.breachesBy(1000)).containsExactly(WRONG_SKIP);
  }

  @Test
  void findsAFiringThatIsEarlyByTheOwnersClock() {
    topic.clockOutBy(900).event("id-1000", 1000, 999, RUN_STATE_PUBLISHED, 0).record(1000, 0, 1000);
    assertThat(topic.breachesBy(1000)).containsExactly(EARLY);
  }

  @Test
  void allowsEarlinessOnlyWithinTheSkewOfAClockThatWasSet() {
    topic.event(1000, RUN_STATE_PUBLISHED, 0).record(1000, 0, 999);
    assertThat(topic.breachesBy(1000)).containsExactly(EARLY);
    assertThat(topic.clockOutBy(60_000).breachesBy(1000)).isEmpty();
    topic.event(2000, RUN_STATE_PUBLISHED, 0).record(2000, 0, 900);
    assertThat(topic.breachesBy(2000)).containsExactly(EARLY);
  }

  @Test
  void acceptsAPauseByAClockBehindTheOneThatFiredLast() {
    topic.clockOutBy(800).event(1000, RUN_STATE_PUBLISHED, 0).record(1000, 0, 600);
    topic.change(PAUSE, 700).change(RESUME, 2500).skip(SKIP_REASON_PAUSED, 2000, 2000, 1, 2500);
    assertThat(topic.breachesBy(2900)).isEmpty();
  }

  @Test
  void findsFiringsAfterAPauseOrADelete() {
    assertThat(topic.change(PAUSE, 700).fire(1000).breachesBy(1000)).containsExactly(AFTER_STOP);
    assertThat(topic.change(RESUME, 1500).breachesBy(1000)).containsExactly(AFTER_STOP);
    var deleted = new Story(Style.TOPIC).change(DELETE, 700).fire(1000);
    assertThat(deleted.breachesBy(1000)).containsExactly(AFTER_STOP);
  }

  @Test
  void acceptsRetriesAndEachProperEnd() {
    handler.attempt(1000, 1, RUN_STATE_RETRYING).attempt(1000, 2, RUN_STATE_SUCCEEDED);
    handler.attempt(2000, 1, RUN_STATE_RETRYING).attempt(2000, 2, RUN_STATE_RETRYING);
    handler.attempt(2000, 3, RUN_STATE_FAILED);
    handler.attempt(3000, 1, RUN_STATE_CANCELLED).change(DELETE, 3500);
    assertThat(handler.breachesBy(9000)).isEmpty();
  }

  @Test
  void findsARunLeftOpen() {
    assertThat(handler.attempt(1000, 1, RUN_STATE_RUNNING).breachesBy(999)).isEmpty();
    assertThat(handler.breachesBy(1000)).containsExactly(LEFT_OPEN);
  }

  @Test
  void findsAGapInAttemptsAndOneTooMany() {
    handler.attempt(1000, 1, RUN_STATE_RETRYING).attempt(1000, 3, RUN_STATE_SUCCEEDED);
    assertThat(handler.breachesBy(1000)).containsExactly(WRONG_ATTEMPTS);
    var once = new Story(Style.AT_MOST_ONCE).attempt(1000, 1, RUN_STATE_RETRYING);
    assertThat(once.attempt(1000, 2, RUN_STATE_SUCCEEDED).breachesBy(1000))
        .containsExactly(DOUBLED, WRONG_ATTEMPTS);
  }

  @Test
  void letsAClaimBeHandedBackOnlyIfItsHandlerNeverBegan() {
    var once = new Story(Style.AT_MOST_ONCE).event(1000, RUN_STATE_QUEUED, 1).record(1000, 1, 1000);
    once.event(1000, RUN_STATE_WAITING, 2).attempt(1000, 2, RUN_STATE_SUCCEEDED);
    assertThat(once.breachesBy(1000)).isEmpty();
    assertThat(once.call(1000, 1, false).breachesBy(1000)).contains(DOUBLED);
  }

  @Test
  void findsAnAttemptQueuedTwice() {
    handler.event(1000, RUN_STATE_QUEUED, 1).record(1000, 1, 1000);
    assertThat(handler.attempt(1000, 1, RUN_STATE_SUCCEEDED).breachesBy(1000))
        .containsExactly(DOUBLED);
  }

  @Test
  void findsEndsThatNothingBearsOut() {
    for (var end : List.of(RUN_STATE_FAILED, RUN_STATE_CANCELLED, RUN_STATE_UNKNOWN)) {
      assertThat(new Story(Style.EVERY_RUN).attempt(1000, 1, end).breachesBy(1000))
          .containsExactly(WRONG_END);
    }
    handler.attempt(1000, 1, RUN_STATE_RUNNING).event(1000, RUN_STATE_SUCCEEDED, 1);
    assertThat(handler.breachesBy(1000)).containsExactly(WRONG_END);
  }

  @Test
  void findsASecondEnd() {
    handler.attempt(1000, 1, RUN_STATE_SUCCEEDED).event(1000, RUN_STATE_SUCCEEDED, 1);
    assertThat(handler.breachesBy(1000)).containsExactly(WRONG_END);
  }

  @Test
  void usesNothingOfBelfryButItsGeneratedMessages() throws IOException {
    for (String part : new String[] {"checker", "evidence"}) {
      try (var sources = Files.list(Path.of("src/main/java/io/belfry/benchmarks", part))) {
        for (Path source : sources.toList()) {
          assertThat(Files.readString(source))
              .doesNotContainPattern("io\\.belfry\\.(?!v1\\.|benchmarks\\.)");
        }
      }
    }
  }
}
