package io.belfry.benchmarks.scenario;

import com.google.common.math.Quantiles;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;

/** One figure over several runs. */
public record Spread(double median, double min, double max) {
  public static <T> Spread of(List<T> runs, ToDoubleFunction<T> figure) {
    List<Double> values = runs.stream().map(figure::applyAsDouble).toList();
    return new Spread(
        Quantiles.median().compute(values), Collections.min(values), Collections.max(values));
  }

  /** From a single run. */
  public static Spread of(double figure) {
    return new Spread(figure, figure, figure);
  }

  /** The ratio of the medians, ranging from the worst pairing of runs to the best. */
  public Spread over(Spread other) {
    return new Spread(median / other.median, min / other.max, max / other.min);
  }

  public String format(int decimals) {
    String number = "%,." + decimals + "f";
    String range = min < max ? " (" + number + "–" + number + ")" : "";
    return String.format(Locale.ROOT, number + range, median, min, max);
  }
}
