package io.belfry.benchmarks.dbscheduler;

import com.github.kagkarlsson.scheduler.Scheduler;
import com.github.kagkarlsson.scheduler.SchedulerName;
import com.github.kagkarlsson.scheduler.task.TaskDescriptor;
import com.github.kagkarlsson.scheduler.task.helper.Tasks;
import io.belfry.benchmarks.rig.Child;
import io.belfry.benchmarks.rig.Parent;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.atomic.LongAdder;

/** db-scheduler, tuned for throughput, with one task that counts its calls. */
public final class SchedulerProcess {
  static final TaskDescriptor<Void> TASK = TaskDescriptor.of("count");

  /** In the environment, since the URL holds a password. */
  static final String URL_VARIABLE = "JDBC_URL";

  private static final int THREADS = 20;

  /** Enough that no thread, nor the poller or housekeeping, ever waits for one. */
  private static final int CONNECTIONS = THREADS + 5;

  private SchedulerProcess() {}

  public static void main(String[] arguments) {
    var calls = new LongAdder();
    var task = Tasks.oneTime(TASK).execute((instance, context) -> calls.increment());
    Scheduler.create(Postgres.pool(System.getenv(URL_VARIABLE), CONNECTIONS), task)
        .schedulerName(new SchedulerName.Fixed("benchmark"))
        .threads(THREADS)
        .pollUsingLockAndFetch(4, 20)
        .pollingInterval(Duration.ofMillis(50))
        .build()
        .start();
    Parent.serve(
        question -> {
          long wanted = Long.parseLong(question);
          while (calls.sum() < wanted) {
            Thread.sleep(10);
          }
          return calls.toString();
        });
  }

  /** Waits until the task has been called this often in all, and returns how often it has. */
  static long awaitCalls(Child scheduler, long calls) throws IOException, InterruptedException {
    return Long.parseLong(scheduler.ask(Long.toString(calls)));
  }
}
