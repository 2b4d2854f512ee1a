package io.belfry.benchmarks.workload;

import com.google.rpc.Code;
import io.belfry.benchmarks.rig.BenchmarkFailure;
import io.belfry.benchmarks.rig.Patience;
import io.belfry.benchmarks.testbed.Role;
import io.belfry.benchmarks.testbed.Testbed;
import io.belfry.client.Belfry;
import io.belfry.v1.Schedule;
import java.util.stream.IntStream;

/** Schedules that nodes must hold, but that are not due during a run. */
public final class Ballast {
  private Ballast() {}

  /** Load them before the {@link Workload} starts, so that its checker does not meet them. */
  public static void load(Testbed testbed, int count) throws InterruptedException {
    testbed.kafka().createTarget(Workload.TOPIC, Recorder.PARTITIONS);
    String server = testbed.owner(0).orElse(testbed.all(Role.NODE).get(0)).host().direct(0);
    try (var client = Belfry.connect(server, Patience.LIMIT)) {
      client.createAll(
          () -> IntStream.range(0, count).mapToObj(Ballast::schedule).iterator(),
          result -> {
            if (result.getStatus().getCode() != Code.OK_VALUE) {
              throw new BenchmarkFailure(
                  "cannot load a schedule: " + result.getStatus().getMessage());
            }
          });
    }
  }

  private static Schedule schedule(int number) {
    return Belfry.schedule("ballast/schedule-" + number)
        .when("every " + (1 + number % 30) + "d")
        .topic(Workload.TOPIC)
        .build();
  }
}
