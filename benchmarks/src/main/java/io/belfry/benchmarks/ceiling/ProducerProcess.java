package io.belfry.benchmarks.ceiling;

import io.belfry.benchmarks.rig.Child;
import io.belfry.benchmarks.rig.Parent;
import io.belfry.benchmarks.scenario.Cadence;
import io.belfry.benchmarks.scenario.Series;
import io.belfry.benchmarks.scenario.Span;
import io.belfry.benchmarks.scenario.Waits;
import io.belfry.node.log.Partitions;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.stream.IntStream;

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

  /** Takes Kafka's address, the number of writers, and the two seconds that bound the sample. */
  public static void main(String[] arguments) throws Exception {
    var sampled = new Span(Long.parseLong(arguments[2]), Long.parseLong(arguments[3]));
    Sample sample = Sample.read(arguments[0], sampled);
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
            Writer writer = writers.get(number);
            int[] own = share(cadence.schedules(), number, count);
            new Thread(() -> fire(writer, cadence, periods, own)).start();
          }
          return "begun";
        });
  }

  /** As among shards, so that with one writer for each partition no two write to the same one. */
  private static int[] share(Series schedules, int writer, int writers) {
    return IntStream.range(0, schedules.count())
        .filter(number -> Partitions.shardOf(schedules.name(number), writers) == writer)
        .toArray();
  }

  private static void fire(Writer writer, Cadence cadence, int periods, int[] own) {
    Series schedules = cadence.schedules();
    long now = 0;
    for (int period = 0; period < periods && own.length > 0; period++) {
      for (int number : own) {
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
