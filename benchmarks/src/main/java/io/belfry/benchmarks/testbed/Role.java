package io.belfry.benchmarks.testbed;

import java.util.Locale;

/** What a process of a testbed is. */
public enum Role {
  ZOOKEEPER,
  BROKER,
  NODE,
  WORKER;

  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }
}
