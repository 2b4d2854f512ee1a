package io.belfry.node.history;

import io.belfry.v1.Event;
import io.belfry.wire.InvalidFieldException;
import java.util.ArrayList;
import java.util.List;

/** Events on their way into one response. */
final class Page {
  private static final int DEFAULT_SIZE = 50;
  private static final int MAX_SIZE = 1000;
  private static final int MAX_BYTES = 3 << 20;

  private final int size;
  private final List<Event> events = new ArrayList<>();
  private int bytes;

  Page(int size) {
    this.size = size;
  }

  /** The size that a request's {@code page_size} stands for. */
  static int sizeOf(int requested) {
    if (requested < 0) {
      throw new InvalidFieldException("page_size", "cannot be negative");
    }
    return requested == 0 ? DEFAULT_SIZE : Math.min(requested, MAX_SIZE);
  }

  /** False if the page is full, so that the event starts the next. */
  boolean offer(Event event) {
    if (events.size() == size || bytes > MAX_BYTES) {
      return false;
    }
    bytes += event.getSerializedSize();
    return events.add(event);
  }

  List<Event> events() {
    return events;
  }
}
