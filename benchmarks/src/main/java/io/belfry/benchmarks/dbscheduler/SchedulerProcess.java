package io.belfry.benchmarks.dbscheduler;

import com.github.kagkarlsson.scheduler.Scheduler;
import com.github.kagkarlsson.scheduler.SchedulerName;
import com.github.kagkarlsson.scheduler.task.CompletionHandler;
import com.github.kagkarlsson.scheduler.task.Task;
import com.github.kagkarlsson.scheduler.task.helper.Tasks;
import com.github.kagkarlsson.scheduler.task.schedule.CronSchedule;
import io.belfry.benchmarks.scenario.Calls;
import io.belfry.benchmarks.sql.Peer.Repeat;
import io.belfry.benchmarks.sql.Postgres;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneOffset;

/** db-scheduler, tuned for throughput. */
public final class SchedulerProcess {
  private static final int THREADS = 20;

  /** Enough that no thread, nor the poller or housekeeping, ever waits for one. */
  private static final int CONNECTIONS = THREADS + 5;

  private SchedulerProcess() {}

  public static void main(String[] arguments) {
    var calls = new Calls();
    Scheduler.create(Postgres.pool(CONNECTIONS), once(calls), daily(calls), everySecond(calls))
        .schedulerName(new SchedulerName.Fixed("benchmark"))
        .threads(THREADS)
        .pollUsingLockAndFetch(4, 20)
        .pollingInterval(Duration.ofMillis(50))
        .build()
        .start();
    calls.serve();
  }

  private static Task<Void> once(Calls calls) {
    return Tasks.oneTime(Repeat.NEVER.name())
        .execute((instance, context) -> calls.count(instance.getId()));
  }

  /** All share one parsed expression, which is quicker than storing one in each row. */
  private static Task<Void> daily(Calls calls) {
    int farHour = LocalTime.now(ZoneOffset.UTC).plusHours(12).getHour();
    var cron = new CronSchedule("0 0 " + farHour + " * * *", ZoneOffset.UTC);
    return Tasks.custom(Repeat.DAILY.name(), Void.class)
        .execute(
            (instance, context) -> {
              calls.count(instance.getId());
              return new CompletionHandler.OnCompleteReschedule<>(cron);
            });
  }

  /** Counts from the due time: a cron schedule counts from the run's end, and drops late times. */
  private static Task<Void> everySecond(Calls calls) {
    return Tasks.custom(Repeat.EVERY_SECOND.name(), Void.class)
        .execute(
            (instance, context) -> {
              Instant due = context.getExecution().executionTime;
              calls.time(instance.getId(), due);
              return (complete, operations) -> operations.reschedule(complete, due.plusSeconds(1));
            });
  }
}
