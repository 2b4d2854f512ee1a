package io.belfry.benchmarks.belfry;

import io.belfry.v1.Schedule;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.IntFunction;

/** Writes files for {@code belfry apply}. */
public final class ApplyFiles {
  private ApplyFiles() {}

  /** Takes schedules to topics, whose payloads need no quotes. */
  public static Path write(Path file, int count, IntFunction<Schedule> schedules)
      throws IOException {
    try (var yaml = Files.newBufferedWriter(file)) {
      yaml.write("schedules:\n");
      for (int number = 0; number < count; number++) {
        Schedule schedule = schedules.apply(number);
        yaml.write("  - name: " + schedule.getName() + "\n");
        yaml.write("    when: \"" + schedule.getTiming().getExpression() + "\"\n");
        yaml.write("    topic: " + schedule.getTopic() + "\n");
        if (!schedule.getTiming().getZone().isEmpty()) {
          yaml.write("    zone: " + schedule.getTiming().getZone() + "\n");
        }
        if (schedule.getTiming().getImmediately()) {
          yaml.write("    immediately: true\n");
        }
        if (!schedule.getPayload().isEmpty()) {
          yaml.write("    payload: " + schedule.getPayload().toStringUtf8() + "\n");
        }
      }
    }
    return file;
  }
}
