package io.belfry.api;

import org.jspecify.annotations.Nullable;

/** Which topics a namespace may target. Never blocks. */
@FunctionalInterface
public interface TopicRule {
  TopicRule ANY = (namespace, topic) -> null;

  /** Why it may not, or null if it may. */
  @Nullable String refusal(String namespace, String topic);
}
