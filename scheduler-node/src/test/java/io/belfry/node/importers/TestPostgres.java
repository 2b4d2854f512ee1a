package io.belfry.node.importers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.belfry.node.testing.ChildProcess;
import io.belfry.node.testing.FreePorts;
import io.belfry.node.testing.Processes;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A new PostgreSQL on loopback, whose owner needs no password and whose other users do. */
final class TestPostgres implements AutoCloseable {
  private static final int NOBODY = 65_534;

  private final Processes processes = new Processes();
  private final int port = FreePorts.one();
  private final Path programs;
  private final Path data;
  private final boolean asRoot;
  private final ChildProcess server;

  /** Takes an empty folder that any user can reach. */
  TestPostgres(Path data) throws IOException {
    Optional<Path> found = findPrograms();
    assumeTrue(found.isPresent() || "true".equals(System.getenv("CI")), "needs PostgreSQL");
    this.programs = found.orElseThrow();
    this.data = data;
    this.asRoot = Files.getAttribute(data, "unix:uid").equals(0);
    if (asRoot) {
      Files.setAttribute(data, "unix:uid", NOBODY);
    }
    var setUp = start("initdb", "--username=owner", "--no-sync", "--encoding=UTF8", "--locale=C");
    assertThat(setUp.awaitExit()).as(setUp.output()).isZero();
    Files.writeString(
        data.resolve("pg_hba.conf"),
        "host all owner 127.0.0.1/32 trust\nhost all all 127.0.0.1/32 scram-sha-256\n");
    server =
        start("postgres", "-F", "-k", "", "-h", FreePorts.HOST, "-p", String.valueOf(port))
            .awaitOutput(Pattern.compile("ready to accept connections"));
  }

  String url() {
    return "jdbc:postgresql://" + FreePorts.HOST + ":" + port + "/postgres";
  }

  Connection connect() throws SQLException {
    return DriverManager.getConnection(url(), "owner", "");
  }

  void execute(String sql) throws SQLException {
    try (var connection = connect();
        var statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  @Override
  public void close() {
    try (processes) {
      server.terminate();
    }
  }

  private ChildProcess start(String program, String... arguments) {
    var command = new ArrayList<String>();
    if (asRoot) {
      // PostgreSQL refuses to run as root.
      command.addAll(List.of("setpriv", "--reuid", "" + NOBODY, "--regid", "" + NOBODY));
      command.add("--clear-groups");
    }
    command.addAll(List.of(programs.resolve(program).toString(), "-D", data.toString()));
    command.addAll(List.of(arguments));
    return processes.program("env", command.toArray());
  }

  /** Debian keeps them off the PATH. */
  private static Optional<Path> findPrograms() {
    Stream<Path> debian =
        Stream.ofNullable(new File("/usr/lib/postgresql").listFiles())
            .flatMap(Stream::of)
            .map(version -> version.toPath().resolve("bin"));
    return Stream.concat(
            debian, Stream.of(System.getenv("PATH").split(File.pathSeparator, -1)).map(Path::of))
        .filter(folder -> Files.isExecutable(folder.resolve("postgres")))
        .findFirst();
  }
}
