package io.belfry.core.shard;

import io.belfry.v1.Schedule;
import io.belfry.wire.Names;
import io.belfry.wire.Topics;

/**
 * Full names and topics of queues. Firings that go out together mostly share a queue, so the last
 * answer is kept: their runs then share one string, whose hash is computed once.
 */
final class QueueNames {
  private final Topics topics;
  private String namespacePrefix = "/";
  private String queue = "";
  private String fullName = "";
  private String topicsQueue = "";
  private String topic = "";

  QueueNames(Topics topics) {
    this.topics = topics;
  }

  /** The full name of a stored schedule's queue. */
  String of(Schedule schedule) {
    if (!schedule.getName().startsWith(namespacePrefix)
        || !schedule.getHandler().getQueue().equals(queue)) {
      namespacePrefix = Names.namespaceOf(schedule.getName()) + "/";
      queue = schedule.getHandler().getQueue();
      fullName = namespacePrefix + queue;
    }
    return fullName;
  }

  /** The topic that its firings go to. */
  String topicOf(Schedule schedule) {
    return schedule.hasHandler() ? topicOf(of(schedule)) : schedule.getTopic();
  }

  String topicOf(String fullQueueName) {
    if (!fullQueueName.equals(topicsQueue)) {
      topicsQueue = fullQueueName;
      topic = topics.queue(fullQueueName);
    }
    return topic;
  }
}
