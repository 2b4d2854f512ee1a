package io.belfry.api;

import com.google.protobuf.FieldMask;
import io.belfry.core.shard.FieldPaths;
import io.belfry.core.shard.Targets;
import io.belfry.internal.v1.Action;
import io.belfry.internal.v1.Command;
import io.belfry.internal.v1.Result;
import io.belfry.v1.ApplySchedulesRequest;
import io.belfry.v1.BatchChangeResponse;
import io.belfry.v1.BatchCreateSchedulesRequest;
import io.belfry.v1.BatchPauseSchedulesRequest;
import io.belfry.v1.BatchResumeSchedulesRequest;
import io.belfry.v1.BatchSchedulesResponse;
import io.belfry.v1.BatchUpdateSchedulesRequest;
import io.belfry.v1.CreateScheduleRequest;
import io.belfry.v1.DeleteScheduleRequest;
import io.belfry.v1.GetScheduleRequest;
import io.belfry.v1.ListAppliedSchedulesRequest;
import io.belfry.v1.ListAppliedSchedulesResponse;
import io.belfry.v1.ListSchedulesRequest;
import io.belfry.v1.ListSchedulesResponse;
import io.belfry.v1.PauseScheduleRequest;
import io.belfry.v1.Preview;
import io.belfry.v1.PreviewApplyRequest;
import io.belfry.v1.PreviewScheduleRequest;
import io.belfry.v1.ResumeScheduleRequest;
import io.belfry.v1.Schedule;
import io.belfry.v1.ScheduleServiceGrpc;
import io.belfry.v1.ScheduleState;
import io.belfry.v1.SkipNextFiringRequest;
import io.belfry.v1.TriggerScheduleRequest;
import io.belfry.v1.TriggerScheduleResponse;
import io.belfry.v1.UpdateScheduleRequest;
import io.belfry.wire.Names;
import io.belfry.wire.Topics;
import io.grpc.Status;
import io.grpc.stub.StreamObserver;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** Turns each request about schedules into commands for their shards. */
public final class ScheduleApi extends ScheduleServiceGrpc.ScheduleServiceImplBase {
  private static final int TARGET_CHECK_SECONDS = 2;

  private final Owners owners;
  private final Targets targets;
  private final Function<String, CompletableFuture<Void>> firstLook;
  private final Topics topics;

  private final ScheduleBatches batches;
  private final Previewer previewer;

  /** {@code firstLook} completes once {@code targets} knows about that topic. */
  public ScheduleApi(
      Owners owners,
      Targets targets,
      Function<String, CompletableFuture<Void>> firstLook,
      Topics topics,
      String defaultZone) {
    this.owners = owners;
    this.targets = targets;
    this.firstLook = firstLook;
    this.topics = topics;

    batches = new ScheduleBatches(owners);
    previewer = new Previewer(owners, defaultZone);
  }

  @Override
  public void createSchedule(CreateScheduleRequest request, StreamObserver<Schedule> reply) {
    Replies.later(reply, () -> withTarget(create(request.getSchedule(), request.getRequestId())));
  }

  @Override
  public void batchCreateSchedules(
      BatchCreateSchedulesRequest request, StreamObserver<BatchSchedulesResponse> reply) {
    Replies.later(
        reply,
        () ->
            batches.write(request.getSchedulesList(), request.getRequestId(), ScheduleApi::create));
  }

  @Override
  public void getSchedule(GetScheduleRequest request, StreamObserver<Schedule> reply) {
    Replies.later(
        reply, () -> schedule(Requests.read(request.getName()).setAction(Action.ACTION_GET)));
  }

  @Override
  public void listSchedules(
      ListSchedulesRequest request, StreamObserver<ListSchedulesResponse> reply) {
    Replies.now(
        reply,
        () -> {
          var page =
              Lister.ofSchedules(owners, request.getBrief())
                  .page(
                      Lister.query(request),
                      Requests.keyBefore(request.getPageToken()),
                      Requests.pageSize(request.getPageSize()));
          return ListSchedulesResponse.newBuilder()
              .addAllSchedules(page.items())
              .setNextPageToken(Requests.tokenAfter(page.end()))
              .build();
        });
  }

  @Override
  public void updateSchedule(UpdateScheduleRequest request, StreamObserver<Schedule> reply) {
    Replies.later(
        reply,
        () ->
            withTarget(
                update(
                    request.getSchedule(),
                    request.getUpdateMask(),
                    request.getAllowMissing(),
                    request.getRequestId())));
  }

  @Override
  public void batchUpdateSchedules(
      BatchUpdateSchedulesRequest request, StreamObserver<BatchSchedulesResponse> reply) {
    Replies.later(
        reply,
        () ->
            batches.write(
                request.getSchedulesList(),
                request.getRequestId(),
                (schedule, id) ->
                    update(schedule, request.getUpdateMask(), request.getAllowMissing(), id)));
  }

  @Override
  public void applySchedules(
      ApplySchedulesRequest request, StreamObserver<BatchSchedulesResponse> reply) {
    Replies.later(reply, () -> new ScheduleApplies(owners).apply(request));
  }

  @Override
  public void previewApply(
      PreviewApplyRequest request, StreamObserver<BatchSchedulesResponse> reply) {
    applySchedules(request.getApply().toBuilder().setValidateOnly(true).build(), reply);
  }

