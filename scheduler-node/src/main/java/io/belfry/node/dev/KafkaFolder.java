package io.belfry.node.dev;

import io.belfry.node.StartupException;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.metadata.properties.PropertiesUtils;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.common.MetadataVersion;

/** Formats a broker's folder so that a crash leaves it either whole or untouched. */
final class KafkaFolder {
  private static final String IDENTITY = "meta.properties";

  private KafkaFolder() {}

  /** Refuses a folder that holds somebody else's files, or that Kafka's settings cannot name. */
  static Path requireUsable(Path folder) {
    Path absolute = folder.toAbsolutePath();
    if (absolute.toString().contains(",")) {
      throw new StartupException(
          "Kafka cannot use %s, as the path has a comma; choose another folder with --data"
              .formatted(absolute));
    }
    String[] files = absolute.toFile().list();
    if (files != null && files.length > 0 && !Files.exists(absolute.resolve(IDENTITY))) {
      throw new StartupException(
          "%s holds files that are not a Kafka's; choose another folder with --data"
              .formatted(absolute));
    }
    return absolute;
  }

  /** Formats the folder unless it is formatted, and returns the cluster id that it then has. */
  static String prepare(Path folder, int nodeId, String newClusterId) throws Exception {
    if (!Files.exists(folder.resolve(IDENTITY))) {
      Path staging = folder.resolveSibling("." + folder.getFileName() + ".formatting");
      Utils.delete(staging.toFile());
      new Formatter()
          .setPrintStream(
              new PrintStream(OutputStream.nullOutputStream(), false, StandardCharsets.UTF_8))
          .setClusterId(newClusterId)
          .setNodeId(nodeId)
          .setControllerListenerName(EmbeddedKafka.CONTROLLER_LISTENER)
          .setReleaseVersion(MetadataVersion.LATEST_PRODUCTION)
          .setFeatureLevel("transaction.version", (short) 2)
          .addDirectory(staging.toString())
          .setMetadataLogDirectory(staging.toString())
          .run();
      try (var files = Files.newDirectoryStream(staging)) {
        for (Path file : files) {
          Utils.flushFileIfExists(file);
        }
      }
      Utils.flushDir(staging);
      Files.deleteIfExists(folder);
      Files.move(staging, folder, StandardCopyOption.ATOMIC_MOVE);
    }
    flushParents(folder);
    return PropertiesUtils.readPropertiesFile(folder.resolve(IDENTITY).toString())
        .getProperty("cluster.id");
  }

  /**
   * A new folder lasts only once its parent is flushed, and any that we may write to may be new.
   */
  private static void flushParents(Path folder) throws IOException {
    for (Path parent = folder.toRealPath().getParent();
        parent != null && Files.isWritable(parent) && Files.isReadable(parent);
        parent = parent.getParent()) {
      Utils.flushDir(parent);
    }
  }
}
