package io.belfry.core.shard;

import io.belfry.core.fair.Turns;
import io.belfry.core.shard.ScheduleTable.Entry;
import it.unimi.dsi.fastutil.objects.ObjectLinkedOpenHashSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/**
 * The order in which an owner looks at its schedules: those that are on time first, then those that
 * are behind. Within each, namespaces take turns. Held ones are set aside. None of this is stored.
 */
final class Agenda {
  /** A schedule that is later than this waits its turn behind those that are not. */
  private static final long ON_TIME_MILLIS = 1_000;

  private final ScheduleTable schedules;
  final Contention contention = new Contention();
  final Line onTime = new Line(1);
  final Line behind = new Line(2);
  final Line toReplan = new Line(4);
  private final Map<String, ObjectLinkedOpenHashSet<Entry>> heldByTopic = new HashMap<>();
  private final Map<String, ObjectLinkedOpenHashSet<Entry>> heldByQueue = new HashMap<>();
  private final Set<Entry> heldOtherwise = new HashSet<>();

  private boolean awaitsInbox;

  Agenda(ShardState state) {
    schedules = state.schedules;
    awaitsInbox = state.openRunCount() > 0;
  }

  long nextWake() {
    boolean idle = onTime.isEmpty() && behind.isEmpty() && toReplan.isEmpty();
    return idle ? schedules.timers.earliest() : Long.MIN_VALUE;
  }

  long oldestUnmet() {
    return Stream.concat(onTime.entries.heads(), behind.entries.heads())
        .mapToLong(Entry::wake)
        .reduce(schedules.timers.earliest(), Math::min);
  }

  boolean isBehind() {
    return !onTime.isEmpty() || !behind.isEmpty();
  }

  boolean isReplanning() {
    return !toReplan.isEmpty();
  }

  /** Starts a round. What was on time in the last one and did not fit is now behind. */
  void gather(long now) {
    onTime.drain(behind::add);
    for (Entry entry; (entry = schedules.timers.pollDue(now)) != null; ) {
      contention.workFor(entry.namespace.name, now);
      (entry.wake() >= now - ON_TIME_MILLIS ? onTime : behind).add(entry);
    }
  }

  /** Looks at these soon, as the times that they wait for may be wrong. */
  void replan(Iterable<Entry> entries) {
    entries.forEach(toReplan::add);
  }

  /**
   * Sets the schedule aside until its topic is back, its queue has room, or else until it is
   * released. A change of its cursor ends that too, and so does the alarm.
   */
  void hold(Entry entry, Obstacle obstacle, long alarmMillis) {
    schedules.timers.set(entry, alarmMillis);
    switch (obstacle.kind()) {
      case BROKEN_TOPIC -> lineFor(heldByTopic, obstacle.name()).add(entry);
      case CROWDED_QUEUE -> lineFor(heldByQueue, obstacle.name()).add(entry);
      case OTHER -> heldOtherwise.add(entry);
    }
  }

  /** The queues for whose room schedules wait. */
  List<String> crowdedQueues() {
    return List.copyOf(heldByQueue.keySet());
  }

  /** As {@link Line#serve}, for the schedule that has waited longest for this queue. */
  boolean serveCrowded(String queue, Consumer<Entry> work) {
    var held = heldByQueue.get(queue);
    if (held == null || held.isEmpty()) {
      heldByQueue.remove(queue);
      return false;
    }
    work.accept(held.removeFirst());
    return true;
  }

  /** Lets go of a deleted schedule. */
  void forget(Entry entry) {
    heldOtherwise.remove(entry);
    heldByTopic.values().forEach(held -> held.remove(entry));
    heldByQueue.values().forEach(held -> held.remove(entry));
  }

  /** Whether reports from before the takeover may still be unread. */
  boolean awaitsInbox() {
    return awaitsInbox;
  }

  void inboxIsRead() {
    if (awaitsInbox) {
      awaitsInbox = false;
      heldOtherwise.forEach(this::rearm);
      heldOtherwise.clear();
    }
  }

  void release(Entry entry) {
    if (!heldOtherwise.isEmpty() && heldOtherwise.remove(entry)) {
      rearm(entry);
    }
  }

  void releaseTopics(Predicate<String> isReady) {
    for (var held = heldByTopic.entrySet().iterator(); held.hasNext(); ) {
      var topic = held.next();
      if (topic.getValue().isEmpty() || isReady.test(topic.getKey())) {
        topic.getValue().forEach(this::rearm);
        held.remove();
      }
    }
  }

  /** Hands every schedule back to the state's timers, where the next owner expects it. */
  void close() {
    releaseTopics(topic -> true);
    heldByQueue.values().forEach(held -> held.forEach(this::rearm));
    heldOtherwise.forEach(this::rearm);
    List.of(onTime, behind, toReplan).forEach(line -> line.drain(this::rearm));
  }

  void rearm(Entry entry) {
    schedules.timers.set(entry, entry.wake());
  }

  private static Set<Entry> lineFor(
      Map<String, ObjectLinkedOpenHashSet<Entry>> lines, String name) {
    return lines.computeIfAbsent(name, unused -> new ObjectLinkedOpenHashSet<>());
  }

  /** A queue that holds each schedule once, and passes over those deleted meanwhile. */
  static final class Line {
    private final Turns<Namespaces.Use, Entry> entries = new Turns<>();
    private final byte bit;

    private Line(int bit) {
      this.bit = (byte) bit;
    }

    private void add(Entry entry) {
      if ((entry.lines & bit) == 0) {
        entry.lines |= bit;
        entries.add(entry.namespace, entry);
      }
    }

    boolean isEmpty() {
      return entries.isEmpty();
    }

    /** Hands the next schedule to the work, which returns its cost. False if there is none. */
    boolean serve(ToLongFunction<Entry> work) {
      return entries.serve(
              entry -> {
                entry.lines ^= bit;
                return entry.exists() ? work.applyAsLong(entry) : 0;
              })
          != null;
    }

    private void drain(Consumer<Entry> into) {
      while (!isEmpty()) {
        serve(
            entry -> {
              into.accept(entry);
              return 0;
            });
      }
    }
  }
}
