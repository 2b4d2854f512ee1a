package io.belfry.examples;

import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.node.testing.ChildProcess;
import io.belfry.node.testing.FreePorts;
import io.belfry.node.testing.Processes;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/** The archive, unpacked far from the source tree, with its {@code belfry dev} running. */
final class Installation implements AutoCloseable {
  static final String VERSION = System.getProperty("belfry.version");

  final Processes processes = new Processes();
  final Path folder;
  final Path home;
  final String server;
  final String kafka;

  /** Gives all tests the same installation, and closes it after the last. */
  static final class Shared implements ParameterResolver {
    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
      return parameter.getParameter().getType() == Installation.class;
    }

    @Override
    public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
      return context
          .getRoot()
          .getStore(ExtensionContext.Namespace.GLOBAL)
          .getOrComputeIfAbsent(Installation.class, unused -> new Installation());
    }
  }

  private Installation() {
    Path archive = Path.of("../scheduler-node/target/belfry-" + VERSION + ".tar.gz");
    try {
      folder = Files.createTempDirectory("belfry-archive");
      home = folder.resolve("belfry-" + VERSION);
      outputOf(processes.program("tar", "xzf", archive.toAbsolutePath(), "-C", folder));
      Files.createSymbolicLink(folder.resolve("link"), home.resolve("bin/belfry"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    int port = FreePorts.block(4);
    server = FreePorts.HOST + ":" + port;
    kafka = FreePorts.HOST + ":" + (port + 2);
    start(List.of("BELFRY_JAVA_OPTS=-Xmx512m -XX:TieredStopAtLevel=1"), "dev", "--port", port)
        .awaitReady();
  }

  /** Runs a command that must succeed without a word on standard error, and returns its output. */
  String belfry(Object... arguments) {
    ChildProcess command = start(List.of(), arguments);
    String output = outputOf(command);
    assertThat(command.stderr()).isEmpty();
    return output;
  }

  /** Starts a command with these further variables, each as {@code NAME=VALUE}. */
  ChildProcess start(List<String> variables, Object... arguments) {
    var words = new ArrayList<Object>();
    words.add("JAVA_HOME=" + System.getProperty("java.home"));
    words.add("XDG_CACHE_HOME=" + folder);
    words.add("BELFRY_SERVER=" + server);
    words.addAll(variables);
    words.add(folder.resolve("link"));
    words.addAll(List.of(arguments));
    return processes.program("env", words.toArray());
  }

  /** Waits for a process that must succeed. */
  static String outputOf(ChildProcess process) {
    assertThat(process.awaitExit()).as("%s%n%s", process, process.output()).isZero();
    return process.stdout();
  }

  @Override
  public void close() {
    processes.program("rm", "-rf", folder).awaitExit();
    processes.close();
  }
}
