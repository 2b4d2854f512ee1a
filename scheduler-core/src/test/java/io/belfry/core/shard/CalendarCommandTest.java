package io.belfry.core.shard;

import static io.belfry.core.shard.SteppedShard.NAME;
import static io.belfry.core.shard.SteppedShard.action;
import static io.belfry.core.shard.SteppedShard.creation;
import static io.belfry.core.shard.SteppedShard.timing;
import static io.belfry.core.shard.SteppedShard.toTopic;
import static java.time.Duration.ofDays;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.rpc.Code;
import io.belfry.internal.v1.Action;
import io.belfry.internal.v1.CalendarCopy;
import io.belfry.internal.v1.CalendarPhase;
import io.belfry.internal.v1.Command;
import io.belfry.v1.Calendar;
import io.belfry.v1.DeniedPolicy;
import io.belfry.v1.Skip;
import io.belfry.v1.SkipReason;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CalendarCommandTest {
  private static final String OFFICE = "default/office";
  private final SteppedShard shard = new SteppedShard();

  private static Calendar.Builder office() {
    return Calendar.newBuilder().setName(OFFICE).addDays("Mon-Fri");
  }

  private void createOnThe6th(DeniedPolicy policy) {
    shard.create(toTopic(timing("0 9 6 * *").setCalendar("office").setOnDenied(policy)));
  }

  @ParameterizedTest
  @CsvSource({
    "DENIED_POLICY_NEXT,     2027-03-08T09:00:00Z, false",
    "DENIED_POLICY_PREVIOUS, 2027-03-05T09:00:00Z, false",
    "DENIED_POLICY_FLAG,     2027-03-06T09:00:00Z, true"
  })
  void aDeniedFiringMovesOrIsFlagged(DeniedPolicy policy, String due, boolean flagged) {
    shard.putCalendar(office());
    createOnThe6th(policy);
    shard.run(ofDays(20));
    assertThat(shard.dueTimes()).containsExactly(due);
    assertThat(shard.lastFiring().run().getFlagged()).isEqualTo(flagged);
  }

  @Test
  void aDeniedFiringIsSkippedWithItsRuleAndAWarningAtCreation() {
    shard.putCalendar(office());
    assertThat(
            shard
                .create(toTopic(timing("0 9 6 * *").setCalendar("office")))
                .getStatus()
                .getWarningsList())
        .isNotEmpty();
    shard.run(ofDays(20));
    assertThat(shard.firings).isEmpty();
    assertThat(shard.skips())
        .extracting(Skip::getReason)
        .containsExactly(SkipReason.SKIP_REASON_CALENDAR);
    assertThat(shard.skips().get(0).getDetail()).contains("Mon-Fri");
  }

  @Test
  void aChangeMovesWaitingFiringsEvenIfItsOwnerDiesAtOnce() {
    shard.putCalendar(office());
    createOnThe6th(DeniedPolicy.DENIED_POLICY_PREVIOUS);
    shard.putCalendar(office().addDeny("2027-03-05"));
    shard.failOver();
    shard.run(ofDays(20));
    assertThat(shard.dueTimes()).containsExactly("2027-03-04T09:00:00Z");
    assertThat(shard.lastFiring().run().getFireMillis())
        .isEqualTo(shard.lastFiring().run().getDueMillis());
  }

  @Test
  void anUnchangedCalendarKeepsItsRevision() {
    shard.putCalendar(office());
    assertThat(shard.putCalendar(office()).getCalendar().getRevision()).isEqualTo(1);
  }

  @Test
  void aCalendarInUseOutlivesADelete() {
    shard.putCalendar(office());
    createOnThe6th(DeniedPolicy.DENIED_POLICY_SKIP);
    CalendarCopy retiring = startDelete();
    shard.refused(
        creation(toTopic(timing("@daily").setCalendar("office")).setName("default/late")),
        Code.UNAVAILABLE);
    CalendarCopy left = spread(retiring);
    assertThat(left.getPhase()).isEqualTo(CalendarPhase.CALENDAR_PHASE_LIVE);
    assertThat(left.getUsedBy()).isEqualTo(NAME);
  }

  @Test
  void aDelayedCopyCannotBringADeletedCalendarBack() {
    CalendarCopy old = shard.putCalendar(office());
    assertThat(spread(startDelete()).getPhase()).isEqualTo(CalendarPhase.CALENDAR_PHASE_DELETED);
    spread(old);
    shard.refused(action(Action.ACTION_GET_CALENDAR).setName(OFFICE), Code.NOT_FOUND);
  }

  private CalendarCopy startDelete() {
    return shard.accepted(action(Action.ACTION_DELETE_CALENDAR).setName(OFFICE)).getCalendars(0);
  }

  private CalendarCopy spread(CalendarCopy copy) {
    var command = Command.newBuilder().setName(OFFICE);
    String user = shard.accepted(command.setCopyCalendar(copy)).getUsedBy();
    return shard
        .accepted(command.setSettleCalendar(copy.toBuilder().setUsedBy(user)))
        .getCalendars(0);
  }
}
