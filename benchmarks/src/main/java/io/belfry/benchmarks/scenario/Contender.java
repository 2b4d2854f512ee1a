package io.belfry.benchmarks.scenario;

import io.belfry.benchmarks.rig.Rig;
import java.util.Map;

/** A system by name, and how to start it in a rig as whatever a scenario needs. */
public record Contender<T>(String name, Starter<T> starter) {
  /** Begins the name of each contender that is Belfry. */
  public static final String BELFRY = "Belfry";

  /** Returns once the system serves requests. The rig stops it. */
  public interface Starter<T> {
    T start(Rig rig) throws Exception;
  }

  static boolean isBelfry(String name) {
    return name.startsWith(BELFRY);
  }

  /** Belfry's figure over each other system's, as a paragraph. */
  static String ratios(String figure, Map<String, Spread> systems) {
    var text = new StringBuilder();
    Spread ours = systems.get(BELFRY);
    systems.forEach(
        (name, theirs) -> {
          if (ours != null && !isBelfry(name)) {
            text.append(
                Table.text("- %s, Belfry ÷ %s: %s%n", figure, name, ours.over(theirs).format(2)));
          }
        });
    return text.isEmpty() ? "" : "\n" + text;
  }
}
