package io.belfry.core.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import io.belfry.core.shard.StateRecord;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * A record of format 1, from a line of a {@code .records} file: topic, shard, key, value in hex.
 */
public record Fixture(String topic, int shard, String key, ByteString value) {
  public static final Path FOLDER = Path.of("src", "test", "resources", "format-1");

  public static List<Fixture> read(Path file) {
    return lines(file).stream()
        .map(line -> line.split(" ", -1))
        .map(
            words ->
                new Fixture(
                    words[0], Integer.parseInt(words[1]), words[2], ByteString.fromHex(words[3])))
        .toList();
  }

  /** Without comments. */
  public static List<String> lines(Path file) {
    try {
      return Files.readAllLines(file).stream().filter(line -> !line.startsWith("#")).toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public StateRecord toState() {
    return new StateRecord(key.getBytes(UTF_8), value.toByteArray());
  }
}
