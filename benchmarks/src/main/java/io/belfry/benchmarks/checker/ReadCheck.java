package io.belfry.benchmarks.checker;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Sets;
import io.belfry.benchmarks.evidence.Reading;
import io.belfry.benchmarks.evidence.Reading.State;
import io.belfry.benchmarks.evidence.Request;
import java.util.Set;

/** Guarantee 1: a read sees every change acknowledged before it. This takes the journal alone. */
final class ReadCheck {
  private ReadCheck() {}

  static void run(Case of) {
    Set<State> possible = Set.of(State.ABSENT);
    State ifAllMade = State.ABSENT;
    long applied = 0;
    for (Reading reading : of.dossier().readings()) {
      for (Request request : of.dossier().requests().subMap(applied, reading.id()).values()) {
        ifAllMade = apply(request, ifAllMade);
        Set<State> changed = possible.stream().map(state -> apply(request, state)).collect(toSet());
        possible =
            switch (request.outcome()) {
              case ACKNOWLEDGED -> changed;
              case SENT, UNKNOWN -> Sets.union(possible, changed).immutableCopy();
              case REFUSED -> possible;
            };
      }
      applied = reading.id();
      of.verdict().tally("Reads", 1);
      if (possible.contains(reading.state())) {
        // What one read has shown, no later one may take back.
        possible = reading.state().equals(ifAllMade) ? Set.of(reading.state()) : possible;
      } else {
        of.breach(Breach.STALE_READ, reading + " should be one of " + possible);
      }
    }
  }

  private static State apply(Request request, State state) {
    return switch (request.action()) {
      case CREATE -> new State(1, false, request.tag());
      case EDIT, RETIME -> new State(state.revision() + 1, state.paused(), request.tag());
      case PAUSE -> new State(state.revision(), true, state.payload());
      case RESUME -> new State(state.revision(), false, state.payload());
      case DELETE -> State.ABSENT;
    };
  }
}
