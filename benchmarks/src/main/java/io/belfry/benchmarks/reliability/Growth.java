package io.belfry.benchmarks.reliability;

import io.belfry.benchmarks.scenario.Spread;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** Compares medians, so that one odd sample neither makes a trend nor hides one. */
final class Growth {
  private Growth() {}

  static <T> double of(List<T> early, List<T> late, ToDoubleFunction<T> figure) {
    return Spread.of(late, figure).median() - Spread.of(early, figure).median();
  }
}
