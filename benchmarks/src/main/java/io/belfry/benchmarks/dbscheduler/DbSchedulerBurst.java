package io.belfry.benchmarks.dbscheduler;

import static io.belfry.benchmarks.rig.BenchmarkFailure.checkCount;

import com.github.kagkarlsson.scheduler.SchedulerClient;
import com.github.kagkarlsson.scheduler.task.TaskInstance;
import io.belfry.benchmarks.rig.BenchmarkFailure;
import io.belfry.benchmarks.rig.Child;
import io.belfry.benchmarks.rig.Rig;
import io.belfry.benchmarks.scenario.Burst;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.IntStream;
import javax.sql.DataSource;

/**
 * A burst on db-scheduler. An outcome counts when its row is gone. The table is not looked at until
 * the last handler has run, so watching costs the system nothing.
 */
public final class DbSchedulerBurst implements Burst.Subject {
  private static final Duration LAST_DELETES = Duration.ofMinutes(1);
  private static final int BATCH = 1000;

  /** The columns that db-scheduler needs, and its indexes but the one for priorities. */
  private static final String SCHEMA =
      """
      create table scheduled_tasks (
        task_name text, task_instance text, primary key (task_name, task_instance),
        execution_time timestamptz not null, picked boolean not null, version bigint not null,
        task_data bytea, picked_by text, priority smallint, consecutive_failures integer,
        last_heartbeat timestamptz, last_success timestamptz, last_failure timestamptz);
      create index on scheduled_tasks (execution_time);
      create index on scheduled_tasks (last_heartbeat)
      """;

  private final Rig rig;
  private final DataSource database;
  private final SchedulerClient client;
  private final Child scheduler;
  private long created;

  public DbSchedulerBurst(Rig rig) throws IOException, InterruptedException, SQLException {
    this.rig = rig;
    String url = Postgres.start(rig);
    database = rig.own(Postgres.pool(url, 1));
    execute(SCHEMA);
    client = SchedulerClient.Builder.create(database).build();
    var command = rig.java("db-scheduler", Rig.heap("1g"), SchedulerProcess.class);
    command.environment().put(SchedulerProcess.URL_VARIABLE, url);
    scheduler = rig.start("db-scheduler", command).awaitReady();
  }

  @Override
  public Burst.Round create(String round, int count, Instant due) throws SQLException {
    for (int first = 0; first < count; first += BATCH) {
      client.scheduleBatch(
          IntStream.range(first, Math.min(count, first + BATCH))
              .<TaskInstance<?>>mapToObj(i -> SchedulerProcess.TASK.instance(round + i).build())
              .toList(),
          due);
    }
    created += count;
    // Each round begins with fresh statistics and without the dead rows of the one before.
    execute("vacuum analyze scheduled_tasks");
    return this::awaitOutcomes;
  }

  private Burst.Finish awaitOutcomes() throws IOException, InterruptedException, SQLException {
    SchedulerProcess.awaitCalls(scheduler, created);
    Instant deadline = Instant.now().plus(LAST_DELETES);
    Instant asked = Instant.now();
    while (hasRows()) {
      if (asked.isAfter(deadline)) {
        throw new BenchmarkFailure("db-scheduler ran every task, but rows remain");
      }
      Thread.sleep(2);
      asked = Instant.now();
    }
    var finish = new Burst.Finish(asked, rig.readCpu());
    checkCount("task calls in all", created, SchedulerProcess.awaitCalls(scheduler, created));
    return finish;
  }

  private boolean hasRows() throws SQLException {
    try (var connection = database.getConnection();
        var statement = connection.createStatement();
        var rows = statement.executeQuery("select 1 from scheduled_tasks limit 1")) {
      return rows.next();
    }
  }

  private void execute(String sql) throws SQLException {
    try (var connection = database.getConnection();
        var statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }
}
