package io.belfry.core.shard;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.belfry.internal.v1.OpenRun;
import io.belfry.internal.v1.RunPage;
import io.belfry.v1.RunState;
import io.belfry.wire.Names;
import io.belfry.wire.WorkerProtocol;
import it.unimi.dsi.fastutil.longs.Long2IntAVLTreeMap;
import it.unimi.dsi.fastutil.longs.Long2IntSortedMap;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * A shard's open runs. Each keeps one slot for life, and a page of slots is one record, so a burst
 * of runs costs few records and leaves no tombstones.
 */
final class RunTable {
  static final int PAGE_SLOTS = 32;

  private static final Comparator<OpenRun> OLDEST_FIRST =
      Comparator.comparingLong(OpenRun::getFireMillis)
          .thenComparingLong(OpenRun::getDueMillis)
          .thenComparingInt(OpenRun::getSlot);

  /** A place for one run at a time. */
  static final class Slot extends Timers.Timed {
    private @Nullable OpenRun run;

    OpenRun run() {
      return requireNonNull(run);
    }
  }

  /** The open runs of one schedule. */
  private static final class Family {
    final List<Slot> slots = new ArrayList<>(1);
    int unstarted;
  }

  /** The open runs of one queue. */
  static final class QueueRuns {
    /** Those that wait for a permit, oldest first. */
    final NavigableSet<Slot> line = new TreeSet<>(Comparator.comparing(Slot::run, OLDEST_FIRST));

    /** How many of the queued ones were published in each second. */
    private final Long2IntSortedMap queuedBySecond = new Long2IntAVLTreeMap();

    private final NamespaceRuns namespace;
    int queued;
    int running;
    private int open;

    private QueueRuns(NamespaceRuns namespace) {
      this.namespace = namespace;
    }

    int open() {
      return open;
    }

    int openInNamespace() {
      return namespace.open;
    }

    QueueLoad load(String name) {
      long oldest = queued == 0 ? Timers.NEVER : queuedBySecond.firstLongKey() * 1000;
      return new QueueLoad(name, queued, running, oldest);
    }

    private void countQueued(OpenRun run, int change) {
      queued += change;
      long second = (run.getWakeMillis() - WorkerProtocol.REPUBLISH_AFTER.toMillis()) / 1000;
      if (queuedBySecond.mergeInt(second, change, Integer::sum) == 0) {
        queuedBySecond.remove(second);
      }
    }
  }

  private static final class NamespaceRuns {
    int open;
  }

  /** When runs next need a look. */
  final Timers<Slot> timers = new Timers<>();

  private final List<Slot> slots = new ArrayList<>();
  private final BitSet taken = new BitSet();
  private final Map<String, Slot> byId = new HashMap<>();
  private final Map<String, Family> bySchedule = new HashMap<>();
  private final Map<String, QueueRuns> byQueue = new HashMap<>();
  private final Map<String, NamespaceRuns> byNamespace = new HashMap<>();
  private final Multiset<String> busyWorkers = HashMultiset.create();

  /** No slot below this is free. */
  private int firstFree;

  int size() {
    return byId.size();
  }

  int pageCount() {
    return (taken.length() + PAGE_SLOTS - 1) / PAGE_SLOTS;
  }

  int freeSlot() {
    firstFree = taken.nextClearBit(firstFree);
    return firstFree;
  }

  @Nullable OpenRun get(String id) {
    Slot slot = byId.get(id);
    return slot == null ? null : slot.run;
  }

  List<OpenRun> of(String schedule) {
    Family family = bySchedule.get(schedule);
    return family == null ? List.of() : family.slots.stream().map(Slot::run).toList();
  }

  int openCount(String schedule) {
    Family family = bySchedule.get(schedule);
    return family == null ? 0 : family.slots.size();
  }

  /** How many of the schedule's runs wait for a worker. */
  int unstartedCount(String schedule) {
    Family family = bySchedule.get(schedule);
    return family == null ? 0 : family.unstarted;
  }

  Set<String> queues() {
    return byQueue.keySet();
  }

  QueueRuns ofQueue(String queue) {
    QueueRuns runs = byQueue.get(queue);
    return runs != null
        ? runs
        : new QueueRuns(byNamespace.getOrDefault(Names.namespaceOf(queue), new NamespaceRuns()));
  }

