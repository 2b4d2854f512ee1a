package io.belfry.core.shard;

import io.belfry.internal.v1.DeadLetter;
import io.belfry.wire.Millis;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/** A shard's dead letters, in reusable slots. */
final class DeadLetterTable {
  private static final long KEEP_MILLIS = Duration.ofDays(14).toMillis();

  static final class Slot extends Timers.Timed {
    final int number;
    private DeadLetter letter = DeadLetter.getDefaultInstance();

    private Slot(int number) {
      this.number = number;
    }

    DeadLetter letter() {
      return letter;
    }
  }

  /** When each expires, so the oldest comes first. */
  final Timers<Slot> timers = new Timers<>();

  /** By {@link DeadLetters#keyOf}. */
  final NavigableMap<String, Slot> byKey = new TreeMap<>();

  private final List<Slot> slots = new ArrayList<>();
  private final BitSet taken = new BitSet();
  private long bytes;

  long bytes() {
    return bytes;
  }

  int slotCount() {
    return taken.length();
  }

  int freeSlot() {
    return taken.nextClearBit(0);
  }

  /** Earliest due time first. */
  List<Slot> of(String schedule) {
    return byKey.isEmpty()
        ? List.of()
        : List.copyOf(byKey.subMap(schedule + " ", schedule + "!").values());
  }

  DeadLetter get(int number) {
    return number < slots.size() ? slots.get(number).letter : DeadLetter.getDefaultInstance();
  }

  /** An empty letter frees the slot. Returns what was there. */
  DeadLetter put(int number, DeadLetter letter) {
    while (slots.size() <= number) {
      slots.add(new Slot(slots.size()));
    }
    Slot slot = slots.get(number);
    DeadLetter old = slot.letter;
    if (old.hasEvent()) {
      byKey.remove(DeadLetters.keyOf(old.getEvent()));
    }
    if (letter.hasEvent()) {
      byKey.put(DeadLetters.keyOf(letter.getEvent()), slot);
    }
    slot.letter = letter;
    bytes += letter.getSerializedSize() - old.getSerializedSize();
    taken.set(number, letter.hasEvent());
    timers.set(
        slot,
        letter.hasEvent() ? Millis.of(letter.getEvent().getTime()) + KEEP_MILLIS : Timers.NEVER);
    return old;
  }
}
