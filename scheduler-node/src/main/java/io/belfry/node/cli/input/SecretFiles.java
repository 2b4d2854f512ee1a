package io.belfry.node.cli.input;

import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Pattern;

/** Reads the files that hold credentials for Kafka and ZooKeeper. No error quotes their content. */
public final class SecretFiles {
  private static final int MAX_KIBIBYTES = 1024;
  private static final Pattern KAFKA_NAME = Pattern.compile("acks|retries|[\\w-]+(\\.[\\w-]+)+");

  private SecretFiles() {}

  /** The entries of the {@code client.properties} that the key names; none if it is not set. */
  public static Map<String, String> kafkaProperties(Values values, Key key) {
    return values.files(key, SecretFiles::kafkaProperties).stream().findAny().orElse(Map.of());
  }

  /** The lines of the file that the key names, but for blank ones. */
  public static List<String> lines(Values values, Key key) {
    return values.files(key, file -> InputFiles.text(file, MAX_KIBIBYTES)).stream()
        .flatMap(String::lines)
        .filter(line -> !line.isBlank())
        .toList();
  }

  private static Map<String, String> kafkaProperties(Path file) {
    var properties = new Properties();
    try {
      properties.load(new StringReader(InputFiles.text(file, MAX_KIBIBYTES)));
    } catch (IOException | IllegalArgumentException e) {
      throw new BadInput(file + ": has a malformed \\u escape; write a backslash as \\\\");
    }
    var entries = new HashMap<String, String>();
    for (String name : properties.stringPropertyNames()) {
      // A stray line may be part of a key or password, and Kafka logs the names it does not know.
      if (!KAFKA_NAME.matcher(name).matches()) {
        throw new BadInput(
            file
                + ": has a line that is not a Kafka property; where a value goes on in the next"
                + " line, end the line with \\");
      }
      entries.put(name, properties.getProperty(name));
    }
    return entries;
  }
}
