package io.belfry.benchmarks.workload;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.protobuf.FieldMask;
import io.belfry.benchmarks.evidence.Notebook;
import io.belfry.benchmarks.evidence.Plan;
import io.belfry.benchmarks.evidence.Reading;
import io.belfry.benchmarks.evidence.Request;
import io.belfry.benchmarks.evidence.Request.Action;
import io.belfry.benchmarks.evidence.Request.Outcome;
import io.belfry.benchmarks.rig.BenchmarkFailure;
import io.belfry.benchmarks.rig.Rig;
import io.belfry.benchmarks.testbed.Member;
import io.belfry.benchmarks.testbed.Role;
import io.belfry.benchmarks.testbed.Testbed;
import io.belfry.v1.CreateScheduleRequest;
import io.belfry.v1.DeleteScheduleRequest;
import io.belfry.v1.GetScheduleRequest;
import io.belfry.v1.PauseScheduleRequest;
import io.belfry.v1.ResumeScheduleRequest;
import io.belfry.v1.Schedule;
import io.belfry.v1.ScheduleServiceGrpc;
import io.belfry.v1.ScheduleServiceGrpc.ScheduleServiceBlockingStub;
import io.belfry.v1.UpdateScheduleRequest;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.MetadataUtils;
import java.io.IOException;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;

/** Calls any node through the generated stubs, and keeps the clients' journal. */
final class Api {
  private static final int DEADLINE_SECONDS = 4;
  private static final long BACKOFF_MILLIS = 200;
  private static final Metadata.Key<String> ACTOR =
      Metadata.Key.of("belfry-actor", Metadata.ASCII_STRING_MARSHALLER);
  private static final Set<Status.Code> WORTH_RETRYING =
      EnumSet.of(
          Status.Code.UNAVAILABLE,
          Status.Code.DEADLINE_EXCEEDED,
          Status.Code.CANCELLED,
          Status.Code.RESOURCE_EXHAUSTED);

  private final Testbed testbed;
  private final List<Member> nodes;
  private final Notebook<Request> requests;
  private final Notebook<Reading> readings;
  private final AtomicLong ids = new AtomicLong();
  private final AtomicLong changes = new AtomicLong();
  private final Map<String, Plan> plans = new ConcurrentHashMap<>();

  Api(Rig rig, Testbed testbed) throws IOException {
    this.testbed = testbed;
    nodes = testbed.all(Role.NODE);
    requests = rig.own(new Notebook<>(rig.folder(), Request.class));
    readings = rig.own(new Notebook<>(rig.folder(), Reading.class));
  }

  /** Every name that a request has named, with its latest plan. */
  Map<String, Plan> plans() {
    return plans;
  }

  long changes() {
    return changes.get();
  }

  /** If patient, sends it again under the same request id until some node answers. */
  Outcome change(String name, Action action, Plan plan, boolean patient)
      throws InterruptedException {
    long now = System.currentTimeMillis();
    var request = new Request(ids.incrementAndGet(), name, action, plan, Outcome.SENT, now, 0, "");
    plans.put(name, plan);
    changes.incrementAndGet();
    requests.add(request);
    while (true) {
      try {
        send(request);
        return end(request, Outcome.ACKNOWLEDGED, "");
      } catch (StatusRuntimeException e) {
        if (!WORTH_RETRYING.contains(e.getStatus().getCode())) {
          return end(request, Outcome.REFUSED, e.getStatus().toString());
        }
        Thread.sleep(BACKOFF_MILLIS);
        if (!patient) {
          return end(request, Outcome.UNKNOWN, e.getStatus().getCode().name());
        }
      }
    }
  }

  /** Asks until some node answers. */
  Reading.State read(String name) throws InterruptedException {
    while (true) {
      Member node = anyNode();
      try {
        var reading = new Reading(ids.incrementAndGet(), name, node.name(), get(node, name));
        readings.add(reading);
        return reading.state();
      } catch (StatusRuntimeException e) {
        if (!WORTH_RETRYING.contains(e.getStatus().getCode())) {
          throw new BenchmarkFailure(node.name() + " refused to read " + name + ": " + e);
        }
        Thread.sleep(BACKOFF_MILLIS);
      }
    }
  }

  private Reading.State get(Member node, String name) {
    try {
      Schedule found =
          stub(node).getSchedule(GetScheduleRequest.newBuilder().setName(name).build());
      return new Reading.State(
          found.getRevision(), found.getPaused(), found.getPayload().toStringUtf8());
    } catch (StatusRuntimeException e) {
      if (e.getStatus().getCode() == Status.Code.NOT_FOUND) {
        return Reading.State.ABSENT;
      }
      throw e;
    }
  }

  private Schedule send(Request request) {
    String name = request.schedule();
    String id = request.tag();
    var actor = new Metadata();
    actor.put(ACTOR, id);
    var stub = stub(anyNode()).withInterceptors(MetadataUtils.newAttachHeadersInterceptor(actor));
    return switch (request.action()) {
      case CREATE ->
          stub.createSchedule(
              CreateScheduleRequest.newBuilder()
                  .setSchedule(Plans.schedule(request))
                  .setRequestId(id)
                  .build());
      case EDIT -> stub.updateSchedule(update(request, List.of("payload")));
      case RETIME -> stub.updateSchedule(update(request, List.of("payload", "timing")));
      case PAUSE ->
          stub.pauseSchedule(
              PauseScheduleRequest.newBuilder().setName(name).setRequestId(id).build());
      case RESUME ->
          stub.resumeSchedule(
              ResumeScheduleRequest.newBuilder().setName(name).setRequestId(id).build());
      case DELETE ->
          stub.deleteSchedule(
              DeleteScheduleRequest.newBuilder().setName(name).setRequestId(id).build());
    };
  }

  private static UpdateScheduleRequest update(Request request, List<String> fields) {
    return UpdateScheduleRequest.newBuilder()
        .setSchedule(Plans.schedule(request))
        .setUpdateMask(FieldMask.newBuilder().addAllPaths(fields))
        .setRequestId(request.tag())
        .build();
  }

  private Outcome end(Request request, Outcome outcome, String detail) {
    requests.add(request.end(outcome, System.currentTimeMillis(), detail));
    return outcome;
  }

  private Member anyNode() {
    return nodes.get(ThreadLocalRandom.current().nextInt(nodes.size()));
  }

  private ScheduleServiceBlockingStub stub(Member node) {
    return ScheduleServiceGrpc.newBlockingStub(testbed.channel(node))
        .withDeadlineAfter(DEADLINE_SECONDS, SECONDS);
  }
}
