package io.belfry.benchmarks.quartz;

import io.belfry.benchmarks.scenario.Calls;
import io.belfry.benchmarks.sql.Postgres;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;
import javax.sql.DataSource;
import org.quartz.Job;
import org.quartz.JobExecutionContext;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.impl.SchedulerRepository;
import org.quartz.impl.StdSchedulerFactory;
import org.quartz.impl.jdbcjobstore.JobStoreTX;
import org.quartz.impl.jdbcjobstore.PostgreSQLDelegate;
import org.quartz.utils.ConnectionProvider;
import org.quartz.utils.DBConnectionManager;

/** A member of a Quartz cluster, tuned for throughput. */
public final class QuartzProcess {
  private static final String NAME = "benchmark";
  private static final int THREADS = 50;
  private static final Calls CALLS = new Calls();

  /** Quartz makes one for each firing. */
  public static final class Count implements Job {
    @Override
    public void execute(JobExecutionContext context) {
      CALLS.count(context.getTrigger().getKey().getName());
    }
  }

  private record Pool(DataSource database) implements ConnectionProvider {
    @Override
    public Connection getConnection() throws SQLException {
      return database.getConnection();
    }

    @Override
    public void initialize() {}

    @Override
    public void shutdown() {}
  }

  private QuartzProcess() {}

  public static void main(String[] arguments) throws SchedulerException {
    newScheduler(Postgres.pool(THREADS + 5), "member", THREADS).start();
    CALLS.serve();
  }

  static Scheduler newScheduler(DataSource database, String member, int threads)
      throws SchedulerException {
    // Quartz keeps one scheduler for each name in a JVM, and it may be an earlier scenario's.
    Scheduler earlier = SchedulerRepository.getInstance().lookup(NAME);
    if (earlier != null) {
      earlier.shutdown();
    }
    DBConnectionManager.getInstance().addConnectionProvider(NAME, new Pool(database));
    var settings = new Properties();
    set(settings, "scheduler.instanceName", NAME);
    set(settings, "scheduler.instanceId", member);
    set(settings, "scheduler.batchTriggerAcquisitionMaxCount", threads);
    // The least that it allows. Nothing tells it of the triggers that another process stores.
    set(settings, "scheduler.idleWaitTime", 1000);
    set(settings, "threadPool.threadCount", threads);
    set(settings, "jobStore.class", JobStoreTX.class.getName());
    set(settings, "jobStore.driverDelegateClass", PostgreSQLDelegate.class.getName());
    set(settings, "jobStore.dataSource", NAME);
    set(settings, "jobStore.isClustered", true);
    set(settings, "jobStore.acquireTriggersWithinLock", true);
    set(settings, "jobStore.lockOnInsert", false);
    // A backlog must not count as misfires, which it handles slowly.
    set(settings, "jobStore.misfireThreshold", 3_600_000);
    return new StdSchedulerFactory(settings).getScheduler();
  }

  private static void set(Properties settings, String name, Object value) {
    settings.setProperty("org.quartz." + name, value.toString());
  }
}
