package io.belfry.node.cli.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.belfry.client.worker.Handler;
import io.belfry.internal.v1.Report;
import io.belfry.node.worker.Receiver;
import io.belfry.node.worker.SampleRun;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HandlerKeysTest {
  private static final String SECRET = "whsec_" + "c2VjcmV0".repeat(4);

  @TempDir Path folder;

  private Map<String, Handler> read(String yaml) throws IOException {
    Path file = Files.writeString(folder.resolve("worker.yaml"), yaml);
    var environment =
        Map.of(
            "BELFRY_CONFIG",
            file.toString(),
            "BELFRY_KAFKA_PROPERTY",
            "ssl.key.password=hunter2",
            "PATH",
            System.getenv("PATH"),
            "HOOK_SECRET",
            SECRET,
            "TOKEN",
            "Bearer hunter2",
            "REGION",
            "north");
    var values = new Values(Place.COMMAND_LINE);
    Settings.complete(
        values, List.of(HandlerKeys.HANDLERS), List.of(HandlerKeys.HANDLERS), environment);
    return HandlerKeys.read(values, environment).byName();
  }

  private Report run(String yaml) throws IOException {
    return new SampleRun().start(read(yaml).get("job")).report();
  }

  @Test
  void aCommandRunsBesideTheFileAndGetsNoneOfTheWorkersSecrets() throws IOException {
    Path script = Files.writeString(folder.resolve("my job"), "#!/bin/sh\nenv > \"$1\"\nexit 64\n");
    assertThat(script.toFile().setExecutable(true)).isTrue();

    Report report =
        run(
            """
            handlers:
              - name: job
                command: [./my job, 007]
                environment: {MODE: no}
                pass-environment: REGION
                no-retry-exit-codes: [2, 64]
            """);

    assertThat(report.getPermanent()).as(report.getMessage()).isTrue();
    assertThat(Files.readString(folder.resolve("007")))
        .contains("MODE=no\n", "REGION=north\n", "PATH=")
        .doesNotContain("hunter2", SECRET, "BELFRY_CONFIG");
  }

  @Test
  void aCallTakesItsSecretsFromAFileAndFromVariables() throws IOException {
    Files.writeString(folder.resolve("secret"), "\uFEFF" + SECRET + "\r\n" + SECRET + "\r\n");
    try (var receiver = new Receiver()) {
      String start = "handlers:\n  - name: job\n    url: " + receiver.url() + "\n    ";
      run(start + "secret-file: secret\n    header-variables: {Authorization: TOKEN}");
      run(start + "secret-variable: HOOK_SECRET\n    method: PUT\n    headers: {X-A: b}");
      run(start + "unsigned: true");

      var calls = receiver.calls();
      assertThat(calls.get(0).header("authorization")).isEqualTo("Bearer hunter2");
      assertThat(calls.get(0).header("webhook-signature")).matches("(v1,\\S{44}) \\1");
      assertThat(calls.get(1).header("webhook-signature")).matches("v1,\\S{44}");
      assertThat(calls.get(1).method() + calls.get(1).header("x-a")).isEqualTo("PUTb");
      assertThat(calls.get(2).header("webhook-signature")).isNull();
    }
  }

  /** A semicolon starts the next line, and {@code URL} stands for a valid one. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          comand: [env]                                  | 3: unknown key "comand"; did you mean "command"?
          stop-grace: 1s                                 | 2: "job" needs either a command or a url
          command: env;URL                               | 2: "job" needs either a command or a url
          command: []                                    | 3: command: name a program
          command: env -i                                | no shell splits it, so write a list
          command: [no-such-program]                     | 3: command: "no-such-program" is not on the PATH
          command: [./missing.sh]                        | missing.sh does not exist
          command: [./worker.yaml]                       | worker.yaml is not an executable file
          command: [env, "a\\0"]                         | 3: command: a program cannot be given a NUL
          command: env;directory: missing                | missing is not a folder
          command: env;timeout: 5s                       | 4: timeout: is only for a handler with a url
          command: env;stop-grace: 1m                    | 4: stop-grace: may be 25s at most
          command: env;no-retry-exit-codes: [0]          | 4: no-retry-exit-codes: expected a whole number from 1 to 255
          command: env;environment: {A=B: hunter2}       | 4: environment: "A=B" is not the name of a variable
          command: env;environment: {BELFRY_RUN_ID: x}   | 4: environment: BELFRY_RUN_ID is reserved
          command: env;pass-environment: [NONE]          | 4: pass-environment: the worker has no variable NONE
          url: file:///hunter2                           | 3: url: must start with https:// or http://
          url: http://127.0.0.1/hunter2 x                | 3: url: is not a URL: illegal character in path
          url: http://127.0.0.1:99999/hunter2            | 3: url: needs a host
          url: http://me:hunter2@127.0.0.1/              | 3: url: may not hold a user or password
          URL                                            | 3: url: calls are signed: give one of
          URL;unsigned: true;secret-variable: TOKEN      | 3: url: calls are signed: give one of
          URL;secret-variable: TOKEN                     | 4: secret-variable: a secret is whsec_ and
          URL;secret-variable: NONE                      | 4: secret-variable: the worker's variable NONE is not set
          URL;secret-file: whsec_hunter2                 | 4: secret-file: takes the name of what holds the secret
          URL;secret-file: missing                       | missing: no such file
          URL;method: head                               | 4: method: expected one of post, put
          URL;timeout: 0                                 | 4: timeout: must be more than zero
          URL;directory: .                               | 4: directory: is only for a handler with a command
          URL;headers: {Idempotency-Key: hunter2}        | 4: headers: "Idempotency-Key" is set by the worker
          URL;headers: {A: "hunter2\\nB: c"}             | 4: headers: the value of "A" must be one line
          URL;headers: {A: b};header-variables: {a: TOKEN} | 5: header-variables: "a" is given twice
          URL;header-variables: {A: Bearer hunter2}      | 4: header-variables: expected the name of one of
          """)
  void aMistakeIsNamedWithItsLineAndShowsNoSecret(String lines, String problem) {
    String keys = lines.replace("URL", "url: http://127.0.0.1/hunter2").replace(";", "\n    ");

    assertThatThrownBy(() -> read("handlers:\n  - name: job\n    " + keys))
        .isInstanceOf(BadInput.class)
        .hasMessageStartingWith(folder.resolve("worker.yaml") + ":")
        .hasMessageContaining(problem)
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void everyHandlersProblemIsReported() {
    String yaml =
        """
        handlers:
          - {name: a, command: env}
          - {name: a, command: env}
          - {name: echo, command: env}
          - {nmae: b, command: env}
          - c: {command: env}
        """;

    assertThatThrownBy(() -> read(yaml))
        .hasMessageContainingAll(
            ":3: \"a\" is declared twice, first at ",
            ":4: name: \"echo\" is built in",
            ":5: unknown key \"nmae\"; did you mean \"name\"?",
            ":6: handlers: expected a list in the settings file");
  }
}
