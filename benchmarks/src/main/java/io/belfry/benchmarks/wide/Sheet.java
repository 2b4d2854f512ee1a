package io.belfry.benchmarks.wide;

import io.belfry.benchmarks.rig.BenchmarkFailure;
import io.belfry.benchmarks.scenario.Spread;
import io.belfry.benchmarks.scenario.Table;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Times pieces of work on one cluster. One that fails does not keep the others from running. */
final class Sheet {
  static final String JAVA = "Java";
  static final String COMMAND_LINE = "command line";

  private static final Logger log = LoggerFactory.getLogger(Sheet.class);

  /** Does it once, and returns how many things it found or did. */
  interface Work {
    /** Takes a number that no other call has had, for names that must be new. */
    long run(int number) throws Exception;
  }

  /** Its milliseconds are null if it failed. */
  record Row(String name, long count, @Nullable Spread millis) {}

  final List<Row> rows = new ArrayList<>();
  final List<String> failures = new ArrayList<>();
  private final int runs;
  private int calls;

  Sheet(int runs) {
    this.runs = runs;
  }

  void time(String what, long expected, Work java, Work commandLine) throws InterruptedException {
    time(what, JAVA, expected, java);
    time(what, COMMAND_LINE, expected, commandLine);
  }

  /** Nothing is warmed up, as a user's first call is not. */
  void time(String what, String through, long expected, Work work) throws InterruptedException {
    String name = what + " (" + through + ")";
    var millis = new ArrayList<Double>();
    try {
      for (int run = 0; run < runs; run++) {
        long began = System.nanoTime();
        long found = work.run(++calls);
        millis.add((System.nanoTime() - began) / 1e6);
        BenchmarkFailure.checkCount("items", expected, found);
      }
      Spread spread = Spread.of(millis, Double::doubleValue);
      log.info("{}, {} items: {} ms", name, expected, spread.format(0));
      rows.add(new Row(name, expected, spread));
    } catch (InterruptedException e) {
      throw e;
    } catch (Exception e) {
      log.error("{} failed", name, e);
      rows.add(new Row(name, expected, null));
      failures.add(Table.text("%s, %,d items: %s", name, expected, e));
    }
  }
}
