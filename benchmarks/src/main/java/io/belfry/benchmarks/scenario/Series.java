package io.belfry.benchmarks.scenario;

import java.util.AbstractList;
import java.util.List;

/** The full names of some schedules: a prefix, and a number from 0. */
public record Series(String prefix, int count) {
  public String name(int number) {
    return prefix + number;
  }

  /** A view, which holds none of them. */
  public List<String> names() {
    return new AbstractList<>() {
      @Override
      public String get(int number) {
        return name(number);
      }

      @Override
      public int size() {
        return count;
      }
    };
  }

  /** What a counter shows when each has come once. */
  public Tally tally() {
    var counter = new Tally.Counter();
    names().forEach(counter::add);
    return counter.read();
  }
}
