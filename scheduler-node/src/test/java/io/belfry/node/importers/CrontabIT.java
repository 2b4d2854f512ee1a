package io.belfry.node.importers;

import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.node.cli.Outcome;
import io.belfry.node.testing.Scratch;
import io.belfry.node.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** From a crontab to a command that ran, through a real node and worker. */
class CrontabIT {
  private static final String CRONTAB =
      """
      SHELL=/bin/bash
      HOME=%s
      GREETING = " it's $HOME "
      # Says where it runs, and with what.
      0 0 1 1 * daemon { echo "${BASH##*/}|$GREETING|$PATH|$LOGNAME|100\\%%"; cat; } > seen%%one%%two\\%%
      """;

  @AutoClose private final TestCluster cluster = new TestCluster();

  @Test
  void theCommandRunsInItsHomeWithItsShellVariablesAndInput() throws IOException {
    Path folder = Scratch.folder("crontab");
    Path home = Files.createDirectory(folder.resolve("a home"));
    Path crontab = Import.write(folder.resolve("cron.d/app"), CRONTAB.formatted(home));
    Import result =
        Import.of(
            Import.run(
                "crontab",
                crontab,
                "--zone=Europe/Zurich",
                "--namespace=web",
                "--worker-config=" + folder.resolve("worker.yaml")));
    String server = cluster.startOne().address();
    var worker =
        cluster
            .processes()
            .belfry("worker", "--config", folder.resolve("worker-daemon.yaml"), "--server", server);

    Outcome.of(server, "apply", "-f", result.file().toString()).text();
    worker.awaitReady();
    String run = Outcome.of(server, "trigger", result.only().getName(), "--wait").text();

    assertThat(run).contains("exit code 0");
    assertThat(Files.readString(home.resolve("seen")))
        .isEqualTo("bash| it's $HOME |/usr/bin:/bin|daemon|100%\none\ntwo%\n");
  }
}
