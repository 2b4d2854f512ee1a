package io.belfry.benchmarks.checker;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** What the checker found: the breaches, and counts that show how much it had to look at. */
public final class Verdict {
  private static final int EXAMPLES = 5;

  private final Map<Breach, Integer> counts = new EnumMap<>(Breach.class);
  private final List<String> examples = new ArrayList<>();
  private final Map<String, Long> tallies = new TreeMap<>();

  public boolean isClean() {
    return counts.isEmpty();
  }

  /**
   * Whether waiting could not make it clean. What is missing may yet come, and one topic may have
   * been read further than another; any other breach stands once two looks have shown it.
   */
  public boolean isFinal(Verdict earlier) {
    return isClean()
        || counts.keySet().stream()
            .filter(breach -> breach != Breach.LOST && breach != Breach.LEFT_OPEN)
            .flatMap(breach -> examples.stream().filter(one -> one.startsWith(breach + " ")))
            .anyMatch(earlier.examples::contains);
  }

  public Set<Breach> breaches() {
    return counts.keySet();
  }

  public int count(Breach breach) {
    return counts.getOrDefault(breach, 0);
  }

  /** The first few of each kind. */
  public List<String> examples() {
    return examples;
  }

  public Map<String, Long> tallies() {
    return tallies;
  }

  void add(Breach breach, String schedule, String detail) {
    if (counts.merge(breach, 1, Integer::sum) <= EXAMPLES) {
      examples.add(breach + " " + schedule + ": " + detail);
    }
  }

  void tally(String what, long count) {
    tallies.merge(what, count, Long::sum);
  }
}
