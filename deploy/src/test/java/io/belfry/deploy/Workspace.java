package io.belfry.deploy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.google.common.collect.Lists;
import io.belfry.node.Ports;
import io.belfry.node.StartupException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.kafka.common.utils.Utils;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** What all these tests need: the repository's files, folders, ports and patience. */
final class Workspace {
  static final Path ROOT = Path.of("").toAbsolutePath().getParent();
  static final Path CHART = ROOT.resolve("helm");
  static final Path RESOURCES = ROOT.resolve("deploy/src/test/resources");
  static final String VERSION = System.getProperty("belfry.version");
  static final String LOOPBACK = "127.0.0.1";
  static final Duration PATIENCE = Duration.ofMinutes(3);

  private static final Path SCRATCH = ROOT.resolve("deploy/target/it");
  private static final YAMLMapper YAML = new YAMLMapper();
  private static int folders;

  private Workspace() {}

  /** A new folder, kept until the next run. */
  static synchronized Path folder(String name) {
    try {
      if (folders++ == 0) {
        Utils.delete(SCRATCH.toFile());
      }
      return Files.createDirectories(SCRATCH.resolve("%03d-%s".formatted(folders, name)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Path write(Path file, String text, OpenOption... options) {
    try {
      Files.createDirectories(file.getParent());
      return Files.writeString(file, text, options);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static void append(Path file, String text) {
    write(file, text, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
  }

  static String read(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The documents of a YAML or JSON text. */
  static List<JsonNode> parseAll(String text) {
    try (var documents = YAML.readerFor(JsonNode.class).<JsonNode>readValues(text)) {
      return Lists.newArrayList(documents);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static JsonNode parse(String text) {
    return parseAll(text).get(0);
  }

  /** The texts in a list. */
  static List<String> texts(JsonNode list) {
    return list.valueStream().map(JsonNode::asText).toList();
  }

  /** The first of this many free ports, below those of outgoing connections. */
  static int freePorts(int count) {
    for (int tries = 0; ; tries++) {
      int first = ThreadLocalRandom.current().nextInt(10_000, 32_000);
      try {
        for (int port = first; port < first + count; port++) {
          Ports.requireFree(LOOPBACK, port, "a test");
        }
        return first;
      } catch (StartupException taken) {
        if (tries == 100) {
          throw taken;
        }
      }
    }
  }

  static ConditionFactory await(String what) {
    return Awaitility.await(what)
        .atMost(PATIENCE)
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(400))
        .pollInSameThread();
  }
}
