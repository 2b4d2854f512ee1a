package io.belfry.node.cli;

import com.google.gson.JsonObject;
import io.belfry.core.backup.Inventory;
import io.belfry.node.NodeSettings;
import io.belfry.node.backup.BackupException;
import io.belfry.node.backup.Export;
import io.belfry.node.backup.Restore;
import io.belfry.node.backup.Summary;
import io.belfry.node.cli.input.BadInput;
import io.belfry.node.cli.input.Key;
import io.belfry.node.cli.input.Values;
import io.belfry.node.cli.output.Formats;
import io.belfry.node.cli.output.Terminal;
import io.belfry.node.log.KafkaSettings;
import io.belfry.wire.Millis;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;

/** {@code belfry export} and {@code belfry restore}, which speak to Kafka and to no node. */
final class BackupCommands {
  private static final Key FORCE = Key.toggle("force", "Replace FILE if it exists.");
  private static final Key CHECK =
      Key.toggle("check", "Only check that FILE is whole, and say what it holds. Needs no Kafka.");
  private static final Key SHARDS =
      Key.text(
          "shards",
          "N",
          "How many shards the cluster gets. Default: those of its state topic, or else of FILE.");

  private interface Step {
    void run(Invocation invocation, Path file) throws IOException;
  }

  private BackupCommands() {}

  static List<Command> all() {
    return List.of(
        new Command(
                "export",
                "Save a cluster's schedules, calendars and open runs in a file.",
                "It reads Kafka, so the nodes may be stopped or running.")
            .argument("FILE", "1", "Where to write, or - for standard output.")
            .options(FORCE)
            .settings(KafkaKeys.ALL)
            .settings(Invocation.OUTPUT)
            .examples("belfry export schedules.belfry --kafka localhost:7422")
            .does(invocation -> run(invocation, BackupCommands::export)),
        new Command(
                "restore",
                "Fill a new cluster from an export, before its nodes start.",
                "If it is interrupted, run it again.")
            .argument("FILE", "1", "What `belfry export` wrote, or - for standard input.")
            .options(CHECK)
            .settings(KafkaKeys.ALL)
            .settings(SHARDS, Invocation.OUTPUT)
            .examples(
                "belfry restore schedules.belfry --kafka localhost:7422 --prefix new --shards 16",
                "belfry restore schedules.belfry --check")
            .does(invocation -> run(invocation, BackupCommands::restore)));
  }

  private static void run(Invocation invocation, Step action) {
    try {
      if (isPiped(invocation)) {
        withTemporaryFile(invocation, action);
      } else {
        action.run(invocation, fileOf(invocation.name()));
      }
    } catch (IOException e) {
      invocation.terminal().error("cannot pass the export through a temporary file: " + e);
      invocation.endWith(ExitCode.FAILED);
    } catch (BackupException e) {
      invocation.terminal().error(String.valueOf(e.getMessage()));
      invocation.endWith(
          switch (e.fault()) {
            case FILE -> ExitCode.BAD_INPUT;
            case CLUSTER -> ExitCode.CONFLICT;
            case KAFKA_SILENT -> ExitCode.UNAVAILABLE;
            case OTHER -> ExitCode.FAILED;
          });
    }
  }

  /** An export is whole before any of it is passed on, and a restore reads its file twice. */
  private static void withTemporaryFile(Invocation invocation, Step action) throws IOException {
    Path folder = Files.createTempDirectory("belfry-");
    Path file = folder.resolve("export");
    folder.toFile().deleteOnExit();
    file.toFile().deleteOnExit();
    action.run(invocation, file);
  }

  private static boolean isPiped(Invocation invocation) {
    return invocation.name().equals("-");
  }

  private static void export(Invocation invocation, Path file) throws IOException {
    KafkaSettings kafka = KafkaKeys.read(invocation.values());
    if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
      if (!Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
        throw new BadInput(file + ": is not a plain file");
      }
      // After a loss, the export of an empty cluster must not take the last good one's place.
      if (!invocation.values().isOn(FORCE)) {
        throw new BadInput(file + ": exists; choose another name, or replace it with --force");
      }
    }
    Summary summary = Export.run(kafka, file, invocation.terminal()::note);
    if (isPiped(invocation)) {
      // System.out would hide a failure.
      Files.copy(file, new FileOutputStream(FileDescriptor.out));
      invocation.terminal().note("Exported " + describe(summary.inventory()) + ".");
    } else {
      show(invocation, "Exported", summary, " to " + file, summary.header().getShards());
    }
  }

  private static void restore(Invocation invocation, Path file) throws IOException {
    if (isPiped(invocation)) {
      Files.copy(System.in, file);
    }
    Values values = invocation.values();
    if (values.isOn(CHECK)) {
      Summary summary = Restore.check(file, invocation.terminal()::note);
      show(invocation, "The file holds", summary, "", summary.header().getShards());
      return;
    }
    KafkaSettings kafka = KafkaKeys.read(values);
    var shards = values.number(SHARDS, 1, NodeSettings.MAX_SHARDS);
    Restore.Done done = Restore.run(kafka, file, shards, invocation.terminal()::note);
    if (done.requestIdsLeftOut() > 0) {
      invocation.warn(
          "there was no room for the oldest %s; a repeat of such a request would count as new"
              .formatted(Formats.count(done.requestIdsLeftOut(), "request id")));
    }
    String where = " under the prefix " + kafka.topics().prefix();
    show(invocation, "Restored", done.file(), where, done.shards());
  }

  private static void show(
      Invocation invocation, String verb, Summary summary, String where, int shards) {
    Inventory held = summary.inventory();
    String time = Formats.utc(Millis.toTimestamp(summary.header().getTimeMillis()));
    invocation.print(
        () -> {
          var json = new JsonObject();
          json.addProperty("exportTime", time);
          json.addProperty("exportedPrefix", summary.header().getPrefix());
          json.addProperty("shards", shards);
          json.addProperty("schedules", held.schedules());
          json.addProperty("calendars", held.calendars());
          json.addProperty("queues", held.queues());
          json.addProperty("openRuns", held.openRuns());
          json.addProperty("deadLetters", held.deadLetters());
          return json;
        },
        () -> {
          Terminal terminal = invocation.terminal();
          terminal.line(
              "%s %s on %s%s."
                  .formatted(verb, describe(held), Formats.count(shards, "shard"), where));
          terminal.line(
              "The export is of %s at %s. What that cluster fires later, a restored one fires again."
                  .formatted(summary.header().getPrefix(), time));
        });
  }

  private static String describe(Inventory held) {
    return "%s, %s, %s and %s"
        .formatted(
            Formats.count(held.schedules(), "schedule"),
            Formats.count(held.calendars(), "calendar"),
            Formats.count(held.openRuns(), "open run"),
            Formats.count(held.deadLetters(), "dead letter"));
  }

  private static Path fileOf(String text) {
    if (text.isEmpty()) {
      throw new BadInput("FILE: is empty");
    }
    try {
      return Path.of(text);
    } catch (InvalidPathException e) {
      throw new BadInput("FILE: is not a path that this system and locale allow");
    }
  }
}
