package io.belfry.benchmarks.scenario;

import io.belfry.benchmarks.rig.Rig;

/** A system by name, and how to start it in a rig as whatever a scenario needs. */
public record Contender<T>(String name, Starter<T> starter) {
  /** Returns once the system serves requests. The rig stops it. */
  public interface Starter<T> {
    T start(Rig rig) throws Exception;
  }
}
