package io.belfry.node.cli.input;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Reads the files that {@code belfry import} is given. */
public final class ImportFiles {
  private static final int MAX_TEXT_KIBIBYTES = 64 * 1024;
  private static final int MAX_PASSWORD_KIBIBYTES = 16;
  private static final String RESOURCE = "a Kubernetes resource, with \"kind:\" and \"metadata:\"";

  private ImportFiles() {}

  /** Gives each line of a text file, without its indentation. */
  public static void forEachLine(Path file, BiConsumer<String, Place.Line> action) {
    String name = InputFiles.nameOf(file);
    var lines = InputFiles.text(file, MAX_TEXT_KIBIBYTES).lines().iterator();
    for (int number = 1; lines.hasNext(); number++) {
      action.accept(lines.next().stripLeading(), new Place.Line(name, number));
    }
  }

  /** The first line of a file. */
  public static String password(Path file) {
    return InputFiles.text(file, MAX_PASSWORD_KIBIBYTES).lines().findFirst().orElse("");
  }

  /**
   * Gives each Kubernetes resource of a YAML or JSON file, or a folder: its documents, or their
   * items if they are lists. Only one resource is in memory at a time.
   */
  public static void forEachResource(Path path, Consumer<Field> action) {
    InputFiles.filesIn(path, List.of(".yaml", ".yml", ".json"))
        .forEach(file -> readResources(file, action));
  }

  private static void readResources(Path file, Consumer<Field> action) {
    InputFiles.read(
        file,
        in -> {
          var yaml = new YamlFile(InputFiles.nameOf(file), in);
          return yaml.forEachDocument(() -> readDocument(yaml, action));
        });
  }

  private static void readDocument(YamlFile yaml, Consumer<Field> action) {
    var entries = new LinkedHashMap<String, Value.Entry>();
    yaml.forEachKey(
        RESOURCE,
        (key, line) -> {
          if (key.equals("items")) {
            yaml.forEachMapping("resources", item -> action.accept(Field.of(item)));
            entries.put(key, new Value.Entry(line, new Value.Text(line, "", true)));
          } else {
            entries.put(key, new Value.Entry(line, yaml.readValue()));
          }
        });
    if (!entries.isEmpty() && !entries.containsKey("items")) {
      Place.Line start = entries.values().iterator().next().line();
      action.accept(Field.of(new Value.Mapping(start, entries)));
    }
  }
}
