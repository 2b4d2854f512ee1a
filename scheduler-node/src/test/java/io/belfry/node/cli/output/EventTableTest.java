package io.belfry.node.cli.output;

import static io.belfry.wire.Millis.toTimestamp;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.node.cli.output.EventTable.Layout;
import io.belfry.v1.Event;
import io.belfry.v1.Run;
import io.belfry.v1.RunState;
import io.belfry.v1.Skip;
import io.belfry.v1.SkipReason;
import java.io.ByteArrayOutputStream;
import java.util.List;
import org.junit.jupiter.api.Test;

class EventTableTest {
  private static final String ID = "0123abcd".repeat(4);

  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final Terminal terminal = new Terminal(out, out);

  private List<String> rows() {
    terminal.flush();
    return out.toString(UTF_8)
        .lines()
        .filter(line -> !line.startsWith("DUE"))
        .map(line -> line.replaceAll(" +", " "))
        .toList();
  }

  @Test
  void aRunOfSkipsIsListedFromItsStartAndWatchedAtItsEnd() {
    var skip =
        Skip.newBuilder()
            .setReason(SkipReason.SKIP_REASON_OVERLAP)
            .setDetail("overlapped the run " + ID)
            .setFirstDueTime(toTimestamp(1000))
            .setLastDueTime(toTimestamp(3000))
            .setCount(3);
    Event event = Event.newBuilder().setSchedule("a/b").setSkip(skip).build();

    EventTable.printAll(terminal, Layout.BY_DUE_TIME, List.of(event).iterator());
    var live = EventTable.live(terminal);
    live.add(event);
    live.print();

    assertThat(rows())
        .containsExactly(
            "1970-01-01T00:00:01.000Z a/b SKIPPED overlapped the run 0123abcd; 3 times, to 1970-01-01T00:00:03.000Z",
            "1970-01-01T00:00:03.000Z a/b SKIPPED overlapped the run 0123abcd; 3 times since 1970-01-01T00:00:01.000Z");
  }

  @Test
  void aRunThatHasNotFiredIsNotLateAndAHandlersTextIsKept() {
    var run =
        Run.newBuilder()
            .setId(ID)
            .setState(RunState.RUN_STATE_WAITING)
            .setDueTime(toTimestamp(1000))
            .setMessage("md5 " + ID);

    EventTable.printAll(
        terminal,
        Layout.BY_DUE_TIME,
        List.of(Event.newBuilder().setSchedule("a/b").setRun(run).build()).iterator());

    assertThat(rows()).containsExactly("1970-01-01T00:00:01.000Z a/b WAITING 0123abcd md5 " + ID);
  }

  @Test
  void aRateIsShownInTheUnitThatMakesItWhole() {
    assertThat(List.of(10.0, 0.5, 7000.0 / 3_600_000, 1000.0 / 86_400_000, 0.00001))
        .map(Formats::rate)
        .containsExactly("10/s", "30/m", "7/h", "1/d", "0.00001/s");
  }
}
