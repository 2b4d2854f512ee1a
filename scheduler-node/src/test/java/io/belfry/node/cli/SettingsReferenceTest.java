package io.belfry.node.cli;

import static io.belfry.node.reference.Generated.row;

import io.belfry.node.cli.input.Key;
import io.belfry.node.reference.Generated;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SettingsReferenceTest {
  private static final String INTRODUCTION =
      """
      # Settings

      These three do the same:

      ```sh
      belfry dev --default-zone Europe/Zurich
      BELFRY_DEFAULT_ZONE=Europe/Zurich belfry dev
      echo 'default-zone: Europe/Zurich' >belfry.yaml && belfry dev --config belfry.yaml
      ```

      A flag wins over its variable, and that over the file that `--config` or `BELFRY_CONFIG` names. All commands can share one file.
      A setting that repeats takes its flag many times, one item a line in its variable, and a list or mapping in the file.
      [Installing](install.md) has the variables that choose Java and its options.
      """;

  @Test
  void thePageIsCurrent() throws IOException {
    var commandsByTable = new LinkedHashMap<String, List<String>>();
    Commands.all().subcommands().forEach(command -> collect("", command, commandsByTable));

    var page = new StringBuilder(INTRODUCTION);
    commandsByTable.forEach(
        (table, commands) -> {
          String names = "`" + String.join("`, `", commands) + "`";
          page.append("\n## ")
              .append(commands.contains("get") ? "Client commands\n\n" + names + "." : names)
              .append("\n\n| Setting | Value | Variable | Meaning |\n|---|---|---|---|\n")
              .append(table);
        });

    Generated.assertPage("settings.md", page.toString());
  }

  private static void collect(String parent, Command command, Map<String, List<String>> tables) {
    String name = parent + command.name();
    if (!command.settings().isEmpty()) {
      var table = new StringBuilder();
      command.settings().forEach(key -> table.append(describe(key, command.keys().contains(key))));
      tables.computeIfAbsent(table.toString(), unused -> new ArrayList<>()).add(name);
    }
    command.subcommands().forEach(subcommand -> collect(name + " ", subcommand, tables));
  }

  private static String describe(Key key, boolean hasFlag) {
    String name = "`" + key.name() + "`";
    if (!hasFlag) {
      return row(name, "in the file only", "", key.help());
    }
    String value =
        switch (key.shape()) {
          case SWITCH -> "a switch";
          case TEXT -> "`" + key.label() + "`";
          case LIST, PAIRS -> "`" + key.label() + "`, repeats";
        };
    for (String other : key.names().subList(1, key.names().size())) {
      name += other.length() == 1 ? "" : " (in the file also `" + other + "`)";
    }
    return row(name, value, "`" + key.variable() + "`", key.help());
  }
}
