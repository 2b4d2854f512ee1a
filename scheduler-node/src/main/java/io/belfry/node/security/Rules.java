package io.belfry.node.security;

import com.google.common.collect.ImmutableMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What each gRPC method asks of its caller. One that is not here is refused. A role is asked for in
 * some namespace; the service then holds the request to the caller's {@link io.belfry.api.Scope}.
 */
final class Rules {
  /** Who may call a method, and the role whose namespaces are then its scope. */
  enum Need {
    NOTHING(Role.VIEWER),
    NODE(Role.ADMIN),
    ANY_ROLE(Role.VIEWER),
    ANY_ROLE_OR_NO_PROOF(Role.VIEWER),
    VIEWER(Role.VIEWER),
    EDITOR(Role.EDITOR),
    WORKER(Role.WORKER),
    ADMIN(Role.ADMIN);

    final Role role;

    Need(Role role) {
      this.role = role;
    }
  }

  static final Map<String, Need> BY_METHOD =
      new Rules()
          .service("grpc.health.v1.Health")
          .need(Need.NOTHING, "Check", "Watch")
          .service("grpc.reflection.v1.ServerReflection")
          .need(Need.ANY_ROLE, "ServerReflectionInfo")
          .service("grpc.reflection.v1alpha.ServerReflection")
          .need(Need.ANY_ROLE, "ServerReflectionInfo")
          .service("belfry.internal.v1.ShardService")
          .need(Need.NODE, "Execute")
          .service("belfry.v1.ClusterService")
          .need(Need.ANY_ROLE, "GetCluster")
          .need(Need.ANY_ROLE_OR_NO_PROOF, "GetSession")
          .service("belfry.v1.OverviewService")
          .need(Need.VIEWER, "GetOverview", "ListWorkers")
          .service("belfry.v1.ScheduleService")
          .need(Need.VIEWER, "GetSchedule", "ListSchedules", "PreviewSchedule")
          .need(Need.EDITOR, "CreateSchedule", "UpdateSchedule", "DeleteSchedule")
          .need(Need.EDITOR, "PauseSchedule", "ResumeSchedule", "SkipNextFiring", "TriggerSchedule")
          .need(Need.EDITOR, "BatchCreateSchedules", "BatchUpdateSchedules", "ApplySchedules")
          .need(Need.VIEWER, "PreviewApply", "ListAppliedSchedules")
          .need(Need.EDITOR, "BatchPauseSchedules", "BatchResumeSchedules")
          .service("belfry.v1.CalendarService")
          .need(Need.VIEWER, "GetCalendar", "ListCalendars", "CheckCalendar")
          .need(Need.EDITOR, "CreateCalendar", "UpdateCalendar", "DeleteCalendar")
          .service("belfry.v1.RunService")
          .need(Need.VIEWER, "ListDeadLetters")
          .need(Need.EDITOR, "CancelRun", "BackfillSchedule", "RedriveDeadLetters")
          .service("belfry.v1.QueueService")
          .need(Need.VIEWER, "GetQueue", "ListQueues")
          .need(Need.ADMIN, "UpdateQueue")
          .service("belfry.v1.HistoryService")
          .need(Need.VIEWER, "ListRuns", "ListEvents", "Explain", "Watch")
          .service("belfry.v1.WorkerService")
          .need(Need.WORKER, "Work")
          .rules
          .buildOrThrow();

  private final ImmutableMap.Builder<String, Need> rules = ImmutableMap.builder();
  private String service = "";

  private Rules() {}

  static @Nullable Need of(String fullMethodName) {
    return BY_METHOD.get(fullMethodName);
  }

  private Rules service(String name) {
    service = name;
    return this;
  }

  private Rules need(Need need, String... methods) {
    for (String method : methods) {
      rules.put(service + "/" + method, need);
    }
    return this;
  }
}
