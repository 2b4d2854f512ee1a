package io.belfry.node.limits;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;

/** Counts the requests that met a limit. */
public record Refusals(MeterRegistry registry) {
  /** Shows the limit's counter from the start, so that a first refusal is seen as an increase. */
  public Counter of(String limit) {
    return Counter.builder("belfry.requests.refused")
        .description("Requests and items of batches that met a limit")
        .tag("limit", limit)
        .register(registry);
  }
}
