package io.belfry.node.cli;

import io.belfry.node.cli.input.Key;
import java.util.List;
import java.util.function.Supplier;

/** Every command there is. Each group is built on demand, since that loads what it needs. */
final class Commands {
  static final Key VERSION = Key.toggle("version", "Show the version.").or('V');

  /** Commands that must start quickly, in the order of the help. Keep heavy ones last. */
  private static final List<Supplier<List<Command>>> CLIENTS =
      List.of(
          EditCommands::all,
          ControlCommands::all,
          RunCommands::all,
          QueryCommands::all,
          HistoryCommands::all,
          ApplyCommands::all,
          () ->
              List.of(
                  NextCommand.command(),
                  TokenCommand.command(),
                  CalendarCommands.group(),
                  QueueCommands.group(),
                  CompletionCommand.command()),
          () -> List.of(ImportCommands.group()));

  private Commands() {}

  static Command all() {
    Command root =
        root()
            .subcommands(
                List.of(DevCommand.command(), NodeCommand.command(), WorkerCommand.command()));
    CLIENTS.forEach(group -> root.subcommands(group.get()));
    root.subcommands(List.of(KafkaCommands.group()));
    return root.subcommands(BackupCommands.all());
  }

  /** Enough of the commands to parse a line that starts with this word. */
  static Command startingWith(String word) {
    for (var group : CLIENTS) {
      for (Command command : group.get()) {
        if (command.name().equals(word)) {
          return root().subcommands(List.of(command));
        }
      }
    }
    return all();
  }

  private static Command root() {
    return new Command("belfry", "A distributed scheduler that fires every schedule exactly once.")
        .options(VERSION)
        .examples(
            "belfry dev",
            "belfry create hello --when \"every 1s\" --handler echo",
            "belfry watch",
            "belfry create --help");
  }
}
