package io.belfry.node.importers;

import static io.belfry.v1.OverlapPolicy.OVERLAP_POLICY_ALLOW;
import static io.belfry.v1.OverlapPolicy.OVERLAP_POLICY_BUFFER_ALL;
import static io.belfry.v1.OverlapPolicy.OVERLAP_POLICY_BUFFER_ONE;
import static io.belfry.v1.OverlapPolicy.OVERLAP_POLICY_SKIP;
import static io.belfry.wire.InvalidFieldException.quote;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.gson.JsonObject;
import com.google.protobuf.ByteString;
import io.belfry.node.worker.BuiltInHandlers;
import io.belfry.v1.OverlapPolicy;
import io.belfry.v1.Schedule;
import io.belfry.v1.Timing;
import io.belfry.wire.InvalidFieldException;
import io.belfry.wire.Millis;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Imports a Quartz job store: each trigger becomes a schedule, and each job a handler. */
public final class QuartzImport {
  /** Quartz's default, and Belfry's for {@code missed-after}. */
  public static final Duration USUAL_THRESHOLD = Duration.ofMinutes(1);

  private static final int USUAL_PRIORITY = 5;

  private final QuartzStore store;
  private final Duration threshold;
  private final Options options;
  private final Imported imported;
  private final Report report;
  private final NameTable scheduleNames = new NameTable();
  private final Map<QuartzKey, String> handlers;
  private final Multiset<QuartzKey> triggersOfJobs = HashMultiset.create();

  private QuartzImport(QuartzStore store, Duration threshold, Options options) {
    this.store = store;
    this.threshold = threshold;
    this.options = options;
    this.imported = new Imported("quartz", options);
    this.report = imported.report();
    var handlerNames = new NameTable();
    handlerNames.take(BuiltInHandlers.ECHO);
    this.handlers = names(store.jobs.keySet(), handlerNames);
    store.triggers.values().forEach(trigger -> triggersOfJobs.add(trigger.job()));
  }

  /** The threshold is the scheduler's {@code misfireThreshold}, which is not in its tables. */
  public static Imported read(QuartzDatabase database, Duration threshold, Options options) {
    return new QuartzImport(database.read(), threshold, options).convert();
  }

  private Imported convert() {
    Map<QuartzKey, String> names = names(store.triggers.keySet(), scheduleNames);
    for (QuartzTrigger trigger : store.triggers.values()) {
      attempt(
          trigger.key(),
          notes -> addTrigger(trigger, requireNonNull(names.get(trigger.key())), notes));
    }
    for (QuartzJob job : store.jobs.values()) {
      if (!triggersOfJobs.contains(job.key())) {
        attempt(job.key(), notes -> addIdleJob(job, notes));
      }
    }
    for (String calendar : store.calendars) {
      report.leftOut(calendar, "A calendar is a serialised Java object, which is never read.");
    }
    for (String group : store.pausedGroups) {
      report.note(group, "Belfry has no paused groups: a schedule that is added later is active.");
    }
    return imported;
  }

  /** Names that are valid as they are go first, so that none loses out to one that was mended. */
  private static Map<QuartzKey, String> names(Collection<QuartzKey> keys, NameTable table) {
    var names = new HashMap<QuartzKey, String>();
    var mended = new ArrayList<QuartzKey>();
    for (QuartzKey key : keys) {
      if (NameTable.clean(key.shortName()).equals(key.shortName())) {
        names.put(key, table.take(key.shortName()));
      } else {
        mended.add(key);
      }
    }
    mended.forEach(key -> names.put(key, table.take(NameTable.clean(key.shortName()))));
    return names;
  }

  /** Makes one schedule and reports its notes, or else reports why there is none. */
  private void attempt(QuartzKey source, Consumer<List<String>> conversion) {
    var notes = new ArrayList<String>();
    try {
      conversion.accept(notes);
      notes.forEach(note -> report.note(source, note));
    } catch (InvalidFieldException e) {
      String reason = e.reason();
      report.leftOut(source, Character.toUpperCase(reason.charAt(0)) + reason.substring(1) + ".");
    }
  }

  private void addIdleJob(QuartzJob job, List<String> notes) {
    String name = scheduleNames.take(handlerOf(job));
    notes.add("The job has no trigger, so it is `when: never`, which `belfry trigger` fires.");
    add(draft(name, job, JobData.EMPTY, Misfire.IGNORE, notes).setTiming(never()), job);
  }

  private void addTrigger(QuartzTrigger trigger, String name, List<String> notes) {
    QuartzJob job = store.jobs.get(trigger.job());
    if (job == null) {
      throw leftOut("its job is missing");
    }
    if (trigger.kind() instanceof QuartzTrigger.Other other) {
      throw leftOut(
          switch (other.type()) {
            case "BLOB" -> "the trigger is a serialised Java object, which is never read";
            case "DAILY_I" -> "a daily-time-interval trigger has no equivalent; write it as cron";
            default -> "the trigger's type " + quote(other.type()) + " cannot be read";
          });
    }
    if (trigger.next() <= 0 || trigger.state().equals("COMPLETE")) {
      throw leftOut("it has finished");
    }
    Misfire misfire = Misfire.of(trigger);
    Timing timing = imported.checked(QuartzTiming.of(trigger, options, notes::add));
    compareTimes(trigger, timing, misfire, notes);
    Schedule.Builder schedule = draft(name, job, trigger.data(), misfire, notes).setTiming(timing);
    schedule.putLabels("quartz-group", trigger.key().group());
    if (!trigger.description().isEmpty()) {
      schedule.putLabels("description", trigger.description());
    }
    schedule.getPoliciesBuilder().setMissed(misfire.policy);
    if (!threshold.equals(USUAL_THRESHOLD)) {
      schedule.getPoliciesBuilder().setMissedAfter(Millis.toDuration(threshold.toMillis()));
    }
    if (pauses(trigger, notes)) {
      schedule.setPaused(true);
    }
    if (!name.equals(trigger.key().shortName())) {
      notes.add("Its name is not valid in Belfry, or is taken. The label `quartz-name` has it.");
      schedule.putLabels("quartz-name", trigger.key().name());
    }
    if (misfire == Misfire.RESTART || misfire == Misfire.RESTART_KEEPING_COUNT) {
      notes.add("After a misfire it keeps to its times, where Quartz counts afresh from then.");
    }
    if (trigger.priority() != USUAL_PRIORITY) {
      notes.add("Its priority is not carried over. Give urgent work a queue of its own.");
    }
    add(schedule, job);
  }

