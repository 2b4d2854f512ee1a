package io.belfry.core.shard;

import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.InvalidProtocolBufferException;
import io.belfry.v1.Event;
import io.belfry.v1.EventBatch;
import io.belfry.v1.RunState;
import io.belfry.wire.Batches;
import io.belfry.wire.WorkerProtocol;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The events of one transaction, as the history topic's records. Each is encoded at once, while it
 * is in the processor's cache, so that its many small objects need not wait for the commit.
 */
public final class EventLog {
  private static final int FIRST_BYTES = 512;

  private final List<byte[]> full = new ArrayList<>();
  private final int[] byState = new int[RunState.values().length];
  private int overdue;
  private byte[] batch = {};
  private int length;
  private int count;

  /** Each an {@link EventBatch}. */
  public List<byte[]> records() {
    cut();
    return full;
  }

  public List<Event> events() {
    var events = new ArrayList<Event>();
    for (byte[] record : records()) {
      try {
        events.addAll(EventBatch.parseFrom(record).getEventsList());
      } catch (InvalidProtocolBufferException e) {
        throw new UncheckedIOException(e);
      }
    }
    return events;
  }

  /** How many events put a run in this state. */
  public int countOf(RunState state) {
    return byState[state.getNumber()];
  }

  public int overdueCount() {
    return overdue;
  }

  /** Returns its size. */
  int add(Event event) {
    int size = CodedOutputStream.computeMessageSize(EventBatch.EVENTS_FIELD_NUMBER, event);
    if (length + size > batch.length) {
      batch = Arrays.copyOf(batch, Math.max(FIRST_BYTES, 2 * (length + size)));
    }
    try {
      CodedOutputStream.newInstance(batch, length, size)
          .writeMessage(EventBatch.EVENTS_FIELD_NUMBER, event);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    length += size;
    byState[event.getRun().getStateValue()]++;
    overdue += event.hasOverdue() ? 1 : 0;
    if (++count == WorkerProtocol.MAX_BATCH || length >= Batches.MAX_BYTES) {
      cut();
    }
    return size;
  }

  private void cut() {
    if (count > 0) {
      full.add(Arrays.copyOf(batch, length));
      length = 0;
      count = 0;
    }
  }
}
