package io.belfry.node.runtime;

import org.jspecify.annotations.Nullable;

/** Which topics each namespace may fire to. Asked for every firing, on the shards' threads. */
public interface TopicRules {
  TopicRules NONE = (namespace, topic) -> null;

  /** Why it may not, or null if it may. */
  @Nullable String refusal(String namespace, String topic);

  /** Grows whenever the answers may have changed. */
  default long version() {
    return 0;
  }
}