  /** Holds the timing against the next time that Quartz itself has worked out. */
  private void compareTimes(
      QuartzTrigger trigger, Timing timing, Misfire misfire, List<String> notes) {
    long now = options.nowMillis();
    OptionalLong first = Imported.firstTime(timing, now);
    boolean oneShot = timing.getExpression().startsWith("at(");
    boolean misfired = trigger.next() < now - threshold.toMillis();
    boolean owed = trigger.next() < now && misfire != Misfire.WAIT_FOR_NEXT;
    if (first.isEmpty() || (oneShot && misfired && !owed)) {
      throw leftOut(
          owed
              ? "its times are all past, though Quartz would still make up for those it missed"
              : "its times are all past");
    }
    if (owed && !oneShot) {
      notes.add("Quartz has yet to fire a time that is past. Belfry does not make that one up.");
    }
    long next = QuartzTiming.wholeSecond(trigger.next());
    if (next > now && Imported.firstTime(timing, next - 1).orElse(Long.MAX_VALUE) >= next + 1000) {
      notes.add(
          "Quartz's next time, %s, is not one of the schedule's."
              .formatted(Instant.ofEpochMilli(trigger.next())));
    }
  }

  /** The state of each trigger has the last word, even in a paused group. */
  private static boolean pauses(QuartzTrigger trigger, List<String> notes) {
    boolean failed = trigger.state().equals("ERROR");
    if (failed) {
      notes.add("It is paused, since Quartz has stopped it in the state ERROR.");
    }
    if (!trigger.calendar().isEmpty()) {
      notes.add(
          "It is paused, or it would fire at times that its calendar %s excludes. Declare that calendar, name it in `calendar`, and write `paused: false`."
              .formatted(quote(trigger.calendar())));
    }
    return trigger.isPaused() || failed || !trigger.calendar().isEmpty();
  }

  private Schedule.Builder draft(
      String name, QuartzJob job, JobData own, Misfire misfire, List<String> notes) {
    var schedule = imported.draft(options.namespace(), name, handlerOf(job), options.queue());
    if (!job.description().isEmpty()) {
      schedule.putLabels("description", job.description());
    }
    schedule
        .getPoliciesBuilder()
        .setOverlap(overlap(job, misfire))
        .setAtMostOnce(!job.requestsRecovery());
    if (job.requestsRecovery()) {
      notes.add(
          "Its job requests recovery, so it is retried: after a crash, and after an error too.");
    }
    if (job.nonConcurrent() && triggersOfJobs.count(job.key()) > 1) {
      notes.add(
          "Its job may not run concurrently, but Belfry keeps only the runs of one schedule apart."
              + " Give the job's schedules a queue with `concurrency: 1`.");
    }
    if (job.updatesData()) {
      notes.add("Its job keeps data from run to run. A payload does not change.");
    }
    if (job.data().unread() || own.unread()) {
      notes.add("Its job data is a serialised Java object, which is never read. Add a `payload`.");
    }
    return schedule.setPayload(payload(job.data(), own));
  }

  /** A job that is not concurrent blocks its triggers, whose times then misfire. */
  private static OverlapPolicy overlap(QuartzJob job, Misfire misfire) {
    if (!job.nonConcurrent()) {
      return OVERLAP_POLICY_ALLOW;
    }
    return switch (misfire) {
      case IGNORE -> OVERLAP_POLICY_BUFFER_ALL;
      case WAIT_FOR_NEXT -> OVERLAP_POLICY_SKIP;
      case FIRE_ONCE, RESTART, RESTART_KEEPING_COUNT -> OVERLAP_POLICY_BUFFER_ONE;
    };
  }

  /** As in Quartz's merged map, the trigger's entries win. */
  private static ByteString payload(JobData ofJob, JobData ofTrigger) {
    var json = new JsonObject();
    Stream.of(ofJob, ofTrigger).forEach(data -> data.entries().forEach(json::addProperty));
    return json.isEmpty() ? ByteString.EMPTY : ByteString.copyFromUtf8(json.toString());
  }

  private void add(Schedule.Builder schedule, QuartzJob job) {
    imported.add(schedule);
    report.needsWorker(
        "On the queue " + options.namespace() + "/" + options.queue(),
        handlerOf(job) + " (" + job.className() + ")");
  }

  private String handlerOf(QuartzJob job) {
    return requireNonNull(handlers.get(job.key()));
  }

  private static Timing never() {
    return Timing.newBuilder().setExpression(Imported.NEVER).build();
  }

  private static InvalidFieldException leftOut(String reason) {
    return new InvalidFieldException("", reason);
  }
}
