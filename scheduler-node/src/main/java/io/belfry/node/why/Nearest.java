package io.belfry.node.why;

import java.util.Optional;

/** The due times on either side of a time. */
record Nearest(Optional<Long> before, Optional<Long> after) {
  static Nearest of(Facts facts, long millis) {
    return new Nearest(
        facts.dueTimes().filter(due -> due < millis).max(Long::compare),
        facts.dueTimes().filter(due -> due > millis).min(Long::compare));
  }
}
