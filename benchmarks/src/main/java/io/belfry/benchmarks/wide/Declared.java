package io.belfry.benchmarks.wide;

import static io.belfry.benchmarks.wide.Sheet.COMMAND_LINE;

import io.belfry.benchmarks.belfry.ApplyFiles;
import io.belfry.benchmarks.belfry.Schedules;
import io.belfry.client.Belfry;
import java.io.IOException;

/** The commands that read a file of schedules. */
final class Declared {
  private final Shell shell;
  private final Sheet sheet;
  private final int count;
  private String set = "";

  Declared(Shell shell, Sheet sheet, int count) {
    this.shell = shell;
    this.sheet = sheet;
    this.count = count;
  }

  void measure() throws IOException, InterruptedException {
    sheet.prepareAndTime(
        "Apply a new file",
        COMMAND_LINE,
        count,
        number -> {
          set = "set" + number;
          write(0);
          return counting("created", "apply");
        });
    sheet.time("Apply it unchanged", COMMAND_LINE, count, counting("unchanged", "apply"));
    sheet.time("Diff it unchanged", COMMAND_LINE, count, counting("unchanged", "diff"));
    write(1);
    sheet.time("Diff it with every time changed", COMMAND_LINE, count, counting("updated", "diff"));
    sheet.time(
        "Validate it",
        COMMAND_LINE,
        count,
        number -> shell.number("schedules", "validate -f declared.yaml"));
  }

  private Sheet.Work counting(String outcome, String command) {
    return number ->
        shell
            .json(command + " -f declared.yaml --set " + set)
            .getAsJsonObject("schedules")
            .get(outcome)
            .getAsLong();
  }

  private void write(int minutesLater) throws IOException {
    ApplyFiles.write(
        shell.folder.resolve("declared.yaml"),
        count,
        i ->
            Belfry.schedule(set + "/job-" + i)
                .when(Schedules.restingCron(i + minutesLater))
                .topic("resting")
                .payload(Schedules.payload(i, 12))
                .build());
  }
}