  NavigableSet<Slot> line(String queue) {
    return ofQueue(queue).line;
  }

  Set<String> busyWorkers() {
    return busyWorkers.elementSet();
  }

  List<OpenRun> runningOn(String worker) {
    return taken.stream()
        .mapToObj(index -> slots.get(index).run())
        .filter(run -> run.getState() == RunState.RUN_STATE_RUNNING)
        .filter(run -> run.getWorker().equals(worker))
        .toList();
  }

  RunPage page(int page) {
    var result = RunPage.newBuilder();
    int end = Math.min(slots.size(), (page + 1) * PAGE_SLOTS);
    for (int index = page * PAGE_SLOTS; index < end; index++) {
      OpenRun run = slots.get(index).run;
      if (run != null) {
        result.addRuns(run);
      }
    }
    return result.build();
  }

  void putPage(int page, RunPage value) {
    int next = 0;
    for (int index = page * PAGE_SLOTS; index < (page + 1) * PAGE_SLOTS; index++) {
      boolean present = next < value.getRunsCount() && value.getRuns(next).getSlot() == index;
      put(index, present ? value.getRuns(next++) : null);
    }
  }

  /** Returns what was in the slot. */
  @Nullable OpenRun put(int index, @Nullable OpenRun run) {
    while (slots.size() <= index) {
      slots.add(new Slot());
    }
    Slot slot = slots.get(index);
    OpenRun old = slot.run;
    if (old != null) {
      unindex(slot, old);
    }
    slot.run = run;
    taken.set(index, run != null);
    if (run == null) {
      firstFree = Math.min(firstFree, index);
    } else {
      index(slot, run);
    }
    timers.set(
        slot,
        run == null
            ? Timers.NEVER
            : Math.min(orNever(run.getWakeMillis()), orNever(run.getDeadlineMillis())));
    return old;
  }

  private void index(Slot slot, OpenRun run) {
    byId.put(run.getId(), slot);
    Family family = bySchedule.computeIfAbsent(run.getSchedule(), name -> new Family());
    family.slots.add(slot);
    QueueRuns queue = byQueue.computeIfAbsent(run.getQueue(), this::newQueue);
    count(run, family, queue, 1);
    if (isInLine(run)) {
      queue.line.add(slot);
    } else if (run.getState() == RunState.RUN_STATE_RUNNING) {
      busyWorkers.add(run.getWorker());
    }
  }

  private void unindex(Slot slot, OpenRun run) {
    byId.remove(run.getId());
    Family family = requireNonNull(bySchedule.get(run.getSchedule()));
    family.slots.remove(slot);
    QueueRuns queue = requireNonNull(byQueue.get(run.getQueue()));
    count(run, family, queue, -1);
    if (isInLine(run)) {
      queue.line.remove(slot);
    } else if (run.getState() == RunState.RUN_STATE_RUNNING) {
      busyWorkers.remove(run.getWorker());
    }
    if (family.slots.isEmpty()) {
      bySchedule.remove(run.getSchedule());
    }
    if (queue.open == 0) {
      byQueue.remove(run.getQueue());
    }
    if (queue.namespace.open == 0) {
      byNamespace.remove(Names.namespaceOf(run.getQueue()));
    }
  }

  private QueueRuns newQueue(String name) {
    return new QueueRuns(
        byNamespace.computeIfAbsent(Names.namespaceOf(name), unused -> new NamespaceRuns()));
  }

  private static void count(OpenRun run, Family family, QueueRuns queue, int change) {
    queue.open += change;
    queue.namespace.open += change;
    switch (run.getState()) {
      case RUN_STATE_WAITING -> family.unstarted += change;
      case RUN_STATE_QUEUED -> {
        family.unstarted += change;
        queue.countQueued(run, change);
      }
      case RUN_STATE_RUNNING -> queue.running += change;
      default -> {}
    }
  }

  private static boolean isInLine(OpenRun run) {
    return run.getState() == RunState.RUN_STATE_WAITING && run.getWakeMillis() == 0;
  }

  private static long orNever(long millis) {
    return millis == 0 ? Timers.NEVER : millis;
  }
}
