package io.belfry.benchmarks.recurrence;

import static java.util.Objects.requireNonNull;

import io.belfry.core.recurrence.Occurrence;
import io.belfry.core.recurrence.Timetable;
import io.belfry.core.recurrence.Timings;
import io.belfry.internal.v1.Position;
import io.belfry.v1.Timing;
import java.text.ParseException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Date;
import java.util.List;
import java.util.Random;
import java.util.TimeZone;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.Blackhole;

/**
 * The time after a firing, in Belfry, Quartz and Spring. Each gets the same compiled expressions
 * and the same firings, spread over two years of a zone with clock changes, in its own types.
 */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(NextFireTime.QUESTIONS)
@Warmup(iterations = 4, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(2)
@State(Scope.Benchmark)
@SuppressWarnings("JavaUtilDate") // Quartz speaks Date.
public class NextFireTime {
  static final int QUESTIONS = 1200;

  private static final ZoneId ZONE = ZoneId.of("America/New_York");
  private static final long CREATED = Instant.parse("2027-01-01T00:00:00Z").toEpochMilli();

  /** Six simple lines and six hard ones, all of which mean the same to all three. */
  private static final List<String> LINES =
      List.of(
          "0 * * * * ?",
          "0 0/5 * * * ?",
          "0 0 * * * ?",
          "0 30 2 * * ?",
          "0 17 4 ? * MON-FRI",
          "0 0 0 1 * ?",
          "0 15 10 L * ?",
          "0 0 18 LW * ?",
          "0 0 12 15W * ?",
          "0 0 9 ? * FRI#3",
          "0 0/20 9-17 ? 3,6,9,12 MON,THU",
          "0 0 0 29 2 ?");

  private record Question(
      Timetable timetable,
      Position position,
      org.quartz.CronExpression quartz,
      Date date,
      org.springframework.scheduling.support.CronExpression spring,
      ZonedDateTime time) {}

  private final List<Question> questions = new ArrayList<>();

  @Setup
  public void prepare() throws ParseException {
    var random = new Random(1);
    for (String line : LINES) {
      Timing timing = Timing.newBuilder().setExpression(line).build();
      Timetable timetable =
          Timetable.of(
              Timings.resolve(timing, null, CREATED, ZONE.getId()), "default/benchmark", null);
      var quartz = new org.quartz.CronExpression(line);
      quartz.setTimeZone(TimeZone.getTimeZone(ZONE));
      var spring = org.springframework.scheduling.support.CronExpression.parse(line);
      for (int i = 0; i < QUESTIONS / LINES.size(); i++) {
        long moment = CREATED + random.nextLong(Duration.ofDays(730).toMillis());
        Occurrence fired =
            requireNonNull(
                timetable.next(timetable.passThrough(timetable.begin(null), moment).after()));
        Instant due = Instant.ofEpochMilli(fired.dueMillis());
        questions.add(
            new Question(
                timetable, fired.after(), quartz, Date.from(due), spring, due.atZone(ZONE)));
      }
    }
    Collections.shuffle(questions, random);
  }

  @Benchmark
  public void belfry(Blackhole answers) {
    for (Question question : questions) {
      answers.consume(question.timetable.next(question.position));
    }
  }

  @Benchmark
  public void quartz(Blackhole answers) {
    for (Question question : questions) {
      answers.consume(question.quartz.getNextValidTimeAfter(question.date));
    }
  }

  @Benchmark
  public void spring(Blackhole answers) {
    for (Question question : questions) {
      answers.consume(question.spring.next(question.time));
    }
  }
}
