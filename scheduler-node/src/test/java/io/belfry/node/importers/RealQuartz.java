package io.belfry.node.importers;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.impl.DirectSchedulerFactory;
import org.quartz.impl.jdbcjobstore.InvalidConfigurationException;
import org.quartz.impl.jdbcjobstore.JobStoreTX;
import org.quartz.simpl.SimpleThreadPool;
import org.quartz.utils.ConnectionProvider;
import org.quartz.utils.DBConnectionManager;

/** Quartz itself, on a JDBC job store. */
final class RealQuartz {
  interface Database {
    Connection connect() throws SQLException;
  }

  private RealQuartz() {}

  /** Quartz's own script for a kind of database, such as {@code postgres}. */
  static String tables(String kind) throws IOException {
    String name = "org/quartz/impl/jdbcjobstore/tables_" + kind + ".sql";
    return Resources.toString(Resources.getResource(name), UTF_8);
  }

  /** A scheduler that is not started. */
  static Scheduler scheduler(String name, JobStoreTX store, Database database)
      throws SchedulerException {
    DBConnectionManager.getInstance()
        .addConnectionProvider(
            name,
            new ConnectionProvider() {
              @Override
              public Connection getConnection() throws SQLException {
                return database.connect();
              }

              @Override
              public void initialize() {}

              @Override
              public void shutdown() {}
            });
    store.setDataSource(name);
    var factory = DirectSchedulerFactory.getInstance();
    factory.createScheduler(name, "one", new SimpleThreadPool(2, Thread.NORM_PRIORITY), store);
    return factory.getScheduler(name);
  }

  static JobStoreTX postgresStore() throws InvalidConfigurationException {
    var store = new JobStoreTX();
    store.setDriverDelegateClass("org.quartz.impl.jdbcjobstore.PostgreSQLDelegate");
    return store;
  }
}
