package io.belfry.node.api;

import static java.util.Objects.requireNonNull;

import io.belfry.node.log.KafkaSettings;
import io.belfry.v1.QueueWorker;
import io.belfry.wire.Topics;
import io.grpc.Status;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.function.Predicate;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeConsumerGroupsOptions;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.ListGroupsOptions;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.errors.GroupIdNotFoundException;

/** The workers of queues, as the members of the queues' consumer groups. */
public final class WorkerGroups implements AutoCloseable {
  private static final int TIMEOUT_MILLIS = 5_000;

  private final Topics topics;
  private final Admin admin;

  public WorkerGroups(KafkaSettings kafka) {
    topics = kafka.topics();
    admin = kafka.newAdmin();
  }

  /** Of the queues whose full names pass. Blocks, and throws UNAVAILABLE. */
  List<QueueWorker> of(Predicate<String> wanted) {
    try {
      return ask(wanted);
    } catch (CompletionException e) {
      throw Status.UNAVAILABLE
          .withDescription("Kafka does not say who the workers are")
          .withCause(e)
          .asRuntimeException();
    }
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
  }

  private List<QueueWorker> ask(Predicate<String> wanted) {
    String start = topics.queue("");
    List<String> queues =
        await(admin.listGroups(new ListGroupsOptions().timeoutMs(TIMEOUT_MILLIS)).all()).stream()
            .map(GroupListing::groupId)
            .filter(group -> group.startsWith(start))
            .map(group -> group.substring(start.length()).replace('.', '/'))
            .filter(queue -> queue.matches("[a-z0-9-]+/[a-z0-9-]+") && wanted.test(queue))
            .toList();
    var groups =
        admin
            .describeConsumerGroups(
                queues.stream().map(topics::queue).toList(),
                new DescribeConsumerGroupsOptions().timeoutMs(TIMEOUT_MILLIS))
            .describedGroups();
    var workers = new ArrayList<QueueWorker>();
    for (String queue : queues) {
      try {
        await(requireNonNull(groups.get(topics.queue(queue))))
            .members()
            .forEach(member -> workers.add(describe(queue, member)));
      } catch (CompletionException e) {
        if (!(e.getCause() instanceof GroupIdNotFoundException)) {
          throw e;
        }
      }
    }
    workers.sort(Comparator.comparing(QueueWorker::getQueue).thenComparing(QueueWorker::getName));
    return workers;
  }

  private static QueueWorker describe(String queue, MemberDescription member) {
    return QueueWorker.newBuilder()
        .setQueue(queue)
        .setName(member.clientId().replaceFirst("-queue$", ""))
        .setHost(member.host().replaceFirst("^/", ""))
        .setPartitions(member.assignment().topicPartitions().size())
        .build();
  }

  private static <T> T await(KafkaFuture<T> answer) {
    return answer.toCompletionStage().toCompletableFuture().join();
  }
}
