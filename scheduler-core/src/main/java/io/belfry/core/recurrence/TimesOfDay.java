package io.belfry.core.recurrence;

import java.util.BitSet;
import java.util.stream.IntStream;

/** The times of day whose hour, minute and second all have their bit set. No mask is empty. */
record TimesOfDay(long hours, long minutes, long seconds) {
  static final long ALL_HOURS = (1L << 24) - 1;
  static final long ALL_SIXTY = (1L << 60) - 1;

  static TimesOfDay at(int secondOfDay) {
    return new TimesOfDay(
        1L << (secondOfDay / 3600), 1L << (secondOfDay / 60 % 60), 1L << (secondOfDay % 60));
  }

  /** The mask of 0, step, 2 × step and so on, below a bound. */
  static long multiples(int step, int bound) {
    long mask = 0;
    for (int value = 0; value < bound; value += step) {
      mask |= 1L << value;
    }
    return mask;
  }

  /** The lowest set bit at or above {@code from}, which is below 64; else 64. */
  static int nextBit(long mask, int from) {
    return Long.numberOfTrailingZeros(mask & (-1L << from));
  }

  static IntStream bits(long mask) {
    return BitSet.valueOf(new long[] {mask}).stream();
  }

  int first() {
    return of(nextBit(hours, 0), nextBit(minutes, 0), nextBit(seconds, 0));
  }

  /** The first at or after this second of the day, or -1. */
  int firstFrom(int secondOfDay) {
    int hour = secondOfDay / 3600;
    int minute = secondOfDay / 60 % 60;
    if ((hours >> hour & 1) != 0) {
      int second = nextBit(seconds, secondOfDay % 60);
      if ((minutes >> minute & 1) != 0 && second < 60) {
        return of(hour, minute, second);
      }
      minute = nextBit(minutes, minute + 1);
      if (minute < 60) {
        return of(hour, minute, nextBit(seconds, 0));
      }
    }
    hour = nextBit(hours, hour + 1);
    return hour < 24 ? of(hour, nextBit(minutes, 0), nextBit(seconds, 0)) : -1;
  }

  int count() {
    return Long.bitCount(hours) * Long.bitCount(minutes) * Long.bitCount(seconds);
  }

  /** The time with this index, from 0, in ascending order. */
  int get(int index) {
    int perMinute = Long.bitCount(seconds);
    int perHour = perMinute * Long.bitCount(minutes);
    return of(
        nthBit(hours, index / perHour),
        nthBit(minutes, index % perHour / perMinute),
        nthBit(seconds, index % perMinute));
  }

  private static int nthBit(long mask, int index) {
    long rest = mask;
    for (int i = 0; i < index; i++) {
      rest &= rest - 1;
    }
    return Long.numberOfTrailingZeros(rest);
  }

  boolean everyHour() {
    return hours == ALL_HOURS;
  }

  private static int of(int hour, int minute, int second) {
    return hour * 3600 + minute * 60 + second;
  }
}