  @Override
  public void listAppliedSchedules(
      ListAppliedSchedulesRequest request, StreamObserver<ListAppliedSchedulesResponse> reply) {
    Replies.now(reply, () -> new ScheduleApplies(owners).list(request));
  }

  @Override
  public void deleteSchedule(DeleteScheduleRequest request, StreamObserver<Schedule> reply) {
    act(Action.ACTION_DELETE, request.getName(), request.getEtag(), request.getRequestId(), reply);
  }

  @Override
  public void pauseSchedule(PauseScheduleRequest request, StreamObserver<Schedule> reply) {
    act(Action.ACTION_PAUSE, request.getName(), request.getEtag(), request.getRequestId(), reply);
  }

  @Override
  public void resumeSchedule(ResumeScheduleRequest request, StreamObserver<Schedule> reply) {
    act(Action.ACTION_RESUME, request.getName(), request.getEtag(), request.getRequestId(), reply);
  }

  @Override
  public void skipNextFiring(SkipNextFiringRequest request, StreamObserver<Schedule> reply) {
    act(
        Action.ACTION_SKIP_NEXT,
        request.getName(),
        request.getEtag(),
        request.getRequestId(),
        reply);
  }

  @Override
  public void batchPauseSchedules(
      BatchPauseSchedulesRequest request, StreamObserver<BatchChangeResponse> reply) {
    Replies.now(
        reply,
        () ->
            batches.act(
                Action.ACTION_PAUSE,
                request.getNamesList(),
                ScheduleBatches.search(
                    request.getNamespace(),
                    request.getLabelsMap(),
                    request.getPrefix(),
                    request.getQuery()),
                request.getRequestId()));
  }

  @Override
  public void batchResumeSchedules(
      BatchResumeSchedulesRequest request, StreamObserver<BatchChangeResponse> reply) {
    Replies.now(
        reply,
        () ->
            batches.act(
                Action.ACTION_RESUME,
                request.getNamesList(),
                ScheduleBatches.search(
                    request.getNamespace(),
                    request.getLabelsMap(),
                    request.getPrefix(),
                    request.getQuery()),
                request.getRequestId()));
  }

  @Override
  public void triggerSchedule(
      TriggerScheduleRequest request, StreamObserver<TriggerScheduleResponse> reply) {
    Replies.later(
        reply,
        () -> {
          var command =
              Requests.change(request.getName(), request.getEtag(), request.getRequestId());
          return owners
              .toOwner(command.setAction(Action.ACTION_TRIGGER).build())
              .thenApply(Result::getTrigger);
        });
  }

  @Override
  public void previewSchedule(PreviewScheduleRequest request, StreamObserver<Preview> reply) {
    Replies.now(reply, () -> previewer.preview(request));
  }

  private static Command.Builder create(Schedule schedule, String requestId) {
    var command = Requests.change(schedule.getName(), "", requestId);
    checkTopic(command.getName(), schedule);
    return command.setCreate(schedule);
  }

  private static Command.Builder update(
      Schedule schedule, FieldMask mask, boolean allowMissing, String requestId) {
    var update = UpdateScheduleRequest.newBuilder().setSchedule(schedule).setUpdateMask(mask);
    var command = Requests.change(schedule.getName(), schedule.getEtag(), requestId);
    // With allow_missing it may become a create, which takes every field whatever the mask says.
    checkTopic(
        command.getName(),
        allowMissing || !schedule.hasTopic()
            ? schedule
            : FieldPaths.merge(Schedule.getDefaultInstance(), schedule, mask));
    return command.setUpdate(update.setAllowMissing(allowMissing));
  }

  static void checkTopic(String name, Schedule schedule) {
    String refusal =
        schedule.getTopic().isEmpty()
            ? null
            : Caller.current().topics().refusal(Names.namespaceOf(name), schedule.getTopic());
    if (refusal != null) {
      throw Status.PERMISSION_DENIED.withDescription(refusal).asRuntimeException();
    }
  }

  private void act(
      Action action, String name, String etag, String requestId, StreamObserver<Schedule> reply) {
    Replies.later(reply, () -> schedule(Requests.change(name, etag, requestId).setAction(action)));
  }

  private CompletableFuture<Schedule> schedule(Command.Builder command) {
    return owners.toOwner(command.build()).thenApply(Result::getSchedule);
  }

  /** Waits for the first look at a new topic, so that the answer shows at once if it is missing. */
  private CompletableFuture<Schedule> withTarget(Command.Builder command) {
    new CycleCheck(owners).check(command.build());
    return schedule(command)
        .thenCompose(
            schedule -> {
              if (schedule.getStatus().getState() != ScheduleState.SCHEDULE_STATE_ACTIVE) {
                return CompletableFuture.completedFuture(schedule);
              }
              String topic = Targets.topicOf(schedule, topics);
              return firstLook
                  .apply(topic)
                  .completeOnTimeout(null, TARGET_CHECK_SECONDS, TimeUnit.SECONDS)
                  .thenApply(checked -> showProblem(schedule, topic));
            });
  }

  private Schedule showProblem(Schedule schedule, String topic) {
    String problem = targets.problem(topic);
    if (problem == null || problem.equals(Targets.UNCHECKED)) {
      return schedule;
    }
    var held = schedule.getStatus().toBuilder().setState(ScheduleState.SCHEDULE_STATE_HELD);
    return schedule.toBuilder().setStatus(held.setHoldReason(problem)).build();
  }
}
