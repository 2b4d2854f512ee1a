package io.belfry.client;

import static io.belfry.client.Calls.newRequestId;
import static io.belfry.v1.ClusterServiceGrpc.getGetClusterMethod;
import static io.belfry.v1.HistoryServiceGrpc.getExplainMethod;
import static io.belfry.v1.HistoryServiceGrpc.getListEventsMethod;
import static io.belfry.v1.HistoryServiceGrpc.getListRunsMethod;
import static io.belfry.v1.ScheduleServiceGrpc.getBatchCreateSchedulesMethod;
import static io.belfry.v1.ScheduleServiceGrpc.getBatchPauseSchedulesMethod;
import static io.belfry.v1.ScheduleServiceGrpc.getBatchResumeSchedulesMethod;
import static io.belfry.v1.ScheduleServiceGrpc.getBatchUpdateSchedulesMethod;
import static io.belfry.v1.ScheduleServiceGrpc.getCreateScheduleMethod;
import static io.belfry.v1.ScheduleServiceGrpc.getDeleteScheduleMethod;
import static io.belfry.v1.ScheduleServiceGrpc.getGetScheduleMethod;
import static io.belfry.v1.ScheduleServiceGrpc.getListSchedulesMethod;
import static io.belfry.v1.ScheduleServiceGrpc.getPauseScheduleMethod;
import static io.belfry.v1.ScheduleServiceGrpc.getPreviewScheduleMethod;
import static io.belfry.v1.ScheduleServiceGrpc.getResumeScheduleMethod;
import static io.belfry.v1.ScheduleServiceGrpc.getSkipNextFiringMethod;
import static io.belfry.v1.ScheduleServiceGrpc.getTriggerScheduleMethod;
import static io.belfry.v1.ScheduleServiceGrpc.getUpdateScheduleMethod;

import com.google.protobuf.FieldMask;
import io.belfry.v1.BatchChangeResponse;
import io.belfry.v1.BatchCreateSchedulesRequest;
import io.belfry.v1.BatchPauseSchedulesRequest;
import io.belfry.v1.BatchResumeSchedulesRequest;
import io.belfry.v1.BatchUpdateSchedulesRequest;
import io.belfry.v1.Cluster;
import io.belfry.v1.CreateScheduleRequest;
import io.belfry.v1.DeleteScheduleRequest;
import io.belfry.v1.Event;
import io.belfry.v1.ExplainRequest;
import io.belfry.v1.Explanation;
import io.belfry.v1.GetClusterRequest;
import io.belfry.v1.GetScheduleRequest;
import io.belfry.v1.ListEventsRequest;
import io.belfry.v1.ListEventsResponse;
import io.belfry.v1.ListRunsRequest;
import io.belfry.v1.ListRunsResponse;
import io.belfry.v1.ListSchedulesRequest;
import io.belfry.v1.ListSchedulesResponse;
import io.belfry.v1.PauseScheduleRequest;
import io.belfry.v1.Preview;
import io.belfry.v1.PreviewScheduleRequest;
import io.belfry.v1.ResumeScheduleRequest;
import io.belfry.v1.Run;
import io.belfry.v1.Schedule;
import io.belfry.v1.ScheduleResult;
import io.belfry.v1.SkipNextFiringRequest;
import io.belfry.v1.Timing;
import io.belfry.v1.TriggerScheduleRequest;
import io.belfry.v1.TriggerScheduleResponse;
import io.belfry.v1.UpdateScheduleRequest;
import io.belfry.v1.WatchRequest;
import io.belfry.wire.InvalidFieldException;
import io.belfry.wire.Names;
import io.grpc.ManagedChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * A client of a Belfry cluster. Share one among threads, and close it at the end.
 *
 * <pre>{@code
 * try (var belfry = Belfry.connect("localhost:7420")) {
 *   belfry.create(Belfry.schedule("hello").when("every 1s").handler("echo").build());
 * }
 * }</pre>
 *
 * <p>A request is retried, on the next address if there is one, until it is answered or its timeout
 * has passed. Each change carries a request id, so it is made once however often it is sent. Every
 * failure is a {@link BelfryException}.
 */
public final class Belfry implements AutoCloseable {
  private final Calls calls;
  private final Batches batches;

  Belfry(Calls calls) {
    this.calls = calls;
    this.batches = new Batches(calls);
  }

  /**
   * A client of {@code host:port[,host:port...]} with a timeout of 30 s. It connects on first use.
   */
  public static Belfry connect(String servers) {
    return connect(servers, Credentials.none());
  }

