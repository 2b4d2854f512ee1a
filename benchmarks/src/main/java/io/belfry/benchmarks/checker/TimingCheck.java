package io.belfry.benchmarks.checker;

import static io.belfry.benchmarks.checker.Case.at;

import com.google.common.collect.Range;
import com.google.common.collect.RangeMap;
import com.google.common.collect.TreeRangeMap;
import io.belfry.benchmarks.evidence.Firing;
import io.belfry.benchmarks.evidence.Request;
import io.belfry.benchmarks.evidence.Request.Action;
import io.belfry.v1.Event;

/**
 * Guarantee 3, by the owner's clock and by the true one: no firing is early, and none is for a time
 * between an acknowledged pause or delete and the request that undoes it.
 */
final class TimingCheck {
  private TimingCheck() {}

  static void run(Case of) {
    for (Event event : of.dossier().events()) {
      var run = event.getRun();
      // An attempt after the first may follow a step back, and is not the firing.
      if (run.hasFireTime()
          && run.getAttempt() <= 1
          && Case.millis(run.getFireTime()) < Case.millis(run.getDueTime())) {
        of.breach(Breach.EARLY, run.getId() + " fired before its time by the owner's own clock");
      }
    }
    RangeMap<Long, Request> stops = stops(of);
    for (Firing firing : of.dossier().firings()) {
      long early = firing.due() - firing.written();
      if (early > 0 && early > of.allowedSkew(firing.written())) {
        of.breach(
            Breach.EARLY, "%s for %s, by %d ms".formatted(firing.id(), at(firing.due()), early));
      } else if (early > 0) {
        of.verdict().tally("Firings ahead of true time, within a skewed clock's allowance", 1);
      }
      Request stop = stops.get(firing.due());
      if (stop != null) {
        of.breach(Breach.AFTER_STOP, firing.id() + " for " + at(firing.due()) + " after " + stop);
      }
    }
  }

  private static RangeMap<Long, Request> stops(Case of) {
    RangeMap<Long, Request> stops = TreeRangeMap.create();
    for (Request request : of.dossier().requests().values()) {
      Action action = request.action();
      if (action == Action.RESUME || action == Action.CREATE) {
        stops.remove(Range.atLeast(request.sent() - of.allowedSkew(request.sent())));
      } else if ((action == Action.PAUSE || action == Action.DELETE)
          && request.outcome() == Request.Outcome.ACKNOWLEDGED) {
        stops.put(Range.greaterThan(request.ended() + of.allowedSkew(request.ended())), request);
      }
    }
    return stops;
  }
}
