package io.belfry.core.shard;

import io.belfry.v1.Schedule;
import io.belfry.wire.Names;
import io.belfry.wire.Topics;
import org.jspecify.annotations.Nullable;

/** What is known of the topics that firings go to. Never blocks. */
@FunctionalInterface
public interface Targets {
  /** The problem of a topic that has not been looked at yet. It holds firings but is not shown. */
  String UNCHECKED = "the topic has not been checked yet";

  /** Why the topic cannot take firings, or null if it can. */
  @Nullable String problem(String topic);

  /** Why the namespace may not fire to a topic of its choosing, or null if it may. */
  default @Nullable String refusal(String namespace, String topic) {
    return null;
  }

  /** How long to leave an attempt that is to be published again, given its topic's problem. */
  static long waitFor(@Nullable String problem) {
    return problem == null ? 0 : problem.equals(UNCHECKED) ? 100 : 2_000;
  }

  /** The topic that a stored schedule's firings go to. */
  static String topicOf(Schedule schedule, Topics topics) {
    return schedule.hasHandler()
        ? topics.queue(Names.namespaceOf(schedule.getName()), schedule.getHandler().getQueue())
        : schedule.getTopic();
  }
}
