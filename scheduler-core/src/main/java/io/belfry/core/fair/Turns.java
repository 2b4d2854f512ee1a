package io.belfry.core.fair;

import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A queue in which users take turns, each with its items in order. For one thread at a time. */
public final class Turns<U, T> {
  private record Line<U, T>(U user, ArrayDeque<T> items) {}

  private final Map<U, Line<U, T>> lines = new HashMap<>();

  /** The lines that have items, in the order of their turns. */
  private final ArrayDeque<Line<U, T>> order = new ArrayDeque<>();

  public void add(U user, T item) {
    Line<U, T> line = lines.get(user);
    if (line == null) {
      line = new Line<>(user, new ArrayDeque<>());
      lines.put(user, line);
      order.add(line);
    }
    line.items.add(item);
  }

  public boolean isEmpty() {
    return order.isEmpty();
  }

  /** What {@link #poll} will give, whatever is added meanwhile. */
  public @Nullable T peek() {
    return order.isEmpty() ? null : order.element().items.element();
  }

  public @Nullable T poll() {
    Line<U, T> line = order.poll();
    if (line == null) {
      return null;
    }
    T item = line.items.remove();
    if (line.items.isEmpty()) {
      lines.remove(line.user);
    } else {
      order.add(line);
    }
    return item;
  }

  /** Each user's next item. */
  public Stream<T> heads() {
    return order.stream().map(line -> line.items.element());
  }
}
