package io.belfry.benchmarks.wide;

import io.belfry.benchmarks.rig.BenchmarkFailure;
import io.belfry.benchmarks.scenario.Attempts;
import io.belfry.benchmarks.scenario.Spread;
import io.belfry.benchmarks.scenario.Table;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Times pieces of work on one cluster. One that fails does not keep the others from running. */
final class Sheet {
  static final String JAVA = "Java";
  static final String COMMAND_LINE = "command line";
  static final String HTTP = "HTTP";

  /** Work that takes longer than this is not repeated. */
  static final int LONG_SECONDS = 3;

  private static final Logger log = LoggerFactory.getLogger(Sheet.class);

  /** Does it once, and returns how many things it found or did. */
  interface Work {
    /** Takes a number that no other call has had, for names that must be new. */
    long run(int number) throws Exception;
  }

  /** Gets ready for work, off the clock. */
  interface Preparation {
    Work prepare(int number) throws Exception;
  }

  /** Its milliseconds are null if it failed. */
  record Row(long count, @Nullable Spread millis) {}

  final Map<String, Row> rows = new LinkedHashMap<>();
  private final Attempts attempts;
  private final int runs;
  private int calls;

  Sheet(Attempts attempts, int runs) {
    this.attempts = attempts;
    this.runs = runs;
  }

  void time(String what, long expected, Work java, Work commandLine, Work http)
      throws InterruptedException {
    time(what, JAVA, expected, java);
    time(what, COMMAND_LINE, expected, commandLine);
    time(what, HTTP, expected, http);
  }

  void time(String what, String through, long expected, Work work) throws InterruptedException {
    prepareAndTime(what, through, expected, number -> work);
  }

  /** Nothing is warmed up, as a user's first call is not. */
  void prepareAndTime(String what, String through, long expected, Preparation preparation)
      throws InterruptedException {
    String name = what + " (" + through + ")";
    rows.put(name, new Row(expected, null));
    attempts.run(
        Table.text("%s, %,d items", name, expected),
        () -> {
          Spread millis = repeat(expected, preparation);
          log.info("{}, {} items: {} ms", name, expected, millis.format(0));
          rows.put(name, new Row(expected, millis));
        });
  }

  private Spread repeat(long expected, Preparation preparation) throws Exception {
    var millis = new ArrayList<Double>();
    do {
      Work work = preparation.prepare(++calls);
      long began = System.nanoTime();
      long found = work.run(calls);
      millis.add((System.nanoTime() - began) / 1e6);
      BenchmarkFailure.checkCount("items", expected, found);
    } while (millis.size() < runs && millis.get(0) <= 1000 * LONG_SECONDS);
    return Spread.of(millis, Double::doubleValue);
  }
}
