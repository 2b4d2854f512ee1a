package io.belfry.core.shard;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import com.google.protobuf.FieldMask;
import com.google.rpc.Code;
import io.belfry.internal.v1.Action;
import io.belfry.internal.v1.CalendarCopy;
import io.belfry.internal.v1.Claim;
import io.belfry.internal.v1.Command;
import io.belfry.internal.v1.Outcome;
import io.belfry.internal.v1.Report;
import io.belfry.internal.v1.ReportBatch;
import io.belfry.internal.v1.Result;
import io.belfry.internal.v1.Stop;
import io.belfry.v1.Calendar;
import io.belfry.v1.Event;
import io.belfry.v1.HandlerTarget;
import io.belfry.v1.Policies;
import io.belfry.v1.RunState;
import io.belfry.v1.Schedule;
import io.belfry.v1.Skip;
import io.belfry.v1.Timing;
import io.belfry.v1.UpdateCalendarRequest;
import io.belfry.v1.UpdateScheduleRequest;
import io.belfry.wire.Topics;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/** A real shard with a clock that the test steps, and a list for a log. */
final class SteppedShard {
  static final String NAME = "default/job";
  static final String TOPIC = "events";

  /** A Monday. */
  static final Instant START = Instant.parse("2027-03-01T00:00:00Z");

  final List<Firing> firings = new ArrayList<>();
  final List<Event> events = new ArrayList<>();
  final List<Stop> stops = new ArrayList<>();
  final List<Stop> starts = new ArrayList<>();
  final List<StateRecord> log = new ArrayList<>();
  int ignoredReports;
  long now = START.toEpochMilli();
  private final Map<String, String> problems = new HashMap<>();
  final Set<String> barredNamespaces = new HashSet<>();
  private final Targets targets =
      new Targets() {
        @Override
        public String problem(String topic) {
          return problems.get(topic);
        }

        @Override
        public String refusal(String namespace, String topic) {
          return barredNamespaces.contains(namespace) ? "it is not allowed" : null;
        }
      };
  private final Quotas quotas;
  String defaultZone = "UTC";
  ShardState state;
  private Shard shard;
  private long inboxOffset;

  SteppedShard() {
    this(Quotas.NONE.heapBytes(), Long.MAX_VALUE, Long.MAX_VALUE);
  }

  /** With these quotas for every namespace. */
  SteppedShard(long heapBytes, long schedules, long firingsPerSecond) {
    quotas =
        new Quotas(heapBytes, name -> schedules, name -> firingsPerSecond, () -> List.of(state));
    failOver();
  }

  static Schedule.Builder toTopic(String expression) {
    return toTopic(timing(expression));
  }

  static Schedule.Builder toTopic(Timing.Builder timing) {
    return Schedule.newBuilder().setName(NAME).setTiming(timing).setTopic(TOPIC);
  }

  static Schedule.Builder toHandler(String expression) {
    return toTopic(expression).setHandler(HandlerTarget.newBuilder().setName("work"));
  }

  static Schedule.Builder toHandler(String expression, Policies.Builder policies) {
    return toHandler(expression).setPolicies(policies);
  }

  static Policies.Builder policies() {
    return Policies.newBuilder();
  }

  static Timing.Builder timing(String expression) {
    return Timing.newBuilder().setExpression(expression);
  }

  static Command.Builder action(Action action) {
    return Command.newBuilder().setName(NAME).setAction(action);
  }

  static Command.Builder creation(Schedule.Builder schedule) {
    return Command.newBuilder().setName(schedule.getName()).setCreate(schedule);
  }

  static Command.Builder change(Schedule.Builder change, String... paths) {
    var mask = FieldMask.newBuilder().addAllPaths(List.of(paths));
    var request = UpdateScheduleRequest.newBuilder().setSchedule(change).setUpdateMask(mask);
    return Command.newBuilder().setName(NAME).setUpdate(request);
  }

  /** Another node loads the log and takes over. */
  void failOver() {
    state = new ShardState();
    log.subList(base(), log.size()).forEach(state::replay);
    shard = new Shard(state, Claim.getDefaultInstance(), settings(), targets, UUID::randomUUID);
    commit();
  }

  /** As a standby would, between two of the owner's rounds. */
  List<Firing> foresee(Duration ahead) {
    return Shard.foresee(state, settings(), targets, now + ahead.toMillis());
  }

  private Shard.Settings settings() {
    return new Shard.Settings(0, 1, name -> 0, new Topics("belfry"), defaultZone, "2027a", quotas);
  }

  /** Where a load starts. */
  int base() {
    return (int)
        Lists.reverse(log).stream()
            .flatMapToLong(record -> record.baseOffset().stream())
            .findFirst()
            .orElse(0);
  }

