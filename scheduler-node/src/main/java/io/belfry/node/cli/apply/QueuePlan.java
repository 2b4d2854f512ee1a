package io.belfry.node.cli.apply;

import static io.belfry.v1.ApplyOutcome.APPLY_OUTCOME_PRUNED;
import static io.belfry.v1.ApplyOutcome.APPLY_OUTCOME_UNCHANGED;

import com.google.protobuf.FieldMask;
import io.belfry.client.Belfry;
import io.belfry.node.cli.input.ApplyFile;
import io.belfry.node.cli.input.QueueKeys;
import io.belfry.v1.ApplyOutcome;
import io.belfry.v1.Queue;
import io.belfry.v1.UpdateQueueRequest;
import io.belfry.wire.Names;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** What an apply does to queues. Pruning one lifts its limits, and leaves any pause. */
final class QueuePlan {
  private static final String SET = "applied_set";
  private static final List<String> LIMITS = List.of("rate", "concurrency");

  private final Belfry client;
  private final ApplyFile file;
  private final Apply.Options options;
  private final Report report;
  private final Map<UpdateQueueRequest, ApplyOutcome> writes = new LinkedHashMap<>();
  private final List<UpdateQueueRequest> pruned = new ArrayList<>();
  private final Set<String> checkedNamespaces = new HashSet<>();

  QueuePlan(Belfry client, ApplyFile file, Apply.Options options, Report report) {
    this.client = client;
    this.file = file;
    this.options = options;
    this.report = report;
  }

  void plan() {
    var stored = new TreeMap<String, Queue>();
    if (options.prune() || !file.queues().isEmpty()) {
      client.queues().list(Names.ALL_NAMESPACES).forEach(one -> stored.put(one.getName(), one));
    }
    for (QueueKeys.Change declared : file.queues()) {
      String name = declared.queue().getName();
      plan(declared, stored.getOrDefault(name, named(name)));
      stored.remove(name);
    }
    for (Queue queue : stored.values()) {
      if (options.prunes(queue.getAppliedSet())) {
        pruned.add(checked(named(queue.getName()), LIMITS));
        report.planned(Change.of(queue, null));
      }
    }
  }

  private void plan(QueueKeys.Change declared, Queue before) {
    String set = options.setAfter(before.getAppliedSet());
    if (set == null) {
      String name = before.getName();
      report.inOtherSet(Kind.QUEUE, file.lineOfQueue(name) + ": " + name, before.getAppliedSet());
      return;
    }
    var after = declared.queue().toBuilder().setAppliedSet(set);
    if (!declared.fields().contains("paused")) {
      after.setPaused(before.getPaused());
    }
    Change change = Change.of(before, after.build());
    if (change.outcome() != APPLY_OUTCOME_UNCHANGED) {
      if (before.getRevision() == 0) {
        change = Change.of(null, after.build());
      }
      writes.put(checked(after.build(), declared.fields()), change.outcome());
    }
    report.planned(change);
  }

  /** Setting limits takes the role of an admin, which a file of unchanged queues does not need. */
  private UpdateQueueRequest checked(Queue queue, List<String> fields) {
    var request =
        UpdateQueueRequest.newBuilder()
            .setQueue(queue)
            .setUpdateMask(FieldMask.newBuilder().addAllPaths(fields).addPaths(SET))
            .build();
    if (options.mode() != Apply.Mode.DIFF
        && checkedNamespaces.add(Names.namespaceOf(queue.getName()))) {
      client.applies().queue(request.toBuilder().setValidateOnly(true).build());
    }
    return request;
  }

  void write() {
    writes.forEach(this::send);
  }

  void prune() {
    pruned.forEach(request -> send(request, APPLY_OUTCOME_PRUNED));
  }

  private void send(UpdateQueueRequest request, ApplyOutcome outcome) {
    report.done(Kind.QUEUE, client.applies().queue(request).getName(), outcome);
  }

  private static Queue named(String name) {
    return Queue.newBuilder().setName(name).build();
  }
}
