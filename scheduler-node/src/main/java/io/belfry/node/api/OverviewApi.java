package io.belfry.node.api;

import com.google.protobuf.util.Durations;
import io.belfry.api.Caller;
import io.belfry.api.Owners;
import io.belfry.api.Replies;
import io.belfry.api.Surveyor;
import io.belfry.node.history.History;
import io.belfry.v1.GetOverviewRequest;
import io.belfry.v1.ListWorkersRequest;
import io.belfry.v1.ListWorkersResponse;
import io.belfry.v1.Overview;
import io.belfry.v1.OverviewServiceGrpc;
import io.belfry.wire.InvalidFieldException;
import io.belfry.wire.Millis;
import io.belfry.wire.Names;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.StreamObserver;
import java.time.Duration;
import java.util.List;

/** Takes counts from the shards' owners, recent activity from history, and workers from Kafka. */
public final class OverviewApi extends OverviewServiceGrpc.OverviewServiceImplBase {
  private static final Duration DEFAULT_WINDOW = Duration.ofHours(1);
  private static final Duration MIN_WINDOW = Duration.ofMinutes(1);
  private static final Duration MAX_WINDOW = Duration.ofDays(1);

  private final Owners owners;
  private final History history;
  private final WorkerGroups workers;

  public OverviewApi(Owners owners, History history, WorkerGroups workers) {
    this.owners = owners;
    this.history = history;
    this.workers = workers;
  }

  @Override
  public void getOverview(GetOverviewRequest request, StreamObserver<Overview> reply) {
    Replies.now(reply, () -> overview(ownFilters(request.getNamespace()), window(request)));
  }

  @Override
  public void listWorkers(ListWorkersRequest request, StreamObserver<ListWorkersResponse> reply) {
    Replies.now(
        reply,
        () -> {
          List<String> filters = ownFilters(request.getNamespace());
          String name =
              request.getQueue().isEmpty() ? "" : Names.queue("queue", request.getQueue());
          var found =
              workers.of(
                  queue ->
                      (name.isEmpty() || queue.endsWith("/" + name))
                          && filters.stream().anyMatch(filter -> Names.matches(queue, filter, "")));
          return ListWorkersResponse.newBuilder().addAllWorkers(found).build();
        });
  }

  private Overview overview(List<String> filters, Duration window) {
    var overview = new Surveyor(owners).survey(filters);
    long now = owners.now();
    try {
      overview.mergeFrom(history.activity(filters, window, now));
    } catch (StatusRuntimeException e) {
      overview.setActivityUnavailable(String.valueOf(e.getStatus().getDescription()));
    }
    return overview.setTime(Millis.toTimestamp(now)).build();
  }

  private static List<String> ownFilters(String namespace) {
    return Caller.current().scope().narrow(Names.namespaceFilter("namespace", namespace));
  }

  private static Duration window(GetOverviewRequest request) {
    if (!request.hasWindow()) {
      return DEFAULT_WINDOW;
    }
    var window = Duration.ofSeconds(request.getWindow().getSeconds());
    if (!Durations.isValid(request.getWindow())
        || window.compareTo(MIN_WINDOW) < 0
        || window.compareTo(MAX_WINDOW) > 0) {
      throw new InvalidFieldException("window", "must be from a minute to 24 hours");
    }
    return window;
  }
}
