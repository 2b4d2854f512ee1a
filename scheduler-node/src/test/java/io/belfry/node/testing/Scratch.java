package io.belfry.node.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.common.utils.Utils;

/**
 * Folders under {@code target/it}, kept until the next run so that a failure can be looked into.
 */
public final class Scratch {
  private static final Path ROOT =
      Path.of("target", "it", System.getProperty("fork", "jvm-1")).toAbsolutePath();
  private static final AtomicInteger count = new AtomicInteger();

  private Scratch() {}

  /** A new, empty folder. */
  public static synchronized Path folder(String name) {
    try {
      if (count.get() == 0) {
        Utils.delete(ROOT.toFile());
      }
      return Files.createDirectories(
          ROOT.resolve("%03d-%s".formatted(count.incrementAndGet(), name)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
