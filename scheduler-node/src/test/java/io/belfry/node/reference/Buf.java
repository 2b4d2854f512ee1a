package io.belfry.node.reference;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.node.testing.Programs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** What a run of {@code buf} printed and how it ended. */
record Buf(int exitCode, String output) {
  static final Path PROTO = Path.of("..", "proto").toAbsolutePath().normalize();

  /** The exit code for files that break a rule, as against a run that failed. */
  private static final int FINDINGS = 100;

  static Buf run(Path folder, String... arguments) throws IOException {
    Programs.need("buf");
    var command = new ArrayList<>(List.of("buf"));
    command.addAll(List.of(arguments));
    Process buf =
        new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true).start();
    String output = new String(buf.getInputStream().readAllBytes(), UTF_8);
    return new Buf(buf.onExit().join().exitValue(), output);
  }

  /** Compiles the proto files, with their comments, to a descriptor set in the target folder. */
  static Path build(Path folder, Path target) throws IOException {
    Path image = target.resolve("image.binpb");
    run(folder, "build", "-o", image.toString()).passed("buf build failed");
    return image;
  }

  void passed(String otherwise) {
    assertThat(exitCode).as("%s%n%s", otherwise, output).isZero();
  }

  void found(String problem) {
    assertThat(output).contains(problem);
    assertThat(exitCode).isEqualTo(FINDINGS);
  }
}
