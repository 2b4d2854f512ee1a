package io.belfry.core.fair;

import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A queue that gives each turn to the user whose items have cost least, and keeps each user's items
 * in order. A newcomer starts level with the user that was last served. For one thread at a time.
 */
public final class Turns<U, T> {
  private static final class Line<U, T> implements Comparable<Line<U, T>> {
    final U user;
    final ArrayDeque<T> items = new ArrayDeque<>();
    long spent;

    Line(U user, long spent) {
      this.user = user;
      this.spent = spent;
    }

    @Override
    public int compareTo(Line<U, T> other) {
      return Long.compare(spent, other.spent);
    }
  }

  private final Map<U, Line<U, T>> lines = new HashMap<>();
  private final PriorityQueue<Line<U, T>> order = new PriorityQueue<>();
  private long level;

  public void add(U user, T item) {
    Line<U, T> line = lines.get(user);
    if (line == null) {
      // Just behind, so that users who keep coming with one item cannot keep the others waiting.
      line = new Line<>(user, ++level);
      lines.put(user, line);
      order.add(line);
    }
    line.items.add(item);
  }

  public boolean isEmpty() {
    return order.isEmpty();
  }

  /** Takes out the next item, if any, and charges its user what the work on it returns. */
  public @Nullable T serve(ToLongFunction<T> work) {
    Line<U, T> line = order.poll();
    if (line == null) {
      return null;
    }
    T item = line.items.remove();
    level = Math.max(level, line.spent);
    try {
      line.spent += work.applyAsLong(item);
    } finally {
      if (line.items.isEmpty()) {
        lines.remove(line.user);
      } else {
        order.add(line);
      }
    }
    return item;
  }

  /** Each user's next item, in no order. */
  public Stream<T> heads() {
    return order.stream().map(line -> line.items.element());
  }
}
