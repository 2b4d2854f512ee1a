package io.belfry.core.backup;

import static io.belfry.core.backup.Asks.about;
import static io.belfry.core.backup.Asks.act;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.core.shard.Commit;
import io.belfry.core.shard.Firing;
import io.belfry.core.shard.StoredRecords;
import io.belfry.internal.v1.Action;
import io.belfry.internal.v1.OpenRun;
import io.belfry.internal.v1.Progress;
import io.belfry.internal.v1.ReportBatch;
import io.belfry.internal.v1.Stop;
import io.belfry.internal.v1.StopBatch;
import io.belfry.v1.Event;
import io.belfry.v1.EventBatch;
import io.belfry.v1.RunState;
import io.belfry.v1.Schedule;
import io.belfry.wire.Millis;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Goes on from what a cluster of format 1 left in Kafka. The fixture's comments say what it did.
 */
class Format1Test {
  private static final long STOPPED = SteppedCluster.START + 60_000;
  private static final List<Fixture> RECORDS =
      Fixture.read(Fixture.FOLDER.resolve("cluster.records"));

  private final List<Firing> firings = new ArrayList<>();

  @ParameterizedTest(name = "restored: {0}")
  @ValueSource(booleans = {false, true})
  void itsClusterGoesOn(boolean restored) throws IOException {
    SteppedCluster cluster = load();
    if (restored) {
      cluster = SteppedCluster.restored(cluster.export(), 3, this::committed);
    }

    Schedule daily = cluster.accepted(act("default/daily", Action.ACTION_GET)).getSchedule();
    assertThat(daily.getLabelsMap()).containsExactly(Map.entry("team", "billing"));
    assertThat(daily.getHeadersMap()).containsExactly(Map.entry("tenant", "7"));
    assertThat(
            cluster
                .accepted(act("default/paused", Action.ACTION_GET))
                .getSchedule()
                .getStatus()
                .getPausedBy())
        .isEqualTo("operator");
    var repeat = act("default/queued", Action.ACTION_TRIGGER).setRequestId("once");
    assertThat(Millis.of(cluster.accepted(repeat).getTrigger().getDueTime()))
        .isEqualTo(SteppedCluster.START);
    cluster.accepted(about("default/failed").setRedrive(""));
    cluster.run(10);
    for (int hour = 0; hour < 72; hour++) {
      cluster.now += 3_600_000;
      cluster.run(1);
    }

    assertThat(firings.stream().map(Format1Test::describe).distinct())
        .containsExactlyInAnyOrderElementsOf(
            Fixture.lines(Fixture.FOLDER.resolve("cluster.firings")));
  }

  @Test
  void itsHistoryAndItsOrdersToWorkersAreRead() throws IOException {
    var events = new ArrayList<Event>();
    var orders = StopBatch.newBuilder();
    for (Fixture record : RECORDS) {
      if (record.topic().equals("history")) {
        events.addAll(EventBatch.parseFrom(record.value()).getEventsList());
      } else if (record.topic().equals("control")) {
        orders.mergeFrom(record.value());
      }
    }

    assertThat(events.stream().map(Event::getKindCase).distinct())
        .containsExactlyInAnyOrder(
            Event.KindCase.RUN, Event.KindCase.SKIP, Event.KindCase.CHANGE, Event.KindCase.OVERDUE);
    assertThat(events)
        .filteredOn(event -> event.getRun().getState() == RunState.RUN_STATE_FAILED)
        .map(event -> event.getSchedule() + ": " + event.getRun().getMessage())
        .containsExactly("default/failed: out of paper");
    assertThat(orders.getStartsList())
        .map(Stop::getQueueTopic)
        .containsExactly("belfry.queue.default.single");
    assertThat(orders.getStopsList())
        .map(Stop::getQueueTopic)
        .containsExactly("belfry.queue.default.default");
  }

  private SteppedCluster load() throws IOException {
    var cluster = new SteppedCluster(2, STOPPED, this::committed);
    for (Fixture record : RECORDS) {
      if (record.topic().equals("state")) {
        cluster.state(record.shard(), record.toState());
        StoredRecords.visit(
            record.toState(),
            new StoredRecords.Visitor() {
              @Override
              public void progress(Progress progress) {
                cluster.startInboxAt(record.shard(), (int) progress.getInboxOffset());
              }
            });
      } else if (record.topic().equals("inbox")) {
        cluster.inbox(record.shard(), ReportBatch.parseFrom(record.value()));
      }
    }
    return cluster;
  }

  private void committed(Commit commit) {
    firings.addAll(commit.firings());
  }

  private static String describe(Firing firing) {
    OpenRun run = firing.run();
    return "%s@%d %s %s %s#%d on %s: [%s]"
        .formatted(
            run.getSchedule(),
            run.getRevision(),
            Instant.ofEpochMilli(run.getDueMillis()),
            run.getCause(),
            run.getId(),
            run.getAttempt(),
            firing.topic(),
            firing.schedule().getPayload().toStringUtf8());
  }
}
