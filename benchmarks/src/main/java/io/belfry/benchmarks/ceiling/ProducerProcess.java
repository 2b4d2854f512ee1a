package io.belfry.benchmarks.ceiling;

import io.belfry.benchmarks.rig.Child;
import io.belfry.benchmarks.rig.Parent;
import io.belfry.benchmarks.scenario.Cadence;
import io.belfry.benchmarks.scenario.Series;
import io.belfry.benchmarks.scenario.Waits;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;

/** Stands where the node would: writers that each commit what is due as soon as they can. */
public final class ProducerProcess {
  private ProducerProcess() {}

  /** Has it fire so many periods of a cadence. The last order must be done by then. */
  static void order(Child process, Cadence cadence, int periods)
      throws IOException, InterruptedException {
    process.ask(
        String.join(
            " ",
            cadence.schedules().prefix(),
            Integer.toString(cadence.schedules().count()),
            Integer.toString(cadence.periodSeconds()),
            Boolean.toString(cadence.spread()),
            cadence.start().toString(),
            Integer.toString(periods)));
  }

  /** Takes Kafka's address, and the number of writers. */
  public static void main(String[] arguments) throws Exception {
    Sample sample = Sample.read(arguments[0]);
    int count = Integer.parseInt(arguments[1]);
    var writers = new ArrayList<Writer>();
    for (int number = 0; number < count; number++) {
      writers.add(new Writer(arguments[0], sample, number));
    }
    Parent.serve(
        order -> {
          String[] words = order.split(" ", -1);
          var cadence =
              new Cadence(
                  new Series(words[0], Integer.parseInt(words[1])),
                  Integer.parseInt(words[2]),
                  Boolean.parseBoolean(words[3]),
                  Instant.parse(words[4]));
          int periods = Integer.parseInt(words[5]);
          for (int number = 0; number < count; number++) {
            int first = number;
            new Thread(() -> fire(writers.get(first), cadence, periods, first, count)).start();
          }
          return "begun";
        });
  }

  private static void fire(Writer writer, Cadence cadence, int periods, int first, int step) {
    Series schedules = cadence.schedules();
    long now = 0;
    for (int period = 0; period < periods && first < schedules.count(); period++) {
      for (int number = first; number < schedules.count(); number += step) {
        long due = cadence.first(number) + period * cadence.periodMillis();
        if (due > now || writer.isFull()) {
          writer.commit();
          Waits.until(Instant.ofEpochMilli(due));
          now = System.currentTimeMillis();
        }
        writer.fire(schedules.name(number), due);
      }
    }
    writer.commit();
  }
}
