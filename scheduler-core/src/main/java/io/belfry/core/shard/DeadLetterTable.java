package io.belfry.core.shard;

import static java.util.Objects.requireNonNull;

import io.belfry.internal.v1.DeadLetter;
import io.belfry.wire.Millis;
import io.belfry.wire.Names;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.ObjIntConsumer;

/** A shard's dead letters, in reusable slots. */
final class DeadLetterTable {
  private static final long KEEP_MILLIS = Duration.ofDays(14).toMillis();

  /** Both their number and their bytes are bounded, so each weighs this much more than its size. */
  private static final int LETTER_WEIGHT = 1_000;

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

  /** One namespace's letters. */
  private static final class Pile {
    final NavigableSet<Slot> oldestFirst =
        new TreeSet<>(
            Comparator.<Slot>comparingLong(slot -> expiryOf(slot.letter))
                .thenComparingInt(slot -> slot.number));
    long weight;
  }

  /** When each expires. */
  final Timers<Slot> timers = new Timers<>();

  /** By {@link DeadLetters#keyOf}. */
  final NavigableMap<String, Slot> byKey = new TreeMap<>();

  private final List<Slot> slots = new ArrayList<>();
  private final BitSet taken = new BitSet();
  private final Map<String, Pile> piles = new HashMap<>();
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

  /** Tells how many each namespace has, if it has any. */
  void forEachCount(ObjIntConsumer<String> action) {
    piles.forEach((namespace, pile) -> action.accept(namespace, pile.oldestFirst.size()));
  }

  /** The oldest of the namespace that holds most. There must be one. */
  Slot firstToDrop() {
    return Collections.max(piles.values(), Comparator.comparingLong(pile -> pile.weight))
        .oldestFirst
        .first();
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
      unindex(slot);
    }
    slot.letter = letter;
    if (letter.hasEvent()) {
      index(slot);
    }
    bytes += letter.getSerializedSize() - old.getSerializedSize();
    taken.set(number, letter.hasEvent());
    timers.set(slot, letter.hasEvent() ? expiryOf(letter) : Timers.NEVER);
    return old;
  }

  private void index(Slot slot) {
    byKey.put(DeadLetters.keyOf(slot.letter.getEvent()), slot);
    Pile pile = piles.computeIfAbsent(namespaceOf(slot), unused -> new Pile());
    pile.oldestFirst.add(slot);
    pile.weight += LETTER_WEIGHT + slot.letter.getSerializedSize();
  }

  private void unindex(Slot slot) {
    byKey.remove(DeadLetters.keyOf(slot.letter.getEvent()), slot);
    Pile pile = requireNonNull(piles.get(namespaceOf(slot)));
    pile.oldestFirst.remove(slot);
    pile.weight -= LETTER_WEIGHT + slot.letter.getSerializedSize();
    if (pile.oldestFirst.isEmpty()) {
      piles.remove(namespaceOf(slot));
    }
  }

  private static String namespaceOf(Slot slot) {
    return Names.namespaceOf(slot.letter.getEvent().getSchedule());
  }

  private static long expiryOf(DeadLetter letter) {
    return Millis.of(letter.getEvent().getTime()) + KEEP_MILLIS;
  }
}