  /** As {@link #connect(String)}, with TLS or a token. */
  public static Belfry connect(String servers, Credentials credentials) {
    return connect(servers, Duration.ofSeconds(30), credentials);
  }

  /** The timeout covers one request with all its retries. */
  public static Belfry connect(String servers, Duration timeout) {
    return connect(servers, timeout, Credentials.none());
  }

  /** As {@link #connect(String, Duration)}, with TLS or a token. */
  public static Belfry connect(String servers, Duration timeout, Credentials credentials) {
    if (timeout.isNegative() || timeout.isZero()) {
      throw new InvalidFieldException("timeout", "must be more than zero");
    }
    long patience = Math.min(timeout.toMillis() / 3 + 1, 4000);
    var actor = Actors.local();
    var nodes = new Nodes(servers, credentials);
    return new Belfry(new Calls(nodes, timeout, Duration.ofMillis(patience), actor));
  }

  /** For the test kit: a client on a channel, with all the time that a debugger may need. */
  public static Belfry over(ManagedChannel channel, String actor) {
    var nodes = new Nodes("in-process", address -> channel);
    return new Belfry(
        new Calls(nodes, Duration.ofDays(1), Duration.ofDays(1), Actors.named(actor)));
  }

  /**
   * A client whose changes the history puts down to this actor, not to {@code user@host}. It shares
   * this one's connections, so closing either closes both. A node with an access file records the
   * proven identity instead.
   */
  public Belfry as(String actor) {
    return new Belfry(calls.as(actor));
  }

  /** Starts a schedule called {@code name} or {@code namespace/name}. */
  public static ScheduleBuilder schedule(String name) {
    return new ScheduleBuilder(name);
  }

  /** Connects now, for callers that would rather fail at once than wait for a node to come up. */
  public void checkReachable(Duration limit) {
    calls.nodes().checkReachable(limit);
  }

  /** Creates a schedule, or fails with ALREADY_EXISTS. */
  public Schedule create(Schedule schedule) {
    return Calls.await(createAsync(schedule));
  }

  /** As {@link #create}, without waiting. Do not block in the future's callbacks. */
  public CompletableFuture<Schedule> createAsync(Schedule schedule) {
    var request =
        CreateScheduleRequest.newBuilder().setSchedule(schedule).setRequestId(newRequestId());
    return calls.send(getCreateScheduleMethod(), request.build(), calls.newAttempts());
  }

  /** Creates any number of schedules. Not atomic: each has its own result, in the same order. */
  public List<ScheduleResult> createAll(Iterable<Schedule> schedules) {
    var results = new ArrayList<ScheduleResult>();
    createAll(schedules, results::add);
    return results;
  }

  /** As {@link #createAll(Iterable)}, holding only a few batches in memory. */
  public void createAll(Iterable<Schedule> schedules, Consumer<ScheduleResult> results) {
    batches.write(
        getBatchCreateSchedulesMethod(),
        schedules,
        (chunk, id) ->
            BatchCreateSchedulesRequest.newBuilder()
                .addAllSchedules(chunk)
                .setRequestId(id)
                .build(),
        results);
  }

  /** Reads a schedule, or fails with NOT_FOUND. */
  public Schedule get(String name) {
    return calls.call(
        getGetScheduleMethod(), GetScheduleRequest.newBuilder().setName(name).build());
  }

  /** The schedules of a namespace, or of all ({@code "-"}), by name. */
  public Iterable<Schedule> list(String namespace) {
    return list(
        ListSchedulesRequest.newBuilder().setNamespace(namespace).setPageSize(1000).build());
  }

  /** The schedules that match, by name. Pages are fetched as the iteration needs them. */
  public Iterable<Schedule> list(ListSchedulesRequest filter) {
    return new Pages<>(
        filter.getPageToken(),
        token ->
            calls.call(getListSchedulesMethod(), filter.toBuilder().setPageToken(token).build()),
        ListSchedulesResponse::getSchedulesList,
        ListSchedulesResponse::getNextPageToken);
  }

  /**
   * Sets the named fields, such as {@code timing.expression}, or else those that the schedule
   * populates. If it has an etag, fails with ABORTED unless that is current.
   */
  public Schedule update(Schedule schedule, String... fields) {
    return update(schedule, List.of(fields), false);
  }

  /** Creates the schedule, or replaces its whole definition. */
  public Schedule apply(Schedule schedule) {
    return update(schedule, List.of("*"), true);
  }

