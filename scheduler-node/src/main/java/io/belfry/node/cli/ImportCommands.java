package io.belfry.node.cli;

import io.belfry.core.recurrence.Zones;
import io.belfry.node.cli.input.BadInput;
import io.belfry.node.cli.input.ImportFiles;
import io.belfry.node.cli.input.Key;
import io.belfry.node.cli.input.Place;
import io.belfry.node.cli.input.Values;
import io.belfry.node.cli.output.ApplyWriter;
import io.belfry.node.cli.output.Formats;
import io.belfry.node.cli.output.Terminal;
import io.belfry.node.importers.CronJobs;
import io.belfry.node.importers.Crontabs;
import io.belfry.node.importers.Imported;
import io.belfry.node.importers.Options;
import io.belfry.node.importers.QuartzDatabase;
import io.belfry.node.importers.QuartzImport;
import io.belfry.node.importers.WorkerFiles;
import io.belfry.wire.Names;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.BiFunction;

/** {@code belfry import}. */
final class ImportCommands {
  private static final Key ZONE =
      Key.text("zone", "ZONE", "The zone of the jobs that name none. Required if there are any.");
  private static final Key NAMESPACE =
      Key.text("namespace", "NAME", "The namespace of the jobs that name none. Default: default.");
  private static final Key SYSTEM =
      Key.toggle("system", "Each job names its user. Assumed for etc/crontab and in cron.d.");
  private static final Key WORKER_CONFIG =
      Key.text(
          "worker-config",
          "FILE",
          "Where to save the configuration for `belfry worker`. Default: worker.yaml.");
  private static final Key USER = Key.text("user", "NAME", "The database user. It only selects.");
  private static final Key PASSWORD_FILE =
      Key.text("password-file", "FILE", "Has the user's password; - is standard input.");
  private static final Key TABLE_PREFIX =
      Key.text("table-prefix", "TEXT", "Quartz's tablePrefix, with any schema. Default: QRTZ_.");
  private static final Key SCHEDULER =
      Key.text("scheduler", "NAME", "Quartz's instanceName, if the tables hold several.");
  private static final Key MISFIRE_THRESHOLD =
      Key.text("misfire-threshold", "DURATION", "Quartz's misfireThreshold. Default: 1m.");

  /** `apply` counts comments towards the size of the schedule before them, even when escaped. */
  private static final int MAX_COMMENT_CHARACTERS = 200_000;

  private ImportCommands() {}

  static Command group() {
    return new Command(
            "import",
            "Turn the jobs of cron, Kubernetes or Quartz into a file for `belfry apply`.",
            "It needs no server. The file goes to standard output, and what cannot be carried over"
                + " is listed on standard error.")
        .subcommands(List.of(crontab(), kubernetes(), quartz()));
  }

  private static Command crontab() {
    var command =
        new Command("crontab", "Import crontabs, with a worker's configuration for their commands.")
            .argument("FILE", "1..*", "A user's or a system crontab; - is standard input.")
            .options(SYSTEM, WORKER_CONFIG)
            .examples(
                "crontab -l | belfry import crontab - --zone Europe/Zurich > schedules.yaml",
                "belfry import crontab /etc/crontab /etc/cron.d/* --zone UTC > schedules.yaml");
    return importing(
        command,
        "cron",
        (invocation, options) -> {
          var values = invocation.values();
          Path workerFile = values.path(WORKER_CONFIG).orElse(Path.of("worker.yaml"));
          var crontabs = Crontabs.read(files(invocation), values.isOn(SYSTEM), workerFile, options);
          WorkerFiles.save(crontabs.workers());
          return crontabs.imported();
        });
  }

  private static Command kubernetes() {
    var command =
        new Command("kubernetes", "Import Kubernetes CronJobs.")
            .argument("FILE", "1..*", "Manifests, a folder of them, or - for standard input.")
            .examples(
                "kubectl get cronjobs -A -o yaml | belfry import kubernetes - --zone UTC > schedules.yaml");
    return importing(
        command, "kubernetes", (invocation, options) -> CronJobs.read(files(invocation), options));
  }

