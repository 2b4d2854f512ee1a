package io.belfry.client.worker;

import java.time.Duration;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;

/** Closes a consumer with whichever of Kafka's clients the application has, from 3.9 on. */
final class ConsumerClose {
  private ConsumerClose() {}

  /** From 4.1 on even a static member leaves, so its partitions do not wait for its session. */
  @SuppressWarnings("deprecation")
  static void within(Duration limit, Consumer<?, ?> consumer) {
    if (hasCloseOptions()) {
      Leaving.close(limit, consumer);
    } else {
      consumer.close(limit);
    }
  }

  private static boolean hasCloseOptions() {
    try {
      Class.forName("org.apache.kafka.clients.consumer.CloseOptions");
      return true;
    } catch (ClassNotFoundException absent) {
      return false;
    }
  }

  /** Apart, so that it is loaded only when it can be. */
  private static final class Leaving {
    static void close(Duration limit, Consumer<?, ?> consumer) {
      consumer.close(
          CloseOptions.timeout(limit)
              .withGroupMembershipOperation(CloseOptions.GroupMembershipOperation.LEAVE_GROUP));
    }
  }
}
