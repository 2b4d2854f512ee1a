package io.belfry.benchmarks.command;

import io.belfry.benchmarks.rig.BenchmarkFailure;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks the values of options. Null stands for one that was not given. */
final class Options {
  private Options() {}

  static boolean allows(@Nullable String choice, String value) {
    return choice == null || choice.equals(value);
  }

  static void checkChoice(String what, @Nullable String value, List<String> choices) {
    if (value != null && !choices.contains(value)) {
      throw new BenchmarkFailure(
          "%s must be one of %s, not \"%s\"".formatted(what, String.join(", ", choices), value));
    }
  }

  static void checkAtLeast(String option, @Nullable Integer value, int least) {
    if (value != null && value < least) {
      throw new BenchmarkFailure("%s must be at least %d".formatted(option, least));
    }
  }
}
