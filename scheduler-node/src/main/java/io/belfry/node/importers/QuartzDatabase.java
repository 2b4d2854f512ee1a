package io.belfry.node.importers;

import io.belfry.node.cli.input.BadInput;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Pattern;

/** Where a Quartz job store is. Neither the URL nor the password is ever shown. */
public final class QuartzDatabase {
  /** A parameter, {@code //user:password@host}, or Oracle's {@code :user/password@host}. */
  private static final Pattern PASSWORD_IN_URL =
      Pattern.compile("(?i)(password\\d?|pwd)\\s*=|//[^/?;@]*:[^/?;]*@|:[^:/?;]+/[^/?;]*@");

  private static final Pattern PREFIX = Pattern.compile("[\\w$.]*");
  private static final int LOGIN_SECONDS = 20;

  private final String url;
  private final Properties login = new Properties();
  private final String tablePrefix;
  private final Optional<String> scheduler;

  /** The database could not be reached or read. */
  public static final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private Failure(String message) {
      super(message);
    }
  }

  /** The scheduler may be left out if the tables hold only one. */
  public QuartzDatabase(
      String url,
      Optional<String> user,
      Optional<String> password,
      String tablePrefix,
      Optional<String> scheduler) {
    if (PASSWORD_IN_URL.matcher(url).find()) {
      throw new BadInput(
          "URL: holds a password, which others on this machine can see; use --password-file");
    }
    if (!PREFIX.matcher(tablePrefix).matches()) {
      throw new BadInput("--table-prefix: use letters, digits and _, after any schema and a dot");
    }
    this.url = url;
    this.tablePrefix = tablePrefix;
    this.scheduler = scheduler;
    user.ifPresent(name -> login.setProperty("user", name));
    password.ifPresent(secret -> login.setProperty("password", secret));
  }

  /** Reads the store in one read-only transaction, and takes none of Quartz's locks. */
  QuartzStore read() {
    try {
      DriverManager.getDriver(url);
    } catch (SQLException e) {
      throw new BadInput(
          "URL: no driver takes it; write jdbc:postgresql://HOST:PORT/DATABASE or, for another"
              + " database, name its driver's jar in BELFRY_CLASSPATH");
    }
    DriverManager.setLoginTimeout(LOGIN_SECONDS);
    try (Connection connection = DriverManager.getConnection(url, login)) {
      connection.setReadOnly(true);
      int snapshot = Connection.TRANSACTION_REPEATABLE_READ;
      if (connection.getMetaData().supportsTransactionIsolationLevel(snapshot)) {
        connection.setTransactionIsolation(snapshot);
      }
      connection.setAutoCommit(false);
      QuartzStore store = new QuartzStore(connection, tablePrefix, scheduler);
      connection.rollback();
      return store;
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  private Failure failure(SQLException e) {
    String message = String.valueOf(e.getMessage()).lines().findFirst().orElse("");
    String password = login.getProperty("password", "");
    message = message.replace(url, "URL");
    message = password.isEmpty() ? message : message.replace(password, "***");
    boolean aboutTables = String.valueOf(e.getSQLState()).startsWith("42");
    return new Failure(
        "cannot read Quartz's tables: "
            + message
            + (aboutTables
                ? "; check --table-prefix, and that the user may select from them"
                : ""));
  }
}
