package io.belfry.benchmarks.dbscheduler;

import com.github.kagkarlsson.scheduler.SchedulerClient;
import com.github.kagkarlsson.scheduler.task.TaskInstance;
import io.belfry.benchmarks.sql.Peer;
import java.time.Instant;
import java.util.List;
import javax.sql.DataSource;

/** db-scheduler, with a task for each way of repeating. */
public final class DbScheduler implements Peer {
  @Override
  public String name() {
    return "db-scheduler";
  }

  @Override
  public Class<?> process() {
    return SchedulerProcess.class;
  }

  /** The columns that it needs, and its indexes but the one for priorities. */
  @Override
  public String schema() {
    return """
    create table scheduled_tasks (
      task_name text, task_instance text, primary key (task_name, task_instance),
      execution_time timestamptz not null, picked boolean not null, version bigint not null,
      task_data bytea, picked_by text, priority smallint, consecutive_failures integer,
      last_heartbeat timestamptz, last_success timestamptz, last_failure timestamptz);
    create index on scheduled_tasks (execution_time);
    create index on scheduled_tasks (last_heartbeat)
    """;
  }

  @Override
  public Client connect(DataSource database) {
    SchedulerClient client = SchedulerClient.Builder.create(database).build();
    return new Client() {
      @Override
      public void create(String name, Instant due, Repeat repeat) {
        client.scheduleIfNotExists(instance(name, repeat), due);
      }

      @Override
      public void createBatch(List<String> names, Instant due, Repeat repeat) {
        client.scheduleBatch(
            names.stream().<TaskInstance<?>>map(name -> instance(name, repeat)).toList(), due);
      }
    };
  }

  @Override
  public String table() {
    return "scheduled_tasks";
  }

  @Override
  public String unfinished(Instant due) {
    return "select 1 from scheduled_tasks where execution_time <= '" + due + "'";
  }

  private static TaskInstance<Void> instance(String name, Repeat repeat) {
    return new TaskInstance<>(repeat.name(), name);
  }
}
