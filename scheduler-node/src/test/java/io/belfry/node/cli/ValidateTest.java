package io.belfry.node.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code belfry validate}, given a server's address that any attempt to connect would refuse. */
class ValidateTest {
  private static final String ONE = "schedules: [{name: %s, when: never, topic: t}]\n";

  @TempDir Path folder;

  private Path write(String name, String text) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }

  private static Outcome validate(Path path) {
    return Outcome.of("no address", "validate", "-f", path.toString());
  }

  private Outcome validate(String yaml) throws IOException {
    return validate(write("f.yaml", yaml));
  }

  @Test
  void aFolderIsReadAtAnyDepthWithoutWhatIsHiddenOrNotYaml() throws IOException {
    Path first = write("a.yaml", ONE.formatted("a"));
    write("deep/er/b.YML", ONE.formatted("b") + "queues: [{name: q}]");
    write("later.yaml", "# " + ONE.formatted("c"));
    write(".github/ci.yaml", "jobs: {}");
    write(".hidden.yaml", "jobs: {}");
    write("payload.json", "{");

    assertThat(Outcome.of("no address", "validate", folder.toString(), first.toString()).text())
        .isEqualTo("Valid: 0 calendars, 1 queue, 2 schedules\n");

    write("z.yaml", ONE.formatted("b"));
    validate(folder).failedWith(2, "z.yaml:1: \"default/b\" is declared twice", "b.YML:1");
  }

  @Test
  void nothingAtAllIsRefusedSinceItWouldPruneASet() throws IOException {
    validate(folder).failedWith(2, "has no .yaml or .yml file");
    write("a.yaml", "# nothing\n");
    validate(folder).failedWith(2, "is empty");
    write("a.yaml", ONE.formatted("a"));
    write("export.yaml", "");
    validate(folder).failedWith(2, "export.yaml: is empty");
  }

  @Test
  void whatTheClusterMustHaveIsAWarning() throws IOException {
    var outcome =
        validate(
            "schedules: [{name: a, when: '@daily', start: 2027-01-01, handler: h, calendar: c, on-failure: b}]");

    assertThat(outcome.text()).startsWith("Valid");
    assertThat(outcome.err()).contains("calendar default/c is not", "follow-up default/b is not");
  }

  @Test
  void whatEveryClusterWouldRefuseIsAnError() throws IOException {
    validate("schedules: [{name: a, when: never, handler: h, on-conforming: b}]")
        .failedWith(2, ":1: on-conforming: needs calendar");
    validate("schedules: [{name: a, when: 1m after completion, topic: t, calendar: c}]")
        .failedWith(2, ":1: when: a delay after completion needs a handler");
    validate("schedules: [{name: a, when: never, topic: t, payload-base64: '*'}]")
        .failedWith(2, ":1: payload-base64: expected Base64");
    validate(
            """
            schedules:
              - {name: end, handler: h}
              - {name: a, handler: h, on-success: [end, b]}
              - {name: b, handler: h, on-failure: a}
            """)
        .failedWith(2, ":3: ", "cycle: default/a -> default/b -> default/a");
  }

  @Test
  void sizesAndAliasesHaveLimits() throws IOException {
    validate("schedules:\n- name: a\n  payload: " + "x ".repeat(1_100_000))
        .failedWith(2, ":2: ", "limit of 2 MiB");
    validate("x-a: &a b\nx-b: [" + "*a, ".repeat(1001) + "]")
        .failedWith(2, ":2: one item has at most 1000 aliases");
    validate(
            IntStream.range(0, 100_001)
                .mapToObj(i -> "&a" + i + " b")
                .collect(Collectors.joining(",", "x-a: [", "]")))
        .failedWith(2, "at most 100000 anchors");
    validate("schedules: []\n\n\u0000").failedWith(2, ":3: holds the control character U+0000");
  }

  @Test
  void aliasesThatWouldMultiplyAreNeverWrittenOut() throws IOException {
    String laughs =
        IntStream.range(1, 40)
            .mapToObj(i -> "x-%d: &a%d [%s]\n".formatted(i, i, ("*a" + (i - 1) + ", ").repeat(9)))
            .collect(Collectors.joining("", "x-0: &a0 ha\n", ""));

    validate(laughs + "calendars: [{name: c, deny: *a39}]")
        .failedWith(2, "deny: expected text but found a list");
  }

  @Test
  void aKeyCannotDriveTheTerminal() throws IOException {
    var outcome = validate("schedules: [{name: a, \"\\e[2J\\u202e\": b}]");

    outcome.failedWith(2, "unknown key");
    assertThat(outcome.err()).doesNotContain("\u001b", "\u202e");
  }

  @Test
  void theManualsFileIsValid() throws IOException {
    var example =
        Pattern.compile("(?s)```yaml\n(.*?)```")
            .matcher(Files.readString(Path.of("..", "docs", "apply.md")));

    assertThat(example.find()).isTrue();
    assertThat(validate(example.group(1)).text()).startsWith("Valid: 1 calendar, 1 queue, 3");
  }
}
