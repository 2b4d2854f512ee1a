package io.belfry.benchmarks.sql;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import io.belfry.benchmarks.rig.BenchmarkFailure;
import io.belfry.benchmarks.rig.Child;
import io.belfry.benchmarks.rig.Rig;
import io.belfry.node.Ports;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;
import javax.sql.DataSource;

/** A new PostgreSQL on loopback, whose commits wait for fsync. */
public final class Postgres {
  /** The URL goes to a process in its environment, since it holds a password. */
  static final String URL_VARIABLE = "JDBC_URL";

  public static final String USER = "bench";

  private static final int NOBODY = 65_534;
  private static final int START_TRIES = 600;

  /** The table fits in memory, and the log is large enough that a round forces no checkpoint. */
  private static final List<String> SETTINGS =
      List.of(
          "--fsync=on",
          "--synchronous_commit=on",
          "--shared_buffers=1GB",
          "--max_wal_size=8GB",
          "--listen_addresses=" + Rig.HOST,
          "--unix_socket_directories=");

  /** A server's JDBC URL, and the password of {@link #USER}. */
  public record Address(String url, String password) {
    String whole() {
      return "%s?user=%s&password=%s&reWriteBatchedInserts=true".formatted(url, USER, password);
    }
  }

  private Postgres() {}

  /** Returns once the server takes connections. */
  public static Address start(Rig rig) throws IOException, InterruptedException {
    Path programs = findPrograms();
    Path home = Files.createDirectory(rig.folder().resolve("postgres"));
    Files.setPosixFilePermissions(home, PosixFilePermissions.fromString("rwx------"));
    String password = UUID.randomUUID().toString();
    Path passwordFile = Files.writeString(home.resolve("password"), password);

    var asUser = new ArrayList<String>();
    if (Objects.equals(Files.getAttribute(home, "unix:uid"), 0)) {
      // PostgreSQL refuses to run as root.
      Files.setPosixFilePermissions(rig.folder(), PosixFilePermissions.fromString("rwx--x--x"));
      Files.setAttribute(home, "unix:uid", NOBODY);
      Files.setAttribute(passwordFile, "unix:uid", NOBODY);
      asUser.addAll(List.of("setpriv", "--reuid=" + NOBODY, "--regid=" + NOBODY, "--clear-groups"));
    }

    var initialize = command(asUser, programs.resolve("initdb"), home);
    initialize
        .command()
        .addAll(
            List.of(
                "--username=" + USER,
                "--pwfile=password",
                "--auth=scram-sha-256",
                "--encoding=UTF8",
                "--locale=C"));
    rig.start("initdb", initialize).awaitSuccess();

    int port = Ports.anyFree(Rig.HOST);
    var serve = command(asUser, programs.resolve("postgres"), home);
    serve.command().add("--port=" + port);
    serve.command().addAll(SETTINGS);
    var address = new Address("jdbc:postgresql://" + Rig.HOST + ":" + port + "/postgres", password);
    awaitConnections(rig.start("postgres", serve), address.whole());
    return address;
  }

  /** For a process that {@link SqlSystem} has started. */
  public static HikariDataSource pool(int connections) {
    return pool(System.getenv(URL_VARIABLE), connections);
  }

  public static HikariDataSource pool(Address address, int connections) {
    return pool(address.whole(), connections);
  }

  public static void execute(DataSource database, String sql) throws SQLException {
    try (var connection = database.getConnection();
        var statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  private static HikariDataSource pool(String url, int connections) {
    var config = new HikariConfig();
    config.setJdbcUrl(url);
    config.setMaximumPoolSize(connections);
    return new HikariDataSource(config);
  }

  private static ProcessBuilder command(List<String> asUser, Path program, Path home) {
    var command = new ArrayList<>(asUser);
    command.addAll(List.of(program.toString(), "-D", "data"));
    return new ProcessBuilder(command).directory(home.toFile());
  }

  private static void awaitConnections(Child server, String url)
      throws IOException, InterruptedException {
    for (int tries = 0; ; tries++) {
      try {
        DriverManager.getConnection(url).close();
        return;
      } catch (SQLException e) {
        server.checkAlive();
        if (tries == START_TRIES) {
          throw new BenchmarkFailure("PostgreSQL takes no connections: " + e.getMessage());
        }
        Thread.sleep(100);
      }
    }
  }

  /** Looks on the PATH, and then where Debian keeps its versions. */
  private static Path findPrograms() {
    String path = Objects.requireNonNullElse(System.getenv("PATH"), "");
    File[] versions =
        Objects.requireNonNullElse(new File("/usr/lib/postgresql").listFiles(), new File[0]);
    return Stream.concat(
            Arrays.stream(path.split(File.pathSeparator, -1)).map(Path::of),
            Arrays.stream(versions)
                .sorted(Comparator.reverseOrder())
                .map(version -> version.toPath().resolve("bin")))
        .filter(folder -> Files.isExecutable(folder.resolve("initdb")))
        .filter(folder -> Files.isExecutable(folder.resolve("postgres")))
        .map(Path::toAbsolutePath)
        .findFirst()
        .orElseThrow(
            () ->
                new BenchmarkFailure(
                    "the peers need PostgreSQL: install it (apt-get install postgresql), put"
                        + " initdb and postgres on the PATH, or pass --only belfry"));
  }
}