  private Schedule update(Schedule schedule, List<String> fields, boolean allowMissing) {
    var request =
        UpdateScheduleRequest.newBuilder()
            .setSchedule(schedule)
            .setUpdateMask(mask(fields))
            .setAllowMissing(allowMissing);
    return calls.call(getUpdateScheduleMethod(), request.setRequestId(newRequestId()).build());
  }

  /** As {@link #update} for any number of schedules. Not atomic: each has its own result. */
  public List<ScheduleResult> updateAll(Iterable<Schedule> schedules, String... fields) {
    var results = new ArrayList<ScheduleResult>();
    updateAll(schedules, List.of(fields), false, results::add);
    return results;
  }

  /** As {@link #apply} for any number of schedules. Not atomic: each has its own result. */
  public List<ScheduleResult> applyAll(Iterable<Schedule> schedules) {
    var results = new ArrayList<ScheduleResult>();
    applyAll(schedules, results::add);
    return results;
  }

  /** As {@link #applyAll(Iterable)}, holding only a few batches in memory. */
  public void applyAll(Iterable<Schedule> schedules, Consumer<ScheduleResult> results) {
    updateAll(schedules, List.of("*"), true, results);
  }

  private void updateAll(
      Iterable<Schedule> schedules,
      List<String> fields,
      boolean allowMissing,
      Consumer<ScheduleResult> results) {
    var common =
        BatchUpdateSchedulesRequest.newBuilder()
            .setUpdateMask(mask(fields))
            .setAllowMissing(allowMissing)
            .build();
    batches.write(
        getBatchUpdateSchedulesMethod(),
        schedules,
        (chunk, id) -> common.toBuilder().addAllSchedules(chunk).setRequestId(id).build(),
        results);
  }

  private static FieldMask mask(List<String> fields) {
    return FieldMask.newBuilder().addAllPaths(fields).build();
  }

  /** Deletes a schedule and cancels its open runs. Its history stays. */
  public Schedule delete(String name) {
    return delete(name, "");
  }

  /** As {@link #delete(String)}, but fails with ABORTED unless the etag is current. */
  public Schedule delete(String name, String etag) {
    var request = DeleteScheduleRequest.newBuilder().setName(name).setEtag(etag);
    return calls.call(getDeleteScheduleMethod(), request.setRequestId(newRequestId()).build());
  }

  /** Stops a schedule from firing. Its open runs go on. */
  public Schedule pause(String name) {
    return pause(name, "");
  }

  /** As {@link #pause(String)}, but fails with ABORTED unless the etag is current. */
  public Schedule pause(String name, String etag) {
    var request = PauseScheduleRequest.newBuilder().setName(name).setEtag(etag);
    return calls.call(getPauseScheduleMethod(), request.setRequestId(newRequestId()).build());
  }

  /** Lets a schedule fire again. Recurring times that fell in the pause are not made up. */
  public Schedule resume(String name) {
    return resume(name, "");
  }

  /** As {@link #resume(String)}, but fails with ABORTED unless the etag is current. */
  public Schedule resume(String name, String etag) {
    var request = ResumeScheduleRequest.newBuilder().setName(name).setEtag(etag);
    return calls.call(getResumeScheduleMethod(), request.setRequestId(newRequestId()).build());
  }

  /** Pauses any number of schedules. Not atomic: see the answer's failures. */
  public BatchChangeResponse pauseAll(List<String> names) {
    return batches.change(
        getBatchPauseSchedulesMethod(),
        names,
        (chunk, id) ->
            BatchPauseSchedulesRequest.newBuilder().addAllNames(chunk).setRequestId(id).build());
  }

  /** Pauses the schedules that have all these labels, in a namespace or in all ({@code "-"}). */
  public BatchChangeResponse pauseAll(String namespace, Map<String, String> labels) {
    var request =
        BatchPauseSchedulesRequest.newBuilder().setNamespace(namespace).putAllLabels(labels);
    return calls.call(getBatchPauseSchedulesMethod(), request.setRequestId(newRequestId()).build());
  }

  /** Resumes any number of schedules. Not atomic: see the answer's failures. */
  public BatchChangeResponse resumeAll(List<String> names) {
    return batches.change(
        getBatchResumeSchedulesMethod(),
        names,
        (chunk, id) ->
            BatchResumeSchedulesRequest.newBuilder().addAllNames(chunk).setRequestId(id).build());
  }

  /** Resumes the schedules that have all these labels, in a namespace or in all ({@code "-"}). */
  public BatchChangeResponse resumeAll(String namespace, Map<String, String> labels) {
    var request =
        BatchResumeSchedulesRequest.newBuilder().setNamespace(namespace).putAllLabels(labels);
    return calls.call(
        getBatchResumeSchedulesMethod(), request.setRequestId(newRequestId()).build());
  }

