package io.belfry.benchmarks.scenario;

import io.belfry.benchmarks.rig.Child;
import io.belfry.benchmarks.rig.Parent;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;

/** What the handlers of every system do: count or time their calls, in a process of their own. */
public final class Calls {
  private final Tally.Counter counted = new Tally.Counter();
  private final Delays timed = new Delays();

  /** The observer's view of a process that runs {@link #serve}. */
  public record Of(Child process) {
    public Tally counted() throws IOException, InterruptedException {
      return Tally.decode(process.ask("0"));
    }

    /** Returns as soon as this many have been counted, and throws unless they are these. */
    public void await(Tally expected) throws IOException, InterruptedException {
      expected.check("handler calls", Tally.decode(process.ask(Long.toString(expected.count()))));
    }

    public Delays.Summary timed(Span span) throws IOException, InterruptedException {
      return Delays.Summary.decode(process.ask(span.fromSecond() + " " + span.toSecond()));
    }
  }

  public void count(String schedule) {
    counted.add(schedule);
  }

  public void time(String schedule, Instant due) {
    timed.add(schedule, due, Instant.now());
  }

  /** Answers {@link Of} until the process ends. */
  public void serve() {
    Parent.serve(
        question -> {
          String[] words = question.split(" ", -1);
          long first = Long.parseLong(words[0]);
          if (words.length == 2) {
            return timed.summarize(new Span(first, Long.parseLong(words[1]))).encode();
          }
          Waits.forCount("calls", first, Duration.ofMillis(10), () -> counted.read().count());
          return counted.read().encode();
        });
  }
}
