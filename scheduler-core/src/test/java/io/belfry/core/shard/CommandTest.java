package io.belfry.core.shard;

import static io.belfry.core.shard.SteppedShard.TOPIC;
import static io.belfry.core.shard.SteppedShard.action;
import static io.belfry.core.shard.SteppedShard.change;
import static io.belfry.core.shard.SteppedShard.creation;
import static io.belfry.core.shard.SteppedShard.timing;
import static io.belfry.core.shard.SteppedShard.toHandler;
import static io.belfry.core.shard.SteppedShard.toTopic;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import com.google.protobuf.util.Durations;
import com.google.protobuf.util.Timestamps;
import com.google.rpc.Code;
import io.belfry.internal.v1.Action;
import io.belfry.internal.v1.Command;
import io.belfry.internal.v1.Result;
import io.belfry.internal.v1.ScheduleQuery;
import io.belfry.v1.ChangeKind;
import io.belfry.v1.Dialect;
import io.belfry.v1.HandlerTarget;
import io.belfry.v1.Schedule;
import io.belfry.v1.ScheduleState;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class CommandTest {
  private final SteppedShard shard = new SteppedShard();

  static Stream<Arguments> badSchedules() {
    var large = ByteString.copyFrom(new byte[256 * 1024]);
    var past = Timestamps.fromSeconds(1_000_000_000);
    return Stream.of(
        Arguments.of(toTopic("61 * * * *"), "timing.expression"),
        Arguments.of(toTopic(timing("@daily").setZone("Mars/Olympus")), "timing.zone"),
        Arguments.of(toTopic(timing("@daily").setEndTime(past)), "timing: it would never fire"),
        Arguments.of(toTopic(timing("@daily").setCalendar("none")), "timing.calendar"),
        Arguments.of(toTopic("1m after completion"), "timing.expression"),
        Arguments.of(toTopic("@daily").clearTarget(), "target"),
        Arguments.of(toTopic("@daily").setTopic("two words"), "topic"),
        Arguments.of(toTopic("@daily").setTopic(".."), "topic"),
        Arguments.of(toTopic("@daily").setTopic("__consumer_offsets"), "topic"),
        Arguments.of(toTopic("@daily").setTopic("belfry.state"), "topic"),
        Arguments.of(toTopic("@daily").setTopic("belfry.queue.a.b"), "topic"),
        Arguments.of(
            toTopic("@daily").setHandler(HandlerTarget.newBuilder().setName("a").setQueue("A.b")),
            "handler.queue"),
        Arguments.of(toTopic("@daily").setPayload(large).putHeaders("a", ""), "payload"),
        Arguments.of(toTopic("@daily").putHeaders("CE_id", "mine"), "headers"),
        Arguments.of(toTopic("@daily").putLabels("a b", "c"), "labels"),
        Arguments.of(toTopic("@daily").setKeepCompleted(Durations.fromDays(-1)), "keep_completed"));
  }

  @ParameterizedTest
  @MethodSource("badSchedules")
  void refusesBadInputByFieldAndStoresNothing(Schedule.Builder schedule, String field) {
    assertThat(shard.refused(creation(schedule), Code.INVALID_ARGUMENT)).startsWith(field);
    shard.refused(action(Action.ACTION_GET), Code.NOT_FOUND);
  }

  @Test
  void aCreateShowsEffectiveValuesAndThreeTimes() {
    Schedule created = shard.create(toHandler("@daily"));
    assertThat(created.getTiming().getZone()).isEqualTo("UTC");
    assertThat(created.getHandler().getQueue()).isEqualTo("default");
    assertThat(created.getKeepCompleted()).isEqualTo(Durations.fromDays(7));
    assertThat(created.getStatus().getNextTimesList()).hasSize(3);
    shard.refused(creation(toTopic("@daily")), Code.ALREADY_EXISTS);
  }

  @Test
  void aRequestIdIsRememberedForAnHourEvenPastADelete() {
    var create = creation(toTopic("@daily")).setRequestId("once");
    shard.accepted(create);
    shard.act(Action.ACTION_DELETE);
    shard.failOver();
    shard.run(ofMinutes(59));
    assertThat(shard.accepted(create).getSchedule().getStatus().getState())
        .isEqualTo(ScheduleState.SCHEDULE_STATE_DELETED);
    shard.run(ofMinutes(1));
    assertThat(shard.accepted(create).getSchedule().getStatus().getState())
        .isEqualTo(ScheduleState.SCHEDULE_STATE_ACTIVE);
  }

  @Test
  void aStaleEtagIsRefused() {
    String first = shard.create(toTopic("@daily")).getEtag();
    String second =
        shard.accepted(action(Action.ACTION_PAUSE).setEtag(first)).getSchedule().getEtag();
    shard.refused(change(toTopic("@hourly")).setEtag(first), Code.ABORTED);
    shard.refused(action(Action.ACTION_DELETE).setEtag(first), Code.ABORTED);
    assertThat(shard.accepted(change(toTopic("@hourly")).setEtag(second)).getChange())
        .isEqualTo(ChangeKind.CHANGE_KIND_UPDATED);
  }

  @Test
  void aMaskChangesOnlyItsFields() {
    shard.create(toTopic(timing("0 0 9 ? * MON").setZone("Asia/Tokyo")).putLabels("team", "a"));
    Schedule updated =
        shard.update(toTopic("0 9 * * 1").setTopic("ignored"), "timing.expression", "labels");
    assertThat(updated.getTiming().getZone()).isEqualTo("Asia/Tokyo");
    assertThat(updated.getTiming().getDialect()).isEqualTo(Dialect.DIALECT_UNIX);
    assertThat(updated.getTopic()).isEqualTo(TOPIC);
    assertThat(updated.getLabelsMap()).isEmpty();
    assertThat(shard.refused(change(toTopic("@daily"), "colour"), Code.INVALID_ARGUMENT))
        .startsWith("update_mask");
  }

  @Test
  void replacingWithTheSameKeepsTheRevisionTheGridAndAPause() {
    shard.create(toTopic("every 10s"));
    shard.run(ofSeconds(5));
    shard.act(Action.ACTION_PAUSE);
    Result result = shard.accepted(change(toTopic("every 10s"), "*"));
    assertThat(result.getChange()).isEqualTo(ChangeKind.CHANGE_KIND_UNSPECIFIED);
    assertThat(result.getSchedule().getRevision()).isEqualTo(1);
    assertThat(result.getSchedule().getPaused()).isTrue();
    shard.update(toTopic("every 10s").setPaused(false), "*");
    shard.run(ofSeconds(5));
    assertThat(shard.dueSeconds()).containsExactly(10);
  }

  @Test
  void aTimeOnceFiredNeverFiresAgain() {
    shard.create(toTopic("at(2027-03-01 00:00:10)"));
    shard.run(ofSeconds(20));
    shard.refused(change(toTopic("at(2027-03-01T00:00:10Z)")), Code.INVALID_ARGUMENT);
    shard.sleep(ofSeconds(-15));
    shard.update(toTopic("0/10 * * * * ?"));
    shard.run(ofSeconds(15));
    assertThat(shard.dueSeconds()).containsExactly(10, 20);
  }

  @Test
  void aPastOneShotThatHeldTimesWouldOvertakeIsRefusedNotDropped() {
    shard.create(toTopic("every 10s"));
    shard.breakTopic(TOPIC);
    shard.run(ofSeconds(35));
    shard.refused(change(toTopic("at(2027-03-01 00:00:15)")), Code.INVALID_ARGUMENT);
    shard.update(toTopic("at(2027-03-01 00:00:33)"));
    shard.mendTopics();
    shard.run(ofSeconds(0));
    assertThat(shard.dueSeconds()).containsExactly(10, 20, 30, 33);
  }

  @Test
  void listsInOrderByNamespacePrefixAndLabel() {
    for (String name : List.of("b/x2", "a/x1", "b/x1", "b/y1", "b-c/x1", "b/x3")) {
      shard.create(toTopic("@daily").setName(name).putLabels("odd", "" + name.endsWith("1")));
    }
    var query = ScheduleQuery.newBuilder().setNamespace("b").setPrefix("x").setLimit(2);
    assertThat(list(query).getSchedulesList())
        .extracting(Schedule::getName)
        .containsExactly("b/x1", "b/x2");
    query.setAfter(list(query).getStoppedAt());
    assertThat(list(query).getSchedulesList())
        .extracting(Schedule::getName)
        .containsExactly("b/x3");
    assertThat(list(query).getStoppedAt()).isEmpty();
    query.clearAfter().setNamespace("-").putLabels("odd", "true").setLimit(9);
    assertThat(list(query).getSchedulesList())
        .extracting(Schedule::getName)
        .containsExactly("a/x1", "b-c/x1", "b/x1");
  }

  @Test
  void aRecordOfANewerFormatIsNeverPassedOver() {
    var newer = new StateRecord(new byte[] {'c', 'x'}, new byte[] {2});
    assertThatThrownBy(() -> new ShardState().replay(newer))
        .isInstanceOf(UnreadableStateException.class);
  }

  private Result list(ScheduleQuery.Builder query) {
    return shard.accepted(Command.newBuilder().setList(query));
  }
}
