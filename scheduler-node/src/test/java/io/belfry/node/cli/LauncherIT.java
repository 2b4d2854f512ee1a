package io.belfry.node.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The {@code belfry} script, in a tree of its own with stand-ins for Java and Maven. */
@Timeout(120)
class LauncherIT {
  private static final String MAVEN =
      """
      [ "$2" = -v ] && echo "Apache Maven ${MAVEN_VERSION:-3.9.9}" && exit
      echo compiling
      cat >/dev/null
      echo >>builds
      mkdir -p scheduler-node/target/lib
      : >scheduler-node/target/belfry.jar
      sleep "${BUILD_SECONDS:-0}"
      exit "${BUILD_STATUS:-0}"
      """;

  @TempDir Path folder;
  private final Map<String, String> environment = new HashMap<>();
  private Path tree;
  private Path source;

  @BeforeEach
  void makeTree() throws IOException {
    tree = folder.resolve("my belfry");
    source = write(tree.resolve("proto/src/main/A.java"), "");
    age(source, Duration.ofHours(2));
    script(tree.resolve("belfry"), Files.readString(Path.of("..", "belfry")));
    try (var scripts = Files.list(Path.of("src/main/sh"))) {
      for (Path file : scripts.toList()) {
        write(tree.resolve("scheduler-node").resolve(file), Files.readString(file));
      }
    }
    script(folder.resolve("bin/mvn"), MAVEN);
    script(folder.resolve("my jdk/bin/java"), "printf '[%s]' \"$@\"; cat");
    write(folder.resolve("my jdk/release"), "JAVA_VERSION=\"17.0.1\"\n");
    Files.createSymbolicLink(folder.resolve("bin/belfry"), Path.of("../my belfry/belfry"));
    environment.put("PATH", folder.resolve("bin") + File.pathSeparator + System.getenv("PATH"));
    environment.put("JAVA_HOME", folder.resolve("my jdk").toString());
    // ArchiveIT tests class-data sharing, with a real Java.
    environment.put("JDK_JAVA_OPTIONS", "-Xshare:off");
  }

  @Test
  void buildsOnceAndPassesEverythingOn() throws IOException {
    environment.put("BELFRY_JAVA_OPTS", "-Xmx1g -XX:+UseZGC *");
    environment.put("BELFRY_CLASSPATH", "my jars/*");

    Outcome first = finish(start("next", "* * * * *", ""));

    assertThat(first.text())
        .endsWith(
            "[-Xmx1g][-XX:+UseZGC][*][-cp][%s:my jars/*][%s][next][* * * * *][]input"
                .formatted(jar().toRealPath(), Main.class.getName()))
        .doesNotContain("Serial");
    assertThat(first.err()).contains("compiling");
    assertThat(finish(start()).err()).isEmpty();
    assertThat(builds()).isOne();
  }

  @Test
  void buildsAgainWhenASourceIsNewer() throws IOException {
    finish(start()).text();
    age(jar(), Duration.ofHours(3));

    finish(start()).text();

    assertThat(builds()).isEqualTo(2);
  }

  @Test
  void generatedCodeIsDroppedOnlyWhenAProtoFileHasChanged() throws IOException {
    Path proto = write(tree.resolve("proto/src/main/a.proto"), "message Old {}");
    finish(start()).text();
    Path generated = write(tree.resolve("proto/target/generated-sources/Old.java"), "");

    age(jar(), Duration.ofHours(3));
    finish(start()).text();
    assertThat(generated).exists();

    write(proto, "message New {}");
    age(jar(), Duration.ofHours(3));
    finish(start()).text();
    assertThat(generated).doesNotExist();
  }

  @Test
  void aSourceFromTheFutureIsBuiltOnlyWhenItChanges() throws IOException {
    age(source, Duration.ofDays(-1));
    finish(start()).text();
    finish(start()).text();
    assertThat(builds()).isOne();

    age(write(source, "changed"), Duration.ofDays(-1));
    finish(start()).text();
    assertThat(builds()).isEqualTo(2);
  }

  @Test
  void severalAtOnceShareOneBuild() throws IOException {
    environment.put("BUILD_SECONDS", "1");

    for (Process process : List.of(start(), start(), start())) {
      assertThat(finish(process).text()).contains("[-cp]");
    }

    assertThat(builds()).isOne();
  }

  @Test
  void theJarOfAFailedBuildIsNotRunAndADeadBuildHoldsNobodyUp() throws IOException {
    environment.put("BUILD_STATUS", "1");
    Process failing = start();
    assertThat(finish(failing).err()).endsWith("belfry: the build failed\n");
    Files.createSymbolicLink(
        jar().resolveSibling("launcher.lock"), Path.of(String.valueOf(failing.pid())));
    environment.remove("BUILD_STATUS");

    finish(start()).text();

    assertThat(builds()).isEqualTo(2);
  }

  @Test
  void oldOrMissingToolsGetOneLine() throws IOException {
    environment.put("MAVEN_VERSION", "3.5.4");
    finish(start()).failedWith(1, "Maven 3.6.3 or later", "3.5.4");

    write(folder.resolve("my jdk/release"), "JAVA_VERSION=\"1.8.0_392\"\n");
    finish(start()).failedWith(1, "Java 17 or later", "1.8.0_392");

    environment.put("JAVA_HOME", folder.toString());
    finish(start()).failedWith(1, "has no bin/java");
  }

  private Process start(String... arguments) throws IOException {
    var command = new ArrayList<>(List.of(folder.resolve("bin/belfry").toString()));
    command.addAll(List.of(arguments));
    var builder = new ProcessBuilder(command).directory(folder.toFile());
    builder.environment().putAll(environment);
    return builder
        .redirectInput(write(Files.createTempFile(folder, "input", ""), "input").toFile())
        .start();
  }

  private static Outcome finish(Process process) throws IOException {
    String out = new String(process.getInputStream().readAllBytes(), UTF_8);
    String err = new String(process.getErrorStream().readAllBytes(), UTF_8);
    return new Outcome(process.onExit().join().exitValue(), out, err);
  }

  private Path jar() {
    return tree.resolve("scheduler-node/target/belfry.jar");
  }

  private int builds() throws IOException {
    return Files.readAllLines(tree.resolve("builds")).size();
  }

  private static void age(Path file, Duration age) throws IOException {
    Files.setLastModifiedTime(file, FileTime.from(Instant.now().minus(age)));
  }

  private static void script(Path file, String body) throws IOException {
    assertThat(write(file, "#!/bin/sh\n" + body).toFile().setExecutable(true)).isTrue();
  }

  private static Path write(Path file, String text) throws IOException {
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }
}
