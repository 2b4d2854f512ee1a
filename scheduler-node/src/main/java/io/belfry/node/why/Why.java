package io.belfry.node.why;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.util.Timestamps;
import io.belfry.api.Caller;
import io.belfry.node.history.History;
import io.belfry.node.log.KafkaSettings;
import io.belfry.v1.Event;
import io.belfry.v1.EventKind;
import io.belfry.v1.ExplainRequest;
import io.belfry.v1.Explanation;
import io.belfry.v1.GetQueueRequest;
import io.belfry.v1.GetScheduleRequest;
import io.belfry.v1.ListEventsRequest;
import io.belfry.v1.PreviewScheduleRequest;
import io.belfry.v1.PreviewTime;
import io.belfry.v1.Queue;
import io.belfry.v1.QueueServiceGrpc;
import io.belfry.v1.Schedule;
import io.belfry.v1.ScheduleServiceGrpc;
import io.belfry.wire.InvalidFieldException;
import io.belfry.wire.Millis;
import io.belfry.wire.Names;
import io.belfry.wire.Topics;
import io.grpc.Channel;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeConsumerGroupsOptions;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.jspecify.annotations.Nullable;

/** Gathers the {@link Facts} about a schedule from the node's services, history and Kafka. */
public final class Why implements AutoCloseable {
  private static final int KAFKA_TIMEOUT_MILLIS = 2_000;
  private static final int EVENTS = 1_000;
  private static final Comparator<Event> LATEST_FIRST =
      Comparator.comparing(Event::getTime, Timestamps.comparator())
          .thenComparing(Facts::lastDue)
          .reversed();

  private final History history;
  private final Channel node;
  private final Topics topics;
  private final Admin admin;

  /** The channel reaches ScheduleService and QueueService. */
  public Why(History history, Channel node, KafkaSettings kafka) {
    this.history = history;
    this.node = node;
    this.topics = kafka.topics();
    this.admin = kafka.newAdmin();
  }

  /** Blocks. Throws InvalidFieldException or StatusRuntimeException. */
  public Explanation explain(ExplainRequest request) {
    String name = Caller.current().scope().checkName(Names.full("name", request.getName()));
    if (!Timestamps.isValid(request.getTime())) {
      throw new InvalidFieldException("time", "is not a time in the years 1 to 9999");
    }
    if (!request.hasTime()) {
      return Present.explain(gather(name, null));
    }
    long asked = Millis.of(request.getTime());
    return GivenTime.explain(gather(name, asked), asked);
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
  }

  private Facts gather(String name, @Nullable Long asked) {
    long now = System.currentTimeMillis();
    // History comes second, so that it holds all that the schedule's status speaks of.
    Schedule schedule = schedule(name);
    boolean level = history.catchUp();
    List<Event> changes = changes(name, asked);
    List<Event> records = records(name, now, asked);
    if (schedule == null && changes.isEmpty() && records.isEmpty()) {
      throw Status.NOT_FOUND
          .withDescription("there is no schedule " + name + ", and history knows of none")
          .asRuntimeException();
    }
    var queue = Queue.getDefaultInstance();
    var workers = OptionalInt.empty();
    if (schedule != null && schedule.hasHandler()) {
      String namespace = Names.namespaceOf(name);
      String own = schedule.getHandler().getQueue();
      queue =
          QueueServiceGrpc.newBlockingStub(node)
              .getQueue(GetQueueRequest.newBuilder().setName(namespace + "/" + own).build());
      workers = members(topics.queue(namespace, own));
    }
    List<PreviewTime> times =
        schedule == null || asked == null ? List.of() : times(schedule, asked);
    return new Facts(
        name,
        now,
        schedule,
        records,
        changes,
        times,
        queue,
        workers,
        history.oldestMillis(),
        !level);
  }

  private @Nullable Schedule schedule(String name) {
    try {
      return ScheduleServiceGrpc.newBlockingStub(node)
          .getSchedule(GetScheduleRequest.newBuilder().setName(name).build());
    } catch (StatusRuntimeException e) {
      if (e.getStatus().getCode() == Status.Code.NOT_FOUND) {
        return null;
      }
      throw e;
    }
  }

  private List<Event> changes(String name, @Nullable Long asked) {
    var search = search(name).addKinds(EventKind.EVENT_KIND_CHANGE);
    var latest = history.search(search.build());
    var changes = new ArrayList<>(latest.getEventsList());
    if (asked != null && !latest.getNextPageToken().isEmpty()) {
      search.setEndTime(Millis.toTimestamp(asked)).setPageToken(latest.getNextPageToken());
      changes.addAll(history.search(search.build()).getEventsList());
    }
    return changes;
  }

  /** Backfills and redrives have old due times, so recent events count as well as near ones. */
  private List<Event> records(String name, long now, @Nullable Long asked) {
    var recent =
        search(name).addKinds(EventKind.EVENT_KIND_RUN).addKinds(EventKind.EVENT_KIND_SKIP);
    var found = new LinkedHashSet<>(history.search(recent.build()).getEventsList());
    found.addAll(history.around(name, asked == null ? now : asked));
    var latest = new LinkedHashMap<String, Event>();
    for (Event event : found.stream().sorted(LATEST_FIRST).toList()) {
      latest.putIfAbsent(identity(event), event);
    }
    return List.copyOf(latest.values());
  }

  private static String identity(Event record) {
    var skip = record.getSkip();
    return record.hasRun()
        ? record.getRun().getId()
        : Facts.firstDue(record) + " " + skip.getReason() + " " + skip.getCause();
  }

  private static ListEventsRequest.Builder search(String name) {
    return ListEventsRequest.newBuilder().setName(name).setPageSize(EVENTS);
  }

  private List<PreviewTime> times(Schedule schedule, long asked) {
    var request =
        PreviewScheduleRequest.newBuilder()
            .setName(schedule.getName())
            .setLimit(NearbyTimes.PREVIEWED);
    long created = Millis.of(schedule.getCreateTime());
    return NearbyTimes.around(
        Math.max(asked, created),
        created,
        after ->
            ScheduleServiceGrpc.newBlockingStub(node)
                .previewSchedule(request.setAfterTime(Millis.toTimestamp(after)).build())
                .getTimesList());
  }

  private OptionalInt members(String group) {
    var options = new DescribeConsumerGroupsOptions().timeoutMs(KAFKA_TIMEOUT_MILLIS);
    try {
      var described = admin.describeConsumerGroups(List.of(group), options).describedGroups();
      return OptionalInt.of(requireNonNull(described.get(group)).get().members().size());
    } catch (ExecutionException e) {
      return e.getCause() instanceof GroupIdNotFoundException
          ? OptionalInt.of(0)
          : OptionalInt.empty();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return OptionalInt.empty();
    }
  }
}
