package io.belfry.benchmarks.scenario;

import io.belfry.benchmarks.rig.BenchmarkFailure;
import io.belfry.benchmarks.rig.Rig;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs the parts of a long measurement, so that one that fails costs only its own figures. */
public final class Attempts {
  private static final Logger log = LoggerFactory.getLogger(Attempts.class);

  /** Work that keeps its own results. */
  public interface Part {
    void run() throws Exception;
  }

  /** Work in a rig of its own. */
  public interface RigPart {
    void run(Rig rig) throws Exception;
  }

  private final List<String> failures = new ArrayList<>();

  public void run(String name, Part part) throws InterruptedException {
    try {
      part.run();

    } catch (InterruptedException e) {
      throw e;
    } catch (Exception e) {
      log.error("{} failed", name, e);
      failures.add(name + ": " + (e instanceof BenchmarkFailure ? e.getMessage() : e));
    }
  }

  public void inRig(String name, Rig.Settings settings, RigPart part) throws InterruptedException {
    run(
        name,
        () -> {
          try (var rig = new Rig(settings)) {
            part.run(rig);
          }
        });
  }

  /** The name and the reason of each part that failed. */
  public List<String> failures() {
    return List.copyOf(failures);
  }
}
