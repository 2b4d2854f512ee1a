package io.belfry.node.cli.apply;

import io.belfry.node.cli.output.Terminal;
import java.time.Duration;
import java.util.Locale;

/** Counts schedules, and says on standard error how far it is while many take their time. */
public final class Progress {
  private static final int STRIDE = 10_000;
  private static final long INTERVAL_NANOS = Duration.ofSeconds(1).toNanos();

  private final Terminal terminal;
  private final String verb;
  private final int total;
  private int count;
  private long shown = System.nanoTime();

  /** {@code total} is 0 if it is not known. */
  public Progress(Terminal terminal, String verb, int total) {
    this.terminal = terminal;
    this.verb = verb;
    this.total = total;
  }

  /** Counts one more, and returns its index. */
  public int step() {
    if (++count % STRIDE == 0 && System.nanoTime() - shown >= INTERVAL_NANOS) {
      shown = System.nanoTime();
      String of = total == 0 ? "" : String.format(Locale.ROOT, " of %,d", total);
      terminal.note(String.format(Locale.ROOT, "%s %,d%s schedules", verb, count, of));
    }
    return count - 1;
  }
}
