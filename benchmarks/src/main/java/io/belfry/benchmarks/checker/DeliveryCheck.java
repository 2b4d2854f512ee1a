package io.belfry.benchmarks.checker;

import static io.belfry.benchmarks.checker.Case.at;
import static io.belfry.benchmarks.checker.Case.millis;

import com.google.common.collect.ListMultimap;
import io.belfry.benchmarks.evidence.Firing;
import io.belfry.benchmarks.evidence.Plan;
import io.belfry.v1.Run;
import io.belfry.v1.RunState;
import java.util.List;

/** Guarantee 2: what history says was fired is what a consumer of the target got. */
final class DeliveryCheck {
  private DeliveryCheck() {}

  static void run(Case of, Life life, ListMultimap<String, Firing> records) {
    life.runs.forEach(
        (id, events) -> {
          List<Firing> found = records.get(id);
          found.forEach(firing -> checkContent(of, life, events.get(events.size() - 1), firing));
          if (life.plan.style() == Plan.Style.TOPIC) {
            checkPublished(of, life, events, found.size());
          }
        });
  }

  private static void checkContent(Case of, Life life, Run run, Firing firing) {
    if (firing.due() != millis(run.getDueTime())
        || firing.revision() != run.getRevision()
        || !firing.payload().equals(life.payloads.get(firing.revision()))) {
      of.breach(Breach.WRONG_CONTENT, firing + " does not match history and the journal");
    }
  }

  private static void checkPublished(Case of, Life life, List<Run> events, int records) {
    Run run = events.get(0);
    long due = millis(run.getDueTime());
    String what = run.getId() + " for " + at(due);
    of.verdict().tally("Firings to a topic", 1);
    if (events.size() > 1 || records > 1) {
      of.breach(
          Breach.DOUBLED,
          "%s is %d times in history and %d in its topic".formatted(what, events.size(), records));
    } else if (run.getState() != RunState.RUN_STATE_PUBLISHED) {
      of.breach(Breach.WRONG_END, what + " is " + run.getState());
    } else if (records == 0 && of.mayHaveGoneWith(life.plan.target(), millis(run.getFireTime()))) {
      of.verdict().tally("Firings deleted unread with their topic", 1);
    } else if (records == 0 && of.isSettled(due)) {
      of.breach(Breach.LOST, what + " is in history but not in " + life.plan.target());
    }
  }
}
