package io.belfry.client.worker;

import io.belfry.client.worker.Attempt.State;
import java.util.ArrayDeque;
import java.util.List;

/** The attempts read from one partition that hold back its committed offset. */
final class Backlog {
  private record Entry(long offset, Attempt attempt) {}

  private final ArrayDeque<Entry> entries = new ArrayDeque<>();
  private long position;

  void add(long offset, Attempt attempt) {
    entries.add(new Entry(offset, attempt));
  }

  /** Notes that every record before this offset has been added, or needs nothing done. */
  void readUpTo(long offset) {
    position = offset;
  }

  List<Attempt> attempts() {
    return entries.stream().map(Entry::attempt).toList();
  }

  int size() {
    dropSettled();
    return entries.size();
  }

  /** Where another worker would have to begin so that no run is lost. */
  long safeOffset() {
    dropSettled();
    return entries.isEmpty() ? position : entries.getFirst().offset();
  }

  /** Once all that waited has been withdrawn: whether the safe offset is still to advance. */
  boolean awaitsReports() {
    dropSettled();
    return !entries.isEmpty() && entries.getFirst().attempt().state != State.WITHDRAWN;
  }

  private void dropSettled() {
    while (!entries.isEmpty() && entries.getFirst().attempt().isSettled()) {
      entries.removeFirst();
    }
  }
}
