package io.belfry.benchmarks.recurrence;

import com.google.protobuf.InvalidProtocolBufferException;
import io.belfry.core.recurrence.Occurrence;
import io.belfry.core.recurrence.Timetable;
import io.belfry.core.recurrence.Timings;
import io.belfry.v1.Timing;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** What a shard does for each firing: decode a stored timing, make its timetable and step it. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 4, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(1)
@State(Scope.Thread)
public class FiringPath {
  private static final int SCHEDULES = 200_000;
  private static final Instant CREATED = Instant.parse("2027-01-01T00:00:00Z");

  /** TIME and NUMBER are different in each schedule. */
  @Param({
    "17 4 * * MON-FRI",
    "every 30s",
    "at(TIME)",
    "in NUMBERs",
    "RRULE:FREQ=WEEKLY;BYDAY=MO,TH"
  })
  public String expression = "";

  private final byte[][] stored = new byte[SCHEDULES][];
  private int turn;

  @Setup
  public void prepare() {
    for (int i = 0; i < SCHEDULES; i++) {
      String text =
          expression
              .replace("TIME", CREATED.plusSeconds(i).toString())
              .replace("NUMBER", Integer.toString(i));
      Timing timing = Timing.newBuilder().setExpression(text).build();
      stored[i] =
          Timings.resolve(timing, null, CREATED.toEpochMilli(), "Europe/Zurich").toByteArray();
    }
  }

  @Benchmark
  public @Nullable Occurrence decodeAndStep() throws InvalidProtocolBufferException {
    turn = (turn + 1) % SCHEDULES;
    Timetable timetable = Timetable.of(Timing.parseFrom(stored[turn]), "default/benchmark", null);
    return timetable.next(timetable.begin(null));
  }
}
