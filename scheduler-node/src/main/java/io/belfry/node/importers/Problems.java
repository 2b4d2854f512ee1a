package io.belfry.node.importers;

import io.belfry.node.cli.input.BadInput;
import java.util.ArrayList;
import java.util.List;

/** Collects the faults of a source, so that one try shows several of them. */
final class Problems {
  private static final int MAX = 20;

  private final List<String> found = new ArrayList<>();

  /** Reads one entry, and keeps its fault if it has one. */
  void during(Runnable entry) {
    try {
      entry.run();
    } catch (BadInput e) {
      found.addAll(e.problems());
      if (found.size() >= MAX) {
        found.add("stopped reading after " + MAX + " problems");
        throwIfAny();
      }
    }
  }

  void throwIfAny() {
    if (!found.isEmpty()) {
      throw new BadInput(found);
    }
  }
}
