package io.belfry.core.shard;

import static io.belfry.core.shard.SteppedShard.action;
import static io.belfry.core.shard.SteppedShard.timing;
import static io.belfry.core.shard.SteppedShard.toHandler;
import static io.belfry.core.shard.SteppedShard.toTopic;
import static java.util.stream.IntStream.range;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.belfry.internal.v1.Action;
import io.belfry.internal.v1.Command;
import io.belfry.internal.v1.Result;
import io.belfry.internal.v1.ScheduleQuery;
import io.belfry.internal.v1.SurveyQuery;
import io.belfry.v1.Calendar;
import io.belfry.v1.NamespaceCounts;
import io.belfry.v1.Schedule;
import io.belfry.v1.ScheduleState;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Searches and surveys. */
class LookingAroundTest {
  private final SteppedShard shard = new SteppedShard();

  @Test
  void textIsFoundInAnyCaseAndInTheNamespaceOnlyWithASlash() {
    List.of("a/Daily-Report", "a/mail", "report/mail")
        .forEach(name -> shard.create(toTopic("never").setName(name)));

    assertThat(found(query().setContains("rEPORT"))).containsExactly("a/Daily-Report");
    assertThat(found(query().setContains("port/m"))).containsExactly("report/mail");
  }

  @Test
  void aPayloadThatLooksLikeALabelOrACalendarIsNoMatch() {
    shard.putCalendar(Calendar.newBuilder().setName("default/work"));
    var real = toTopic(timing("never").setCalendar("work")).putLabels("team", "");
    shard.create(real.setName("default/real"));
    ByteString disguise = real.build().toByteString();
    shard.create(toTopic("never").setName("default/fake").setPayload(disguise));

    assertThat(found(query().putLabels("team", ""))).containsExactly("default/real");
    assertThat(found(query().setCalendar("work"))).containsExactly("default/real");
    assertThat(found(query().putLabels("team", "").putLabels("other", ""))).isEmpty();
  }

  @Test
  void statesAreFoundAndCountedThroughChangesAndFailover() {
    shard.create(toTopic("in 1s").setName("a/done"));
    shard.create(toTopic("every 1h").setName("a/paused").setPaused(true));
    shard.create(toTopic("every 1h").setName("a/resumed").setPaused(true));
    shard.create(toTopic("every 1h").setName("a/deleted").setPaused(true));
    shard.create(toTopic("every 1h").setName("a/held").setTopic("broken"));
    shard.create(toHandler("every 3s").setName("b/running"));
    shard.breakTopic("broken");
    shard.accepted(action(Action.ACTION_RESUME).setName("a/resumed"));
    shard.accepted(action(Action.ACTION_DELETE).setName("a/deleted"));
    shard.run(Duration.ofSeconds(4));

    assertThat(inState(ScheduleState.SCHEDULE_STATE_COMPLETED)).containsExactly("a/done");
    assertThat(inState(ScheduleState.SCHEDULE_STATE_PAUSED)).containsExactly("a/paused");
    assertThat(inState(ScheduleState.SCHEDULE_STATE_HELD)).containsExactly("a/held");
    assertThat(inState(ScheduleState.SCHEDULE_STATE_ACTIVE))
        .containsExactly("a/resumed", "b/running");
    var a = NamespaceCounts.newBuilder().setName("a").setSchedules(4).setPaused(1).setCompleted(1);
    var b = NamespaceCounts.newBuilder().setName("b").setSchedules(1).setOpenRuns(1);
    assertThat(survey("-").getNamespacesList()).containsExactly(a.build(), b.build());
    shard.failOver();
    assertThat(survey("a").getNamespacesList()).containsExactly(a.build());
    assertThat(dueNext("a")).containsExactly("a/resumed");
  }

  @Test
  void whatIsDueNextIsFoundBehindABusierNamespaceAndPastDeniedTimes() {
    shard.putCalendar(Calendar.newBuilder().setName("default/weekend").addDays("Sat"));
    shard.create(toTopic(timing("every 1s").setCalendar("weekend")).setName("default/denied"));
    range(0, 600).forEach(i -> shard.create(toTopic("in " + (700 - i) + "s").setName("busy/" + i)));
    range(0, 9).forEach(i -> shard.create(toTopic("in " + (9 - i) + "h").setName("default/" + i)));

    assertThat(dueNext("default")).containsExactly("default/8", "default/7", "default/6");
    assertThat(dueNext("-")).containsExactly("busy/599", "busy/598", "busy/597");
    assertThat(dueNext("none")).isEmpty();
  }

  private static ScheduleQuery.Builder query() {
    return ScheduleQuery.newBuilder().setNamespace("-").setLimit(100);
  }

  private List<String> inState(ScheduleState state) {
    return found(query().setState(state));
  }

  private List<String> found(ScheduleQuery.Builder query) {
    Result result = shard.accepted(Command.newBuilder().setList(query));
    return result.getSchedulesList().stream().map(Schedule::getName).toList();
  }

  private Result survey(String namespace) {
    var query = SurveyQuery.newBuilder().addNamespaces(namespace).setLimit(3);
    return shard.accepted(Command.newBuilder().setSurvey(query));
  }

  private List<String> dueNext(String namespace) {
    return survey(namespace).getSchedulesList().stream()
        .sorted(Survey.SOONEST_FIRST)
        .map(Schedule::getName)
        .toList();
  }
}
