package io.belfry.examples;

import static io.belfry.examples.Installation.outputOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.node.testing.ChildProcess;
import io.belfry.node.testing.Eventually;
import io.belfry.node.testing.Programs;
import io.belfry.node.testing.Scratch;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The archive's {@code bin/belfry}, called through a link and from another folder. */
@ExtendWith(Installation.Shared.class)
class ArchiveIT {
  private static final String SHARED = "io.belfry.client.Belfry source: shared objects file";

  private final Installation installed;

  ArchiveIT(Installation installed) {
    this.installed = installed;
  }

  @Test
  void aScheduleFiresAndItsRunSucceeds() {
    installed.belfry("create", "hello", "--when", "every 1s", "--handler", "echo");

    try (ChildProcess watch = installed.start(List.of(), "watch", "hello")) {
      watch.awaitOutput(Pattern.compile("SUCCEEDED"));
    }
    installed.belfry("delete", "hello");
  }

  @Test
  void itKnowsItsVersion() {
    assertThat(installed.belfry("--version")).isEqualTo("belfry " + Installation.VERSION + "\n");
  }

  @Test
  void bashCompletesCommandsAndOptions() {
    Programs.need("bash");
    Path script = installed.home.resolve("share/bash-completion/completions/belfry");
    assertThat(script).hasContent(installed.belfry("completion", "bash"));

    assertThat(complete(script, "belfry cre")).containsExactly("create");
    assertThat(complete(script, "belfry calendar im")).containsExactly("import");
    assertThat(complete(script, "belfry create a --whe")).containsExactly("--when");
  }

  @Test
  void usersCanAddToTheClassPath() throws IOException {
    Path jars = Scratch.folder("jars");
    Path log = jars.resolve("added.log");
    Files.writeString(
        jars.resolve("logback-test.xml"),
        """
        <configuration>
          <appender name="file" class="ch.qos.logback.core.FileAppender">
            <file>%s</file>
            <encoder><pattern>%%m</pattern></encoder>
          </appender>
          <root><appender-ref ref="file"/></root>
        </configuration>
        """
            .formatted(log));
    Path jar = Path.of(System.getProperty("java.home"), "bin", "jar");
    outputOf(
        installed.processes.program(
            "env", jar, "cf", jars.resolve("a.jar"), "-C", jars, "logback-test.xml"));

    try (var worker = installed.start(List.of("BELFRY_CLASSPATH=" + jars + "/*"), "worker")) {
      worker.awaitReady();
    }

    assertThat(log).as("the file that the added jar's logging set-up names").exists();
  }

  @Test
  void classDataIsMadeOnceUsedAndReplacedWithTheJar() throws IOException {
    installed.belfry("create", "quick", "--handler", "echo");
    Path first = awaitClassData();
    assertThat(classesOfGet()).contains(SHARED).doesNotContain("logback");

    Path jar = installed.home.resolve("lib/belfry.jar");
    Files.setLastModifiedTime(jar, FileTime.fromMillis(1_700_000_000_000L));
    Stream.generate(() -> installed.start(List.of(), "--version"))
        .limit(3)
        .toList()
        .forEach(command -> assertThat(outputOf(command)).isEqualTo(command.output()));
    Eventually.until("new class data", () -> cached(".jsa").size() == 2);
    assertThat(cached(".jsa")).contains(first);
    assertThat(classesOfGet()).contains(SHARED);
  }

  @Test
  void classDataThatDoesNotFitIsPassedOverInSilence() {
    installed.belfry("--version");
    awaitClassData();

    var unfit = List.of("BELFRY_JAVA_OPTS=-XX:-UseCompressedOops -XX:ObjectAlignmentInBytes=16");
    ChildProcess command = installed.start(unfit, "--version");

    outputOf(command);
    assertThat(command.output()).isEqualTo("belfry " + Installation.VERSION + "\n");
  }

  @Test
  void aCacheThatCannotBeWrittenIsDoneWithout() {
    Path file = installed.home.resolve("LICENSE");

    ChildProcess command = installed.start(List.of("XDG_CACHE_HOME=" + file), "--version");

    outputOf(command);
    assertThat(command.output()).isEqualTo("belfry " + Installation.VERSION + "\n");
  }

  private String classesOfGet() {
    return outputOf(installed.start(List.of("BELFRY_JAVA_OPTS=-verbose:class"), "get", "quick"));
  }

  private Path awaitClassData() {
    Eventually.until("class data", () -> cached(".work").isEmpty() && !cached(".jsa").isEmpty());
    return cached(".jsa").get(0);
  }

  private List<Path> cached(String suffix) {
    var files = installed.folder.resolve("belfry").toFile().listFiles();
    return Stream.of(files)
        .map(File::toPath)
        .filter(file -> file.toString().endsWith(suffix))
        .toList();
  }

  private List<String> complete(Path script, String line) {
    String pressTab =
        """
        source "$0"
        COMP_LINE=$1 COMP_WORDS=($1)
        COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
        _complete_belfry
        printf '%s\\n' "${COMPREPLY[@]}"
        """;
    return outputOf(installed.processes.program("bash", "-c", pressTab, script, line))
        .lines()
        .toList();
  }
}
