package io.belfry.benchmarks.wide;

import io.belfry.benchmarks.belfry.Schedules;
import io.belfry.benchmarks.quartz.Quartz;
import io.belfry.benchmarks.rig.Rig;
import io.belfry.benchmarks.sql.Postgres;
import java.io.IOException;
import java.nio.file.Files;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** {@code belfry import}, from each kind of source. It needs no server. */
final class Imports {
  private static final String CRON_JOB =
      """
      ---
      apiVersion: batch/v1
      kind: CronJob
      metadata:
        name: job-%d
      spec:
        schedule: "%s"
        concurrencyPolicy: Forbid
        jobTemplate:
          spec:
            template:
              spec:
                restartPolicy: Never
                containers:
                  - name: report
                    image: report:1
                    args: [--all]\
      """;

  /** Makes a source, and returns the arguments that name it. */
  private interface Source {
    String make(int number) throws Exception;
  }

  private final Rig rig;
  private final Shell shell;
  private final Sheet sheet;
  private final int count;
  private Postgres.@Nullable Address database;

  Imports(Rig rig, Shell shell, Sheet sheet, int count) {
    this.rig = rig;
    this.shell = shell;
    this.sheet = sheet;
    this.count = count;
  }

  void measure() throws InterruptedException {
    time(
        "a crontab",
        number -> {
          Files.createDirectory(shell.folder.resolve("workers" + number));
          return file("crontab", i -> Schedules.restingCron(i) + " /bin/report " + i)
              + " --worker-config workers"
              + number
              + "/worker.yaml";
        });
    time(
        "Kubernetes CronJobs",
        number -> file("kubernetes", i -> CRON_JOB.formatted(i, Schedules.restingCron(i))));
    time("a Quartz job store", number -> jobStore());
  }

  private void time(String what, Source source) throws InterruptedException {
    sheet.prepareAndTime(
        "Import " + what,
        Sheet.COMMAND_LINE,
        count,
        number -> {
          String words = "import " + source.make(number) + " --zone UTC";
          return same -> shell.lines("- name: ", words);
        });
  }

  private String file(String kind, IntFunction<String> job) throws IOException {
    Files.write(shell.folder.resolve(kind), IntStream.range(0, count).mapToObj(job).toList());
    return kind + " " + kind;
  }

  private String jobStore() throws Exception {
    if (database == null) {
      database = Postgres.start(rig);
      Quartz.fill(database, count);
      Files.writeString(shell.folder.resolve("password"), database.password());
    }
    return "quartz " + database.url() + " --user " + Postgres.USER + " --password-file password";
  }
}