  Result accepted(Command.Builder command) {
    Result result = execute(command);
    assertThat(result.hasError()).as(result.getError().getMessage()).isFalse();
    return result;
  }

  /** Returns the message. */
  String refused(Command.Builder command, Code code) {
    var error = execute(command).getError();
    assertThat(Code.forNumber(error.getCode())).as(error.getMessage()).isEqualTo(code);
    return error.getMessage();
  }

  Schedule create(Schedule.Builder schedule) {
    return accepted(creation(schedule)).getSchedule();
  }

  Schedule update(Schedule.Builder change, String... paths) {
    return accepted(change(change, paths)).getSchedule();
  }

  Schedule act(Action action) {
    return accepted(action(action)).getSchedule();
  }

  Schedule get() {
    return act(Action.ACTION_GET);
  }

  CalendarCopy putCalendar(Calendar.Builder calendar) {
    var request = UpdateCalendarRequest.newBuilder().setCalendar(calendar).setAllowMissing(true);
    return accepted(Command.newBuilder().setName(calendar.getName()).setUpdateCalendar(request))
        .getCalendars(0);
  }

  void breakTopic(String topic) {
    problems.put(topic, "the topic " + topic + " does not exist");
  }

  void mendTopics() {
    problems.clear();
    shard.targetsChanged();
  }

  /** Lets time pass with an owner that is awake. */
  void run(Duration time) {
    long end = now + time.toMillis();
    shard.inboxReadUpTo(now, now);
    while (shard.nextWake() <= end) {
      now = Math.max(now, shard.nextWake());
      round();
    }
    now = end;
  }

  /** Lets time pass with no owner. */
  void sleep(Duration time) {
    now += time.toMillis();
  }

  void round() {
    shard.fireDue(now);
    commit();
  }

  /** Lets time pass while the owner keeps up with its inbox. */
  void listen(Duration time) {
    for (long left = time.toSeconds(); left > 0; left--) {
      now += 1000;
      shard.inboxReadUpTo(now, now);
      round();
    }
  }

  void report(String worker, Firing firing, Outcome outcome) {
    report(worker, firing, Report.newBuilder().setOutcome(outcome));
  }

  void report(String worker, Firing firing, Report.Builder report) {
    report
        .setFiringId(firing.run().getId())
        .setAttempt(firing.run().getAttempt())
        .setStartMillis(now)
        .setEndMillis(report.getOutcome() == Outcome.OUTCOME_UNSPECIFIED ? 0 : now);
    report(ReportBatch.newBuilder().setWorker(worker).addReports(report).build());
  }

  /** Ends the latest attempt, and does what that makes due. */
  void endLast(Outcome outcome) {
    report("w", lastFiring(), outcome);
    run(Duration.ZERO);
  }

  /** Lets each run succeed as soon as it is published, until no more are. */
  void succeedFrom(int first) {
    run(Duration.ZERO);
    for (int next = first; next < firings.size(); next++) {
      report("w", firings.get(next), Outcome.OUTCOME_SUCCEEDED);
      run(Duration.ZERO);
    }
  }

  void report(ReportBatch batch) {
    shard.report(batch, inboxOffset++, now, now);
    commit();
  }

  Firing lastFiring() {
    return firings.get(firings.size() - 1);
  }

  List<String> dueTimes() {
    return firings.stream()
        .map(firing -> Instant.ofEpochMilli(firing.run().getDueMillis()).toString())
        .toList();
  }

  /** The firings' due times, in seconds from the start. */
  List<Integer> dueSeconds() {
    return firings.stream()
        .map(firing -> (int) ((firing.run().getDueMillis() - START.toEpochMilli()) / 1000))
        .toList();
  }

  List<Skip> skips() {
    return events.stream().filter(Event::hasSkip).map(Event::getSkip).toList();
  }

  List<RunState> runStates() {
    return events.stream().filter(Event::hasRun).map(event -> event.getRun().getState()).toList();
  }

  Result execute(Command.Builder command) {
    Result result = shard.execute(command.build(), now);
    commit();
    return result;
  }

  private void commit() {
    Commit commit = shard.seal();
    log.addAll(commit.state());
    firings.addAll(commit.firings());
    events.addAll(commit.history().events());
    stops.addAll(commit.stops());
    starts.addAll(commit.starts());
    ignoredReports += commit.ignoredReports();
    shard.committed();
    shard.logEndsAt(log.size());
    commit
        .letters()
        .values()
        .forEach(letters -> report(ReportBatch.newBuilder().addAllLetters(letters).build()));
  }
}
