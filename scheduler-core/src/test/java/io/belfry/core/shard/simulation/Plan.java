package io.belfry.core.shard.simulation;

import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;

/**
 * A timing whose times plain arithmetic can tell, so that the checks share nothing with the engine.
 */
record Plan(Form form, long value) {
  enum Form {
    INTERVAL,
    MINUTES,
    ONCE
  }

  static Plan random(Random random, long now) {
    return switch (random.nextInt(4)) {
      case 0 -> new Plan(Form.MINUTES, 1 + random.nextInt(3));
      case 1 -> new Plan(Form.ONCE, (now / 1000 + 1 + random.nextInt(120)) * 1000);
      default -> new Plan(Form.INTERVAL, 2 + random.nextInt(20));
    };
  }

  String expression() {
    return switch (form) {
      case INTERVAL -> "every " + value + "s";
      case MINUTES -> "*/" + value + " * * * *";
      case ONCE -> "at(" + Instant.ofEpochMilli(value) + ")";
    };
  }

  /** Its times after {@code from} and up to {@code until}, if it was set at {@code anchor}. */
  List<Long> times(long anchor, long from, long until) {
    if (form == Form.ONCE) {
      return (value > from || from == anchor) && value <= until ? List.of(value) : List.of();
    }
    long period = value * (form == Form.INTERVAL ? 1000 : 60_000);
    long origin = form == Form.INTERVAL ? anchor : 0;
    long first = origin + (Math.floorDiv(from - origin, period) + 1) * period;
    return LongStream.iterate(first, time -> time <= until, time -> time + period).boxed().toList();
  }
}
