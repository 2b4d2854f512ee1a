package io.belfry.node.backup;

import com.google.common.base.Stopwatch;
import io.belfry.node.log.CommittedReader;
import java.time.Duration;
import java.util.function.Consumer;

/** Tells a person how the work goes: each stage as it begins, and then a line a second at most. */
final class Meter {
  private static final Duration PAUSE = Duration.ofSeconds(1);

  private final Consumer<String> lines;
  private final Stopwatch silent = Stopwatch.createStarted();
  private String stage = "";
  private String last = "";

  Meter(Consumer<String> lines) {
    this.lines = lines;
  }

  void begin(String next) {
    stage = next;
    say(next);
  }

  void reached(double fraction) {
    sayInTime(stage + ": " + (int) (fraction * 100) + "%");
  }

  /** For the read of one of a stage's partitions. */
  CommittedReader.Observer part(int number, int count) {
    return new CommittedReader.Observer() {
      @Override
      public void reached(double fraction) {
        Meter.this.reached((number + fraction) / count);
      }

      @Override
      public void stalled() {
        sayInTime(stage + ": waiting for Kafka to end a transaction on shard " + number);
      }
    };
  }

  private void sayInTime(String line) {
    if (silent.elapsed().compareTo(PAUSE) >= 0 && !line.equals(last)) {
      say(line);
    }
  }

  private void say(String line) {
    lines.accept(line);
    last = line;
    silent.reset().start();
  }
}
