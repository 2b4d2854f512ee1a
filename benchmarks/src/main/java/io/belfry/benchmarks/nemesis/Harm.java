package io.belfry.benchmarks.nemesis;

import io.belfry.benchmarks.evidence.Fault;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A fault that is under way. The other fields are as in {@link Fault}. */
record Harm(String detail, long clockError, Fault.@Nullable Deletion deletion, Cure cure) {
  interface Cure {
    void apply() throws IOException, InterruptedException;
  }

  Harm(String detail, Cure cure) {
    this(detail, 0, null, cure);
  }
}
