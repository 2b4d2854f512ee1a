package io.belfry.benchmarks.wide;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.belfry.benchmarks.belfry.Cluster;
import io.belfry.benchmarks.belfry.Launcher;
import io.belfry.benchmarks.rig.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Runs commands against a cluster, one at a time. Their words are separated by spaces. */
final class Shell {
  final Path folder;
  final Path output;
  private final Cluster cluster;

  Shell(Cluster cluster) {
    this.cluster = cluster;
    folder = cluster.rig.folder();
    output = folder.resolve("command.out");
  }

  /** Returns how many lines of its output hold this text. */
  long lines(String text, String words) throws IOException, InterruptedException {
    start(words).awaitSuccess();
    try (Stream<String> lines = Files.lines(output)) {
      return lines.filter(line -> line.contains(text)).count();
    }
  }

  /** Returns a number from the top level of its JSON. */
  long number(String field, String words) throws IOException, InterruptedException {
    return json(words).get(field).getAsLong();
  }

  JsonObject json(String words) throws IOException, InterruptedException {
    start(words + " --output json").awaitSuccess();
    return JsonParser.parseString(Files.readString(output)).getAsJsonObject();
  }

  Child start(String words) throws IOException {
    return cluster.rig.start("command", command(words).redirectOutput(output.toFile()));
  }

  /** It runs in the rig's folder, so files there need no path. */
  ProcessBuilder command(String words) {
    var command = Launcher.command(List.of(), words.split(" ", -1));
    command.environment().put("BELFRY_SERVER", cluster.server);
    return command.directory(folder.toFile());
  }
}
