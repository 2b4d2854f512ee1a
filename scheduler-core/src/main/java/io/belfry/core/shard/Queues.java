package io.belfry.core.shard;

import static io.belfry.wire.InvalidFieldException.quote;

import com.google.rpc.Code;
import io.belfry.core.fair.Share;
import io.belfry.internal.v1.Letter;
import io.belfry.internal.v1.QueueState;
import io.belfry.v1.Queue;
import io.belfry.v1.UpdateQueueRequest;
import io.belfry.wire.InvalidFieldException;
import io.belfry.wire.Names;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Queues' settings. Shard 0 decides a change, and writes to every shard in the same commit. */
record Queues(Context context) {
  private static final int MAX_QUEUES = 10_000;
  private static final double MIN_RATE = 0.00001;
  private static final double MAX_RATE = 1_000_000;
  private static final String SET = "applied_set";
  private static final List<String> FIELDS = List.of("rate", "concurrency", "paused", SET);

  /** What a run on this queue waits for, in words; null if it has no limits. */
  static @Nullable String limitOf(Queue queue) {
    if (queue.getPaused()) {
      return "waits because the queue " + queue.getName() + " is paused";
    }
    if (queue.getRate() == 0 && queue.getConcurrency() == 0) {
      return null;
    }
    String rate =
        "rate limit of "
            + BigDecimal.valueOf(queue.getRate())
                .round(new MathContext(4))
                .stripTrailingZeros()
                .toPlainString()
            + " a second";
    String concurrency = "concurrency limit of " + queue.getConcurrency();
    String limits =
        queue.getRate() == 0
            ? concurrency
            : queue.getConcurrency() == 0 ? rate : rate + " and " + concurrency;
    return "waits for the " + limits + " on the queue " + queue.getName();
  }

  void update(String name, UpdateQueueRequest request) {
    Queue old = settings(name);
    Queue changed = merge(old, request);
    double rate = changed.getRate();
    if (rate != 0 && !(rate >= MIN_RATE && rate <= MAX_RATE)) {
      throw new InvalidFieldException("rate", "must be 0, or from 0.00001 to 1,000,000 a second");
    }
    if (changed.getConcurrency() < 0) {
      throw new InvalidFieldException("concurrency", "cannot be negative");
    }
    if (!changed.getAppliedSet().isEmpty()) {
      Names.simple(SET, changed.getAppliedSet());
    }
    if (changed.equals(old) || request.getValidateOnly()) {
      return;
    }
    if (old.getRevision() == 0 && !hasRoomFor(Names.namespaceOf(name))) {
      throw new Refusal(
          Code.RESOURCE_EXHAUSTED,
          "its namespace has its share of the 10,000 queues that can have settings");
    }
    Queue next = changed.toBuilder().setRevision(old.getRevision() + 1).build();
    copy(next);
    for (int shard = 1; shard < context.settings().shards(); shard++) {
      context.send(shard, Letter.newBuilder().setQueue(next));
    }
  }

  void copy(Queue queue) {
    String name = queue.getName();
    QueueState old = context.state().queues.getOrDefault(name, QueueState.getDefaultInstance());
    if (queue.getRevision() > old.getQueue().getRevision()) {
      context.transaction().putQueue(name, old.toBuilder().setQueue(queue).build());
      context.queueAgenda().touch(name);
    }
  }

  Queue settings(String name) {
    return context.state().queueSettings(name).toBuilder().setName(name).build();
  }

  /** With this shard's counts. */
  Queue view(String name) {
    var runs = context.state().runs.ofQueue(name);
    return settings(name).toBuilder()
        .setWaiting(runs.line.size())
        .setQueued(runs.queued)
        .setRunning(runs.running)
        .build();
  }

  List<Queue> list(String namespace) {
    var names = new TreeSet<>(context.state().queues.keySet());
    names.addAll(context.state().runs.queues());
    return names.stream()
        .filter(name -> Names.matches(name, namespace, ""))
        .map(this::view)
        .toList();
  }

  private boolean hasRoomFor(String namespace) {
    var all = context.state().queues.keySet();
    long own = all.stream().filter(name -> Names.matches(name, namespace, "")).count();
    return Share.allows(own + 1, all.size() + 1L, MAX_QUEUES);
  }

  private static Queue merge(Queue old, UpdateQueueRequest request) {
    Queue change = request.getQueue();
    List<String> paths = request.getUpdateMask().getPathsList();
    for (String path : paths) {
      if (!path.equals("*") && !FIELDS.contains(path)) {
        throw new InvalidFieldException("update_mask", "a queue has no setting " + quote(path));
      }
    }
    var merged = old.toBuilder();
    for (String name : FIELDS) {
      var field = Queue.getDescriptor().findFieldByName(name);
      boolean named = paths.contains(name) || (paths.contains("*") && !name.equals(SET));
      if (paths.isEmpty() ? change.hasField(field) : named) {
        merged.setField(field, change.getField(field));
      }
    }
    return merged.build();
  }
}
