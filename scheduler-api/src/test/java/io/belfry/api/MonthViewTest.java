package io.belfry.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.belfry.internal.v1.Command;
import io.belfry.internal.v1.Result;
import io.belfry.v1.Calendar;
import io.belfry.v1.GapPolicy;
import io.belfry.v1.Preview;
import io.belfry.v1.PreviewDay;
import io.belfry.v1.PreviewScheduleRequest;
import io.belfry.v1.Timing;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class MonthViewTest {
  private final Previewer previewer = new Previewer(new NoShards(), "Europe/Zurich");

  @Test
  void everyMinuteIsCountedThroughClockChanges() {
    List<PreviewDay> march = days(request("* * * * *", "2027-03"));
    assertThat(march).hasSize(31);
    assertThat(march.get(8).getFirings()).as("a day that is past").isZero();
    assertThat(march.subList(25, 29))
        .map(PreviewDay::getFirings)
        .containsExactly(1440, 1440, 1380, 1440);
    assertThat(march.get(27).getClockChange()).isEqualTo("clocks go forward from 02:00 to 03:00");
    assertThat(march).filteredOn(day -> !day.getClockChange().isEmpty()).hasSize(1);

    PreviewDay longest = days(request("* * * * *", "2027-10")).get(30);
    assertThat(longest.getFirings()).isEqualTo(1500);
    assertThat(longest.getMore()).isFalse();
    assertThat(longest.getTimesList()).hasSize(6);
    assertThat(longest.getClockChange()).isEqualTo("clocks go back from 03:00 to 02:00");
  }

  @Test
  void aDenseTimingReachesEveryDay() {
    assertThat(days(request("every 1s", "2027-04")))
        .hasSize(30)
        .allSatisfy(
            day -> {
              assertThat(day.getMore()).isTrue();
              assertThat(day.getTimes(0).getLocalTime()).startsWith(day.getDate() + "T00:00:00");
            });
  }

  @Test
  void aTimeThatAClockChangeDropsIsShownOnItsDay() {
    var request = request("daily at 02:30", "2027-03");
    request.getTimingBuilder().setGap(GapPolicy.GAP_POLICY_SKIP);
    PreviewDay day = days(request).get(27);
    assertThat(day.getFirings()).isZero();
    assertThat(day.getTimes(0).getNotes(0)).contains("dropped by a clock change");
  }

  @Test
  void aCountIsSpentBeforeALaterMonth() {
    var request = request("daily at 09:00", "2027-04");
    request.getTimingBuilder().setCount(24);
    assertThat(days(request))
        .filteredOn(day -> day.getFirings() > 0)
        .map(PreviewDay::getDate)
        .containsExactly("2027-04-01", "2027-04-02");
  }

  @Test
  void anUnsavedCalendarMarksItsDaysAndHours() {
    var calendar =
        Calendar.newBuilder()
            .addHours("Mon 09:00-12:00,11:00-13:00")
            .addHours("Sun 22:00-06:00")
            .addDeny("03-29 Easter Monday");
    Preview preview =
        previewer.preview(request("daily at 10:00", "2027-03").setCalendar(calendar).build());

    assertThat(preview.getDays(21).getFirings()).isOne();
    assertThat(preview.getDays(20).getDeniedReason()).as("a Sunday has some hours").isEmpty();
    assertThat(preview.getDays(1).getDeniedReason()).contains("permitted hours");
    assertThat(preview.getDays(28).getDeniedReason()).contains("Easter Monday");
    assertThat(preview.getDays(28).getTimes(0).getDropped()).isTrue();
    assertThat(preview.getWeeklyHoursList())
        .map(
            hours -> hours.getWeekday() + " " + hours.getStartMinute() + "-" + hours.getEndMinute())
        .containsExactly("1 0-360", "1 540-780", "7 1320-1440");
  }

  @Test
  void aWrongMonthIsRefused() {
    assertThatThrownBy(() -> days(request("never", "2027-13"))).hasMessageStartingWith("month: ");
    assertThat(days(request("every 1h", "9999-12"))).hasSize(31);
  }

  private static PreviewScheduleRequest.Builder request(String expression, String month) {
    return PreviewScheduleRequest.newBuilder()
        .setTiming(Timing.newBuilder().setExpression(expression))
        .setMonth(month);
  }

  private List<PreviewDay> days(PreviewScheduleRequest.Builder request) {
    return previewer.preview(request.build()).getDaysList();
  }

  private static final class NoShards implements Owners {
    @Override
    public int shardCount() {
      return 0;
    }

    @Override
    public int shardOf(Command command) {
      throw new AssertionError("a timing without a name needs no shard");
    }

    @Override
    public long now() {
      return Instant.parse("2027-03-10T00:00:00Z").toEpochMilli();
    }

    @Override
    public CompletableFuture<List<Result>> toShard(int shard, List<Command> commands) {
      throw new AssertionError("a timing without a name needs no shard");
    }
  }
}
