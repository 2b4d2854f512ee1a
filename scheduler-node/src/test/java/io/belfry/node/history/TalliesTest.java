package io.belfry.node.history;

import static io.belfry.v1.RunState.RUN_STATE_FAILED;
import static io.belfry.v1.RunState.RUN_STATE_PUBLISHED;
import static io.belfry.v1.RunState.RUN_STATE_QUEUED;
import static io.belfry.v1.RunState.RUN_STATE_RETRYING;
import static io.belfry.v1.RunState.RUN_STATE_WAITING;
import static io.belfry.wire.Millis.toTimestamp;
import static java.util.stream.IntStream.rangeClosed;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.v1.Activity;
import io.belfry.v1.Cause;
import io.belfry.v1.Event;
import io.belfry.v1.EventBatch;
import io.belfry.v1.Overview;
import io.belfry.v1.Run;
import io.belfry.v1.RunState;
import io.belfry.v1.Skip;
import io.belfry.wire.Millis;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.apache.kafka.common.Uuid;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TalliesTest {
  private static final long NOW = Instant.parse("2027-03-01T12:00:30Z").toEpochMilli();
  private static final Duration HOUR = Duration.ofHours(1);

  @TempDir Path folder;
  private Index index;
  private long offset;

  @BeforeEach
  void open() throws Exception {
    index = Index.open(folder, -1);
  }

  @AfterEach
  void close() {
    index.close();
  }

  @Test
  void aRunFiresOnceWhateverItGoesThrough() throws Exception {
    write(
        event("a/job", RUN_STATE_WAITING, NOW, 5, 0),
        event("a/job", RUN_STATE_QUEUED, NOW, 5, 0),
        event("a/job", RUN_STATE_RETRYING, NOW, 5, 10));
    write(
        event("a/job", RUN_STATE_QUEUED, NOW, 5, 20), event("a/job", RUN_STATE_FAILED, NOW, 5, 30));

    Activity total = read(HOUR, "a").getActivityTotal();
    assertThat(List.of(total.getFired(), total.getRetried(), total.getFailed())).containsOnly(1L);
    assertThat(Millis.of(total.getMeanLateness())).isEqualTo(5);
  }

  @Test
  void stepsAddUpByNamespaceAndSurviveARestart() throws Exception {
    write(published("a/one", NOW), published("ab/one", NOW), published("a/old", NOW - 7_200_000));
    index.close();
    open();
    write(published("a/two", NOW), published("b/one", NOW - 60_000));

    Overview own = read(HOUR, "a", "b");
    assertThat(own.getActivityList()).hasSize(60).map(Activity::getFired).endsWith(0L, 1L, 2L);
    assertThat(own.getActivity(59).getStartTime()).isEqualTo(toTimestamp(NOW - 30_000));
    assertThat(own.getActivityTotal().getFired()).isEqualTo(3);
    assertThat(read(HOUR, "-").getActivityTotal().getFired()).isEqualTo(4);
    assertThat(read(Duration.ofDays(1), "-").getActivityTotal().getFired()).isEqualTo(5);
    assertThat(read(HOUR).getActivityTotal().getFired()).isZero();
  }

  @Test
  void latenessIsOfScheduledFiringsOnly() throws Exception {
    write(
        rangeClosed(1, 1_000)
            .mapToObj(i -> event("a/job" + i, RUN_STATE_PUBLISHED, NOW, i > 995 ? 9_000 : i, 0))
            .toArray(Event[]::new));
    var backfilled = event("a/old", RUN_STATE_PUBLISHED, NOW, 86_400_000, 0).toBuilder();
    backfilled.getRunBuilder().setCause(Cause.CAUSE_BACKFILL);
    write(backfilled.build());

    Activity total = read(HOUR, "a").getActivityTotal();
    assertThat(total.getFired()).isEqualTo(1_001);
    assertThat(Millis.of(total.getP99Lateness())).isBetween(990L, 990L * 5 / 4);
    assertThat(Millis.of(total.getMaxLateness())).isEqualTo(9_000);
  }

  @Test
  void eachSkippedTimeCountsOnceHoweverItsRecordGrows() throws Exception {
    write(skip("a/grows", 1, NOW - 60_000), skip("a/grows", 4, NOW - 60_000));
    write(skip("a/grows", 6, NOW), skip("a/grows", 7, NOW), skip("a/paused", 100, NOW));

    assertThat(read(HOUR, "a").getActivityList()).map(Activity::getSkipped).endsWith(4L, 103L);
  }

  private static Event skip(String name, long countSoFar, long time) {
    var skip = Skip.newBuilder().setFirstDueTime(toTimestamp(NOW - 90_000)).setCount(countSoFar);
    return Event.newBuilder().setSchedule(name).setTime(toTimestamp(time)).setSkip(skip).build();
  }

  private static Event published(String name, long fired) {
    return event(name, RUN_STATE_PUBLISHED, fired, 0, 0);
  }

  private static Event event(String name, RunState state, long fired, long late, long sinceFired) {
    var run = Run.newBuilder().setId(name).setState(state).setCause(Cause.CAUSE_SCHEDULED);
    return Event.newBuilder()
        .setSchedule(name)
        .setTime(toTimestamp(fired + sinceFired))
        .setRun(run.setDueTime(toTimestamp(fired - late)).setFireTime(toTimestamp(fired)))
        .build();
  }

  private void write(Event... events) throws Exception {
    var rows = new Rows();
    rows.add(
        EventBatch.newBuilder().addAllEvents(List.of(events)).build().toByteArray(), 0, offset);
    index.write(rows, new Bookmark(Uuid.ZERO_UUID, new long[] {++offset}));
  }

  private Overview read(Duration window, String... namespaces) throws Exception {
    return index
        .read(rows -> Tallies.read(rows, List.of(namespaces), window, NOW), NOW)
        .orElseThrow();
  }
}
