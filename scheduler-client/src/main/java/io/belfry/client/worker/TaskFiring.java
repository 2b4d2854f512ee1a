package io.belfry.client.worker;

import com.google.protobuf.UnsafeByteOperations;
import io.belfry.v1.Task;
import io.belfry.wire.FiringHeaders;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A firing as a task of the worker service, and the way from the one to the other. */
final class TaskFiring extends Firing {
  private static final List<String> ATTRIBUTES =
      List.of(
          FiringHeaders.SPEC_VERSION,
          FiringHeaders.TYPE,
          FiringHeaders.SOURCE,
          FiringHeaders.ID,
          FiringHeaders.SUBJECT,
          FiringHeaders.TIME,
          FiringHeaders.NOMINAL_TIME,
          FiringHeaders.PREVIOUS_TIME,
          FiringHeaders.REVISION,
          FiringHeaders.ZONE,
          FiringHeaders.CAUSE,
          FiringHeaders.ORIGIN,
          FiringHeaders.CONFORMS,
          FiringHeaders.TRACE_PARENT,
          FiringHeaders.HANDLER,
          FiringHeaders.ATTEMPT);

  private final Task task;
  private final int shard;

  /** The shard means nothing to a worker of that service, whose node does the reporting. */
  TaskFiring(Task task, int shard) {
    this.task = task;
    this.shard = shard;
  }

  /** Throws {@link IllegalArgumentException} if a header that holds a number does not. */
  static Task toTask(String token, Firing firing) {
    var task =
        Task.newBuilder()
            .setToken(token)
            .setPayload(UnsafeByteOperations.unsafeWrap(firing.payload()));
    firing
        .allHeaders()
        .forEach(
            (name, value) -> {
              switch (name) {
                case FiringHeaders.SOURCE -> task.setSource(value);
                case FiringHeaders.ID -> task.setFiringId(value);
                case FiringHeaders.SUBJECT -> task.setSchedule(value);
                case FiringHeaders.TIME -> task.setDueTime(value);
                case FiringHeaders.NOMINAL_TIME -> task.setNominalTime(value);
                case FiringHeaders.PREVIOUS_TIME -> task.setPreviousTime(value);
                case FiringHeaders.REVISION -> task.setRevision(Long.parseLong(value));
                case FiringHeaders.ZONE -> task.setZone(value);
                case FiringHeaders.CAUSE -> task.setCause(value);
                case FiringHeaders.ORIGIN -> task.setOrigin(value);
                case FiringHeaders.CONFORMS -> task.setNonconforming(value.equals("false"));
                case FiringHeaders.TRACE_PARENT -> task.setTraceParent(value);
                case FiringHeaders.HANDLER -> task.setHandler(value);
                case FiringHeaders.ATTEMPT -> task.setAttempt(Integer.parseInt(value));
                default -> {
                  if (!name.startsWith(FiringHeaders.PREFIX)) {
                    task.putHeaders(name, value);
                  }
                }
              }
            });
    return task.build();
  }

  @Override
  @Nullable String attribute(String name) {
    String value =
        switch (name) {
          case FiringHeaders.SPEC_VERSION -> "1.0";
          case FiringHeaders.TYPE -> "io.belfry.firing";
          case FiringHeaders.SOURCE -> task.getSource();
          case FiringHeaders.ID -> task.getFiringId();
          case FiringHeaders.SUBJECT -> task.getSchedule();
          case FiringHeaders.TIME -> task.getDueTime();
          case FiringHeaders.NOMINAL_TIME -> task.getNominalTime();
          case FiringHeaders.PREVIOUS_TIME -> task.getPreviousTime();
          case FiringHeaders.REVISION -> Long.toString(task.getRevision());
          case FiringHeaders.ZONE -> task.getZone();
          case FiringHeaders.CAUSE -> task.getCause();
          case FiringHeaders.ORIGIN -> task.getOrigin();
          case FiringHeaders.CONFORMS -> task.getNonconforming() ? "false" : "";
          case FiringHeaders.TRACE_PARENT -> task.getTraceParent();
          case FiringHeaders.HANDLER -> task.getHandler();
          case FiringHeaders.ATTEMPT -> Integer.toString(task.getAttempt());
          case FiringHeaders.SHARD -> Integer.toString(shard);
          default -> "";
        };
    return value.isEmpty() ? null : value;
  }

  @Override
  Map<String, String> allHeaders() {
    var headers = new LinkedHashMap<String, String>();
    for (String name : ATTRIBUTES) {
      headers.computeIfAbsent(name, this::attribute);
    }
    headers.putAll(task.getHeadersMap());
    return headers;
  }

  @Override
  int size() {
    return task.getPayload().size();
  }

  @Override
  public byte[] payload() {
    return task.getPayload().toByteArray();
  }
}