  private static Command quartz() {
    var command =
        new Command(
                "quartz",
                "Import a Quartz JDBC job store, which is only read.",
                "For a database other than PostgreSQL, name its driver's jar in BELFRY_CLASSPATH.")
            .argument("URL", "1", "The JDBC URL, without a password.")
            .options(USER, PASSWORD_FILE, TABLE_PREFIX, SCHEDULER, MISFIRE_THRESHOLD)
            .examples(
                "belfry import quartz jdbc:postgresql://db/app --user reader --password-file secret > schedules.yaml");
    return importing(command, "quartz", ImportCommands::readQuartz);
  }

  private static Imported readQuartz(Invocation invocation, Options options) {
    var values = invocation.values();
    Duration threshold = values.duration(MISFIRE_THRESHOLD).orElse(QuartzImport.USUAL_THRESHOLD);
    if (threshold.toSeconds() < 1 || threshold.toDays() > 366) {
      throw values.bad(MISFIRE_THRESHOLD, "must be from 1s to 366d");
    }
    var database =
        new QuartzDatabase(
            invocation.name(),
            values.text(USER),
            values.path(PASSWORD_FILE).map(ImportFiles::password),
            values.text(TABLE_PREFIX).orElse("QRTZ_"),
            values.text(SCHEDULER));
    return QuartzImport.read(database, threshold, options);
  }

  private static Command importing(
      Command command, String usualQueue, BiFunction<Invocation, Options, Imported> importer) {
    Key queue = Key.text("queue", "NAME", "The handlers' queue. Default: " + usualQueue + ".");
    return command
        .options(ZONE, NAMESPACE, queue)
        .does(
            invocation -> {
              var values = invocation.values();
              var options =
                  new Options(
                      values.parsed(ZONE, text -> Zones.parse("", text)),
                      values
                          .parsed(NAMESPACE, text -> Names.namespace("", text))
                          .orElse(Names.DEFAULT),
                      values.parsed(queue, text -> Names.queue("", text)).orElse(usualQueue),
                      System.currentTimeMillis());
              try {
                print(importer.apply(invocation, options), invocation.terminal());
              } catch (Options.MissingZone e) {
                throw new BadInput(String.valueOf(e.getMessage()));
              } catch (QuartzDatabase.Failure e) {
                invocation.terminal().error(String.valueOf(e.getMessage()));
                invocation.endWith(ExitCode.FAILED);
              }
            });
  }

  /** A file that is named twice is read once. */
  private static List<Path> files(Invocation invocation) {
    Key key = Key.list("file", "", "");
    Place place = unused -> "FILE";
    return new Values(place)
        .put(key, place, invocation.arguments()).paths(key).stream()
            .map(Path::normalize)
            .distinct()
            .toList();
  }

  private static void print(Imported imported, Terminal terminal) {
    int leftOut = imported.report().leftOutCount();
    List<String> report = imported.report().lines();
    // A file with no schedules would let `apply --prune` delete everything.
    if (imported.schedules().isEmpty()) {
      report.forEach(terminal::note);
      throw new BadInput("the input holds no jobs" + (leftOut == 0 ? "" : " that can be imported"));
    }
    String summary =
        "Imported %s, and left out %s."
            .formatted(Formats.count(imported.schedules().size(), "schedule"), leftOut);
    var writer = new ApplyWriter(terminal::line);
    writer.schedules(imported.schedules());
    terminal.line("");
    writer.comment(summary);
    if (report.stream().mapToLong(String::length).sum() <= MAX_COMMENT_CHARACTERS) {
      report.forEach(writer::comment);
    } else {
      writer.comment("The report is too long for this file. Standard error had all of it.");
    }
    terminal.note(summary);
    report.forEach(terminal::note);
  }
}
