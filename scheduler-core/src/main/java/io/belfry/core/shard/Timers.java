package io.belfry.core.shard;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Things ordered by time, in a binary heap. Each thing knows its place in the heap, so moving or
 * removing one needs no search and no node of its own, which the JDK's queues cannot offer.
 */
final class Timers<T extends Timers.Timed> {
  static final long NEVER = Long.MAX_VALUE;

  /** A thing that can be in one heap. */
  abstract static class Timed {
    private int place = -1;
  }

  private final ArrayList<T> items = new ArrayList<>();
  private long[] times = new long[16];

  long earliest() {
    return items.isEmpty() ? NEVER : times[0];
  }

  /** Adds or moves the item; {@link #NEVER} takes it out. */
  void set(T item, long time) {
    int place = ((Timed) item).place;
    if (time == NEVER) {
      if (place >= 0) {
        removeAt(place);
      }
      return;
    }
    if (place < 0) {
      place = items.size();
      items.add(item);
      if (place == times.length) {
        times = Arrays.copyOf(times, place + place / 2);
      }
    }
    settle(place, item, time);
  }

  /** The earliest item, if its time has come. */
  @Nullable T peekDue(long now) {
    return earliest() <= now ? items.get(0) : null;
  }

  /** Takes out the earliest item, if its time has come. */
  @Nullable T pollDue(long now) {
    return earliest() <= now ? removeAt(0) : null;
  }

  /** Visits the items before a time that may fall meanwhile. Early ones tend to come first. */
  void forEachBefore(LongSupplier time, Consumer<T> visit) {
    for (int place = 0; place < items.size(); place++) {
      if (times[place] < time.getAsLong()) {
        visit.accept(items.get(place));
      }
    }
  }

  private T removeAt(int place) {
    T removed = items.get(place);
    T last = items.remove(items.size() - 1);
    if (place < items.size()) {
      settle(place, last, times[items.size()]);
    }
    ((Timed) removed).place = -1;
    return removed;
  }

  private void settle(int start, T item, long time) {
    int place = start;
    while (place > 0 && times[(place - 1) / 2] > time) {
      place = pull((place - 1) / 2, place);
    }
    for (int child = 2 * place + 1; child < items.size(); child = 2 * place + 1) {
      if (child + 1 < items.size() && times[child + 1] < times[child]) {
        child++;
      }
      if (times[child] >= time) {
        break;
      }
      place = pull(child, place);
    }
    put(place, item, time);
  }

  private int pull(int from, int to) {
    put(to, items.get(from), times[from]);
    return from;
  }

  private void put(int place, T item, long time) {
    items.set(place, item);
    times[place] = time;
    ((Timed) item).place = place;
  }
}
