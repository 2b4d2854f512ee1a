package io.belfry.client;

import static io.belfry.client.Calls.newRequestId;
import static io.belfry.v1.QueueServiceGrpc.getGetQueueMethod;
import static io.belfry.v1.QueueServiceGrpc.getListQueuesMethod;
import static io.belfry.v1.QueueServiceGrpc.getUpdateQueueMethod;

import com.google.protobuf.FieldMask;
import io.belfry.v1.GetQueueRequest;
import io.belfry.v1.ListQueuesRequest;
import io.belfry.v1.Queue;
import io.belfry.v1.UpdateQueueRequest;
import java.util.List;

/**
 * The limits of queues, which hold for the whole cluster. A queue is called {@code name} or {@code
 * namespace/name}, and exists once it is named. From {@link Belfry#queues}, and retried as it is.
 */
public final class Queues {
  private final Calls calls;

  Queues(Calls calls) {
    this.calls = calls;
  }

  /** A queue's limits, and how many runs it has. */
  public Queue get(String name) {
    return calls.call(getGetQueueMethod(), GetQueueRequest.newBuilder().setName(name).build());
  }

  /** The queues that have been set or have open runs, in a namespace or in all ({@code "-"}). */
  public List<Queue> list(String namespace) {
    return calls
        .call(getListQueuesMethod(), ListQueuesRequest.newBuilder().setNamespace(namespace).build())
        .getQueuesList();
  }

  /** Sets the most attempts published a second; 0 is no limit. */
  public Queue limitRate(String name, double perSecond) {
    return update(Queue.newBuilder().setName(name).setRate(perSecond).build(), "rate");
  }

  /** Sets the most attempts that are queued or running at once; 0 is no limit. */
  public Queue limitConcurrency(String name, int attempts) {
    return update(Queue.newBuilder().setName(name).setConcurrency(attempts).build(), "concurrency");
  }

  /** Makes the queue's runs wait. Attempts that are on its topic already go on. */
  public Queue pause(String name) {
    return update(Queue.newBuilder().setName(name).setPaused(true).build(), "paused");
  }

  public Queue resume(String name) {
    return update(Queue.newBuilder().setName(name).build(), "paused");
  }

  /** Sets the named fields, or else those that the queue populates. */
  public Queue update(Queue queue, String... fields) {
    var request =
        UpdateQueueRequest.newBuilder()
            .setQueue(queue)
            .setUpdateMask(FieldMask.newBuilder().addAllPaths(List.of(fields)));
    return calls.call(getUpdateQueueMethod(), request.setRequestId(newRequestId()).build());
  }
}
