package io.belfry.benchmarks.scenario;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a scenario found.
 *
 * @param failures why some parts of it have no figure
 */
public record Report(String markdown, @Nullable Chart chart, List<String> failures) {
  public Report(String markdown) {
    this(markdown, null, List.of());
  }

  public Report(String markdown, Chart chart) {
    this(markdown, chart, List.of());
  }
}