  /** Records the next firing as a skip. */
  public Schedule skipNext(String name) {
    return skipNext(name, "");
  }

  /** As {@link #skipNext(String)}, but fails with ABORTED unless the etag is current. */
  public Schedule skipNext(String name, String etag) {
    var request = SkipNextFiringRequest.newBuilder().setName(name).setEtag(etag);
    return calls.call(getSkipNextFiringMethod(), request.setRequestId(newRequestId()).build());
  }

  /** Fires a schedule once, now, even if it is paused. */
  public TriggerScheduleResponse trigger(String name) {
    return trigger(name, "");
  }

  /** As {@link #trigger(String)}, but fails with ABORTED unless the etag is current. */
  public TriggerScheduleResponse trigger(String name, String etag) {
    var request = TriggerScheduleRequest.newBuilder().setName(name).setEtag(etag);
    return calls.call(getTriggerScheduleMethod(), request.setRequestId(newRequestId()).build());
  }

  /** Triggers a schedule and waits, however long it takes, for the run's end, good or bad. */
  public Run triggerAndWait(String name) {
    return triggerAndWait(name, "", step -> {});
  }

  /**
   * As {@link #triggerAndWait(String)}, with an etag or "", and shows each step of the run. An
   * interrupt ends the wait but not the run.
   */
  public Run triggerAndWait(String name, String etag, Consumer<Run> steps) {
    // The watch begins first, so that not even the shortest run can end unseen.
    try (var watch = watch(Names.full("name", name))) {
      return watch.follow(trigger(name, etag).getFiringId(), steps);
    }
  }

  /** The next six times of a timing. Changes nothing. */
  public Preview preview(Timing timing) {
    return preview(PreviewScheduleRequest.newBuilder().setTiming(timing).build());
  }

  /** As {@link #preview(Timing)}. */
  public Preview preview(When when) {
    return preview(when.toTiming());
  }

  /** The coming times of a timing or of a stored schedule. Changes nothing. */
  public Preview preview(PreviewScheduleRequest request) {
    return calls.call(getPreviewScheduleMethod(), request);
  }

  /** A schedule's firings and skips, latest first. History may lag a little behind firing. */
  public Iterable<Event> history(String name) {
    return history(ListRunsRequest.newBuilder().setName(name).setPageSize(500).build());
  }

  /** As {@link #history(String)}, with a choice of page size and first page. */
  public Iterable<Event> history(ListRunsRequest request) {
    return new Pages<>(
        request.getPageToken(),
        token -> calls.call(getListRunsMethod(), request.toBuilder().setPageToken(token).build()),
        ListRunsResponse::getEventsList,
        ListRunsResponse::getNextPageToken);
  }

  /** The firings, attempts, skips and changes that match, latest event first. */
  public Iterable<Event> history(ListEventsRequest filter) {
    return new Pages<>(
        filter.getPageToken(),
        token -> calls.call(getListEventsMethod(), filter.toBuilder().setPageToken(token).build()),
        ListEventsResponse::getEventsList,
        ListEventsResponse::getNextPageToken);
  }

  /** What holds a schedule up now, or else what happened last, in a sentence or two. */
  public Explanation why(String name) {
    return why(ExplainRequest.newBuilder().setName(name).build());
  }

  /** Why a schedule did or did not run at the request's time. */
  public Explanation why(ExplainRequest question) {
    return calls.call(getExplainMethod(), question);
  }

  /** Watches one schedule. Returns once the watch has begun. */
  public Watch watch(String name) {
    return watch(WatchRequest.newBuilder().setName(name).build());
  }

  /** Watches the schedules that match. Returns once the watch has begun. */
  public Watch watch(WatchRequest filter) {
    var watch = new Watch(calls, filter);
    watch.next();
    return watch;
  }

  /** Cancels, backfills and dead letters. */
  public Runs runs() {
    return new Runs(calls);
  }

  /** Declared schedules and their sets, as in {@code belfry apply}. */
  public Applies applies() {
    return new Applies(calls);
  }

  public Queues queues() {
    return new Queues(calls);
  }

  public Calendars calendars() {
    return new Calendars(calls);
  }

  /** The nodes and shards, as the answering node sees them. */
  public Cluster cluster() {
    return calls.call(getGetClusterMethod(), GetClusterRequest.getDefaultInstance());
  }

  /** Ends requests and watches that are still open, with CANCELLED. */
  @Override
  public void close() {
    calls.nodes().close();
  }
}
