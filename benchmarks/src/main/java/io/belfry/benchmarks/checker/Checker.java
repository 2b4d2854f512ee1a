package io.belfry.benchmarks.checker;

import com.google.common.collect.Multimaps;
import io.belfry.benchmarks.evidence.Dossier;
import io.belfry.benchmarks.evidence.Evidence;
import io.belfry.benchmarks.evidence.Firing;
import io.belfry.benchmarks.evidence.HandlerCall;
import io.belfry.benchmarks.evidence.Plan;
import java.util.HashSet;

/** Runs every check on every schedule. */
public final class Checker {
  private Checker() {}

  public static Verdict check(Evidence evidence) {
    var verdict = new Verdict();
    for (Dossier dossier : evidence.dossiers()) {
      check(new Case(dossier, evidence, verdict));
    }
    return verdict;
  }

  private static void check(Case of) {
    ReadCheck.run(of);
    TimingCheck.run(of);
    var records = Multimaps.index(of.dossier().firings(), Firing::id);
    var calls = Multimaps.index(of.dossier().calls(), HandlerCall::id);
    var known = new HashSet<String>();
    for (Life life : new ChangeCheck(of).run()) {
      new DueTimeCheck(of, life).run();
      DeliveryCheck.run(of, life, records);
      if (life.plan.style() != Plan.Style.TOPIC) {
        life.runs.forEach(
            (id, events) -> new RunCheck(of, life, events, records.get(id), calls.get(id)).run());
      }
      known.addAll(life.runs.keySet());
    }
    for (Firing firing : of.dossier().firings()) {
      if (!known.contains(firing.id()) && of.isSettled(firing.due())) {
        of.breach(Breach.NEVER_DUE, firing + " is not in history");
      }
    }
    for (HandlerCall call : of.dossier().calls()) {
      if (!known.contains(call.id()) && of.isSettled(call.due())) {
        of.breach(Breach.NEVER_DUE, call + " is not in history");
      }
    }
  }
}
