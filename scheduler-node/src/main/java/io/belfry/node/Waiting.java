package io.belfry.node;

import com.google.common.base.Stopwatch;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Says what a loop is waiting for: once the wait is unusual, and then now and again. */
public final class Waiting {
  private static final Logger LOG = LoggerFactory.getLogger("io.belfry.node.Startup");
  private static final Duration REPEAT = Duration.ofSeconds(15);

  private final String what;
  private final Stopwatch waited = Stopwatch.createStarted();
  private Duration nextMessage = Duration.ofSeconds(3);

  public Waiting(String what) {
    this.what = what;
  }

  public void because(String reason) {
    if (waited.elapsed().compareTo(nextMessage) >= 0) {
      nextMessage = waited.elapsed().plus(REPEAT);
      LOG.info("waiting for {}: {}", what, reason);
    }
  }
}
