package io.belfry.node.cli.input;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** Completes the flags: a flag wins over its variable, and that over the settings file. */
public final class Settings {
  public static final Key CONFIG =
      Key.text("config", "FILE", "A YAML file of settings, named as their flags are.");

  private Settings() {}

  /**
   * Adds to the flags what the environment and the file say about the wanted keys.
   *
   * @param known the settings of every command, since all may share one file
   */
  public static void complete(
      Values flags, List<Key> wanted, Collection<Key> known, Map<String, String> environment) {
    var variables = new Values(Place.ENVIRONMENT);
    var keys = new ArrayList<>(wanted);
    keys.add(CONFIG);
    for (Key key : keys) {
      String text = environment.getOrDefault(key.variable(), "");
      if (!text.isBlank()) {
        boolean repeats = key.shape() == Key.Shape.PAIRS || key.shape() == Key.Shape.LIST;
        variables.put(
            key, Place.ENVIRONMENT, repeats ? text.strip().lines().toList() : List.of(text));
        flags.inherit(key, variables);
      }
    }
    for (Values document : flags.path(CONFIG).map(file -> read(file, known)).orElse(List.of())) {
      wanted.forEach(key -> flags.inherit(key, document));
    }
  }

  private static List<Values> read(Path file, Collection<Key> known) {
    return InputFiles.read(
        file,
        in -> {
          var documents = new ArrayList<Values>();
          var yaml = new YamlFile(InputFiles.nameOf(file), in);
          yaml.forEachDocument(
              () -> {
                var mapping = yaml.readMapping("settings, such as \"port: 7420\"");
                if (!documents.isEmpty()) {
                  throw mapping
                      .place()
                      .bad("a settings file has one document; remove the \"---\" above");
                }
                documents.add(Values.of(mapping, known));
              });
          return documents;
        });
  }
}
