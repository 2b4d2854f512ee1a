package io.belfry.api;

import io.belfry.core.shard.Shard;
import io.belfry.internal.v1.Command;
import io.belfry.v1.GetQueueRequest;
import io.belfry.v1.ListQueuesRequest;
import io.belfry.v1.ListQueuesResponse;
import io.belfry.v1.Queue;
import io.belfry.v1.QueueServiceGrpc;
import io.belfry.v1.UpdateQueueRequest;
import io.belfry.wire.Names;
import io.grpc.stub.StreamObserver;
import java.util.List;
import java.util.TreeMap;

/** Queues. Shard 0 decides a change, which is acknowledged once every shard has it. */
public final class QueueApi extends QueueServiceGrpc.QueueServiceImplBase {
  private final Owners owners;

  public QueueApi(Owners owners) {
    this.owners = owners;
  }

  @Override
  public void getQueue(GetQueueRequest request, StreamObserver<Queue> reply) {
    Replies.now(reply, () -> askAll(named(request.getName()).setListQueues("")).get(0));
  }

  @Override
  public void listQueues(ListQueuesRequest request, StreamObserver<ListQueuesResponse> reply) {
    Replies.now(
        reply,
        () -> {
          var list = Command.newBuilder().setListQueues(Requests.ownFilter(request.getNamespace()));
          Scope scope = Caller.current().scope();
          var own = askAll(list).stream().filter(queue -> scope.includes(queue.getName()));
          return ListQueuesResponse.newBuilder().addAllQueues(own.toList()).build();
        });
  }

  @Override
  public void updateQueue(UpdateQueueRequest request, StreamObserver<Queue> reply) {
    Replies.now(
        reply,
        () -> {
          var command = named(request.getQueue().getName());
          if (!request.getValidateOnly()) {
            command.setRequestId(Requests.requestId(request.getRequestId()));
          }
          var decided =
              Replies.accepted(
                  owners.toShard(Shard.HOME, command.setUpdateQueue(request).build()).join());
          if (request.getValidateOnly()) {
            return request.getQueue();
          }
          // Shard 0 has written to the others too, but they may not have read that yet.
          return askAll(command.setCopyQueue(decided.getQueues(0))).get(0);
        });
  }

  private static Command.Builder named(String name) {
    return Command.newBuilder()
        .setName(Caller.current().scope().checkName(Names.fullQueue("name", name)));
  }

  /** Each queue with shard 0's settings, and the counts of all shards. */
  private List<Queue> askAll(Command.Builder command) {
    var queues = new TreeMap<String, Queue>();
    for (var result : owners.toAll(command.build()).join()) {
      Replies.accepted(result)
          .getQueuesList()
          .forEach(queue -> queues.merge(queue.getName(), queue, QueueApi::add));
    }
    return List.copyOf(queues.values());
  }

  private static Queue add(Queue sum, Queue part) {
    return sum.toBuilder()
        .setWaiting(sum.getWaiting() + part.getWaiting())
        .setQueued(sum.getQueued() + part.getQueued())
        .setRunning(sum.getRunning() + part.getRunning())
        .build();
  }
}
