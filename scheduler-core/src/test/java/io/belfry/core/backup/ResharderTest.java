package io.belfry.core.backup;

import static io.belfry.core.backup.Asks.act;
import static io.belfry.core.backup.Asks.calendarDenying;
import static io.belfry.core.backup.Asks.creation;
import static io.belfry.core.backup.Asks.report;
import static io.belfry.core.backup.Asks.toQueue;
import static io.belfry.core.backup.Asks.toTopic;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.belfry.core.shard.Commit;
import io.belfry.core.shard.Firing;
import io.belfry.core.shard.StateRecord;
import io.belfry.core.shard.StoredRecords;
import io.belfry.internal.v1.Action;
import io.belfry.internal.v1.CalendarPhase;
import io.belfry.internal.v1.Letter;
import io.belfry.internal.v1.OpenRun;
import io.belfry.internal.v1.Outcome;
import io.belfry.internal.v1.ReportBatch;
import io.belfry.internal.v1.RequestPage;
import io.belfry.v1.OverlapPolicy;
import io.belfry.v1.Policies;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

/** What {@link MoveTest} leaves out: lost workers, running clusters and the bounds. */
class ResharderTest {
  private static final String JOB = "default/a";
  private static final String OTHER = "default/b";
  private static final String CALENDAR = "default/days";

  private final List<Firing> firings = new ArrayList<>();
  private final SteppedCluster old = new SteppedCluster(2, SteppedCluster.START, this::committed);

  @Test
  void aRunWhoseWorkerStayedBehindGetsItsNextAttemptAfterALease() {
    OpenRun run = triggered(Policies.newBuilder());
    old.report(JOB, report(run, Outcome.OUTCOME_UNSPECIFIED, old.now));

    SteppedCluster next = restore(old.export());
    next.run(14);
    assertThat(firings).isEmpty();
    next.run(4);

    assertThat(firings)
        .singleElement()
        .extracting(Firing::run)
        .satisfies(
            again -> {
              assertThat(again.getId()).isEqualTo(run.getId());
              assertThat(again.getAttempt()).isEqualTo(2);
            });
  }

  @Test
  void aClaimThatNobodyAnsweredDoesNotSpendTheOnlyAttempt() {
    OpenRun run = triggered(Policies.newBuilder().setAtMostOnce(true));
    old.report(JOB, report(run, Outcome.OUTCOME_UNSPECIFIED, old.now));

    restore(old.export()).run(30);

    assertThat(firings).map(Firing::run).map(OpenRun::getId).containsExactly(run.getId());
    assertThat(firings.get(0).run().getAttempt()).isEqualTo(1);
  }

  @Test
  void moreRunsThanAPageHoldsAllGoOutAgainOldestFirst() {
    var overlapping = Policies.newBuilder().setOverlap(OverlapPolicy.OVERLAP_POLICY_ALLOW);
    old.accepted(creation(toQueue(JOB, "every 1s", "default").setPolicies(overlapping)));
    old.run(100);
    List<String> ids = ids();
    assertThat(ids).hasSize(100);

    restore(old.export()).settle();

    assertThat(ids()).isEqualTo(ids);
  }

  @Test
  void aBackupRepeatsWhatFiredAfterItUnderTheSameIds() {
    old.accepted(creation(toTopic(JOB, "every 1s", "events")));
    old.run(5);
    Dump backup = old.export();
    firings.clear();
    old.run(5);
    List<String> later = ids();

    SteppedCluster next = restore(backup);
    next.now = old.now;
    next.settle();

    assertThat(ids()).hasSize(5).isEqualTo(later);
  }

  @Test
  void aRunThatEndedAfterItsShardWasReadAsksForItsFollowUpOnce() {
    old.accepted(creation(toTopic(OTHER, "every 24h", "events")));
    OpenRun run = triggered(Policies.newBuilder().addOnSuccess(OTHER));
    old.report(JOB, report(run, Outcome.OUTCOME_SUCCEEDED, old.now));
    Dump before = old.export();
    old.step(old.shardOf(JOB));
    var unread = new ArrayList<>(before.unread());
    unread.addAll(old.export().unread());
    assertThat(unread).anyMatch(batch -> batch.getLettersCount() > 0);

    restore(new Dump(before.state(), unread, old.now)).run(1);

    assertThat(firings).map(firing -> firing.run().getOrigin()).containsExactly(run.getId());
  }

  @Test
  void aCalendarThatWasDeletedAfterItsUsersShardWasReadComesBack() {
    old.accepted(calendarDenying(CALENDAR, "2026-03-02"));
    old.settle();
    var user = toTopic(JOB, "every 1s", "events");
    user.getTimingBuilder().setCalendar("days");
    old.accepted(creation(user));
    var state = new ArrayList<>(old.export().state());
    old.accepted(act(JOB, Action.ACTION_DELETE));
    old.accepted(act(CALENDAR, Action.ACTION_DELETE_CALENDAR));
    old.settle();
    int other = 1 - old.shardOf(JOB);
    state.set(other, old.export().state().get(other));

    SteppedCluster next = restore(new Dump(state, List.of(), old.now));
    next.run(5);

    assertThat(firings).isEmpty();
    assertThat(next.accepted(act(CALENDAR, Action.ACTION_GET_CALENDAR)).getCalendars(0).getPhase())
        .isEqualTo(CalendarPhase.CALENDAR_PHASE_LIVE);
  }

  @Test
  void theOldestRequestIdsAreLeftOutWhenCopiesWouldFloodTheNodes() {
    var pages = new ArrayList<StateRecord>();
    var keys = Collections.nCopies(500, 1L);
    for (int page = 0; page < 50; page++) {
      var value = RequestPage.newBuilder().addAllKeys(keys).addAllReceipts(keys);
      pages.add(StoredRecords.requests(page, value.setExpireMillis(old.now + page).build()));
    }
    var wide = new SteppedCluster(200, old.now, this::committed);

    long leftOut = new Dump(List.of(pages), List.of(), old.now).feed(wide).finish();

    var expiries = new TreeSet<Long>();
    wide.export()
        .visit(
            new StoredRecords.Visitor() {
              @Override
              public void requests(RequestPage page) {
                expiries.add(page.getExpireMillis() - old.now);
              }
            });
    assertThat(expiries).hasSize(40).startsWith(10L);
    assertThat(leftOut).as("all but the page that had expired").isEqualTo(9 * 500);
  }

  @Test
  void whatANewerVersionWroteIsRefused() {
    var resharder = new Resharder(old, old.now);
    var letter = ReportBatch.newBuilder().addLetters(Letter.getDefaultInstance()).build();

    assertThatThrownBy(() -> resharder.unread(letter)).hasMessageContaining("newer Belfry");
    assertThatThrownBy(() -> resharder.state(0, new StateRecord(new byte[] {'c'}, new byte[] {2})))
        .hasMessageContaining("newer Belfry");
    assertThatThrownBy(() -> resharder.state(0, new StateRecord(new byte[] {'?'}, new byte[] {1})))
        .hasMessageContaining("newer Belfry");
  }

  private OpenRun triggered(Policies.Builder policies) {
    old.accepted(creation(toQueue(JOB, "every 24h", "default").setPolicies(policies)));
    old.accepted(act(JOB, Action.ACTION_TRIGGER));
    return firings.get(0).run();
  }

  private SteppedCluster restore(Dump dump) {
    firings.clear();
    return SteppedCluster.restored(dump, 3, this::committed);
  }

  private List<String> ids() {
    return firings.stream().map(firing -> firing.run().getId()).toList();
  }

  private void committed(Commit commit) {
    firings.addAll(commit.firings());
  }
}
