package io.belfry.core.shard;

import com.google.common.primitives.Longs;
import io.belfry.core.shard.ScheduleTable.Entry;
import io.belfry.internal.v1.Claim;
import io.belfry.internal.v1.Command;
import io.belfry.internal.v1.Letter;
import io.belfry.internal.v1.Report;
import io.belfry.internal.v1.ReportBatch;
import io.belfry.internal.v1.Result;
import io.belfry.v1.Schedule;
import io.belfry.wire.Names;
import io.belfry.wire.Topics;
import java.util.List;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A shard while one node owns it. It takes commands, reports and the time, and gathers what it
 * decides until {@link #seal}. The caller writes that in one transaction and, only then, passes on
 * the commands' results. After any failure it calls {@link #release}, which leaves the state as it
 * was at the last commit.
 *
 * <p>For one thread at a time. {@code now} is the wall clock in epoch milliseconds, and may step.
 */
public final class Shard {
  /** How often the caller should tell {@link #inboxReadUpTo}. */
  public static final long INBOX_CHECK_MILLIS = 2_000;

  /** What {@link #nextWake} gives when nothing is planned. */
  public static final long NEVER = Timers.NEVER;

  // What each kind of work may add to one transaction. Each has its own share, so none starves.
  // Larger transactions would save little, and their objects would outlive young collections.
  private static final int SHARE_BYTES = 1 << 20;

  /** While namespaces share the shard: each waits for the transaction that the others fill. */
  private static final int SMALL_SHARE_BYTES = 128 << 10;

  private static final int LEAST_SWEEP_BYTES = 64 << 10;

  /** What a visit costs even if it writes nothing. */
  private static final int VISIT_BYTES = 128;

  /** The shard that decides for the whole cluster: calendars, and queues' settings and permits. */
  public static final int HOME = 0;

  /** Which shard it is, and what it needs to know of the node that owns it. */
  public record Settings(
      int shard,
      int shards,
      ToIntFunction<String> shardOfName,
      Topics topics,
      String defaultZone,
      String tzdbVersion,
      Quotas quotas) {
    /** With no quotas. */
    public Settings(
        int shard,
        int shards,
        ToIntFunction<String> shardOfName,
        Topics topics,
        String defaultZone,
        String tzdbVersion) {
      this(shard, shards, shardOfName, topics, defaultZone, tzdbVersion, Quotas.NONE);
    }
  }

  private final ShardState state;
  private final Settings settings;
  private final Targets targets;
  private final Transaction transaction;
  private final Agenda agenda;
  private final Context context;
  private final Attempts attempts;
  private final Requests requests;
  private final Changes changes;
  private final Commands commands;
  private final Reports reports;
  private final QueueLimits queueLimits;
  private final Sweep sweep;
  private final Leases leases = new Leases();
  private long inboxOffset;
  private long inputLimit;
  private int shareBytes = SHARE_BYTES;

  /** Takes the state over. The claim goes out with the first commit. */
  public Shard(
      ShardState state, Claim claim, Settings settings, Targets targets, Supplier<UUID> uids) {
    this.state = state;
    this.settings = settings;
    this.targets = targets;
    transaction = new Transaction(state);
    agenda = new Agenda(state);
    sweep = new Sweep(state, transaction);
    context =
        new Context(
            state,
            transaction,
            agenda,
            new QueueAgenda(),
            settings,
            targets,
            new FiringIds(),
            new QueueNames(settings.topics()),
            new LastTimetable(),
            new Room(state, settings.quotas()));
    attempts = new Attempts(context);
    queueLimits = new QueueLimits(context);
    reports = new Reports(context, attempts, queueLimits);
    requests = new Requests(context);
    changes = new Changes(context, uids);
    commands = new Commands(context, requests, changes, attempts);

    inboxOffset = state.inboxOffset();
    transaction.putClaim(claim);
    if (!state.progress.getPlannedWith().equals(settings.tzdbVersion())) {
      agenda.replan(state.schedules.all());
    }
  }

  /** What a new owner's first round would publish then, if that can be told. Changes nothing. */
  public static List<Firing> foresee(
      ShardState state, Settings settings, Targets targets, long then) {
    if (!state.betweenCommits) {
      return List.of();
    }
    var shard = new Shard(state, state.claim, settings, targets, UUID::randomUUID);
    try {
      shard.fireDue(then);
      return shard.seal().firings();
    } finally {
      shard.release();
    }
  }

  /** A refusal is a result too, and like any other holds only once the next commit succeeds. */
  public Result execute(Command command, long now) {
    if (command.getName().contains("/")) {
      agenda.contention.workFor(Names.namespaceOf(command.getName()), now);
    }
    return commands.execute(command, now);
  }

  /** Takes an inbox record; null stands for one that could not be parsed. */
  public void report(@Nullable ReportBatch batch, long offset, long now, long monotonicNow) {
    inboxOffset = offset + 1;
    if (batch != null && batch.getLettersCount() > 0) {
      batch.getLettersList().forEach(letter -> receive(letter, now));
    } else if (batch != null && Reports.isWellFormed(batch)) {
      leases.renew(batch.getWorker(), monotonicNow);
      for (Report report : batch.getReportsList()) {
        reports.take(batch, report, now);
      }
    } else {
      transaction.ignoreReport();
    }
  }

  /** Everything that was in the inbox at this monotonic time has been reported. */
  public void inboxReadUpTo(long monotonicMillis, long now) {
    agenda.inboxIsRead();
    for (String worker : leases.expired(state.runs.busyWorkers(), monotonicMillis)) {
      attempts.loseWorker(worker, now);
    }
  }

  /** {@link Targets} may give other answers now. */
  public void targetsChanged() {
    agenda.releaseTopics(topic -> targets.problem(topic) == null);
  }

  /** Does one transaction's worth of what is due. */
  public void fireDue(long now) {
    agenda.gather(now);
    shareBytes = agenda.contention.isShared(now) ? SMALL_SHARE_BYTES : SHARE_BYTES;
    ToLongFunction<Entry> visit = entry -> visit(entry, now);
    // First, or newcomers would take the room that these have waited for.
    List<String> crowded = agenda.crowdedQueues();
    for (String queue : crowded) {
      share(
          shareBytes / crowded.size() + 1,
          () ->
              context.room().mayOpenRun(queue)
                  && agenda.serveCrowded(queue, entry -> visit(entry, now)));
    }
    share(shareBytes, () -> agenda.onTime.serve(visit));
    share(shareBytes, () -> agenda.behind.serve(visit));
    share(shareBytes, () -> wakeOneRun(now));
    queueLimits.work(now);
    share(shareBytes, () -> agenda.toReplan.serve(visit));
    share(shareBytes, () -> requests.forgetOnePage(now) || new DeadLetters(context).forgetOne(now));
    if (!agenda.isBehind() || sweep.isOverdue()) {
      // In step with the other writes, or it would never end.
      share(Math.max(LEAST_SWEEP_BYTES, transaction.bytes() / 2), sweep::step);
    }
  }

  /** When {@link #fireDue} next has work. It may be past. */
  public long nextWake() {
    if (sweep.isUnderWay()
        || agenda.crowdedQueues().stream().anyMatch(context.room()::mayOpenRun)) {
      return Long.MIN_VALUE;
    }
    return Longs.min(
        agenda.nextWake(),
        context.queueAgenda().nextWake(),
        nextRunWake(),
        state.requests.timers.earliest(),
        state.deadLetters.timers.earliest());
  }

  /** The earliest time at which a schedule that is not held wanted a look, and has had none. */
  public long oldestUnmet() {
    return agenda.oldestUnmet();
  }

  /** Whether the last {@link #fireDue} had to leave due schedules for later. */
  public boolean isBehind() {
    return agenda.isBehind();
  }

  /** Gives the commands or the reports that follow their share of the transaction. */
  public void beginInputs() {
    inputLimit = transaction.bytes() + shareBytes;
  }

  /** Whether they have used it up, so that the rest should wait for the next transaction. */
  public boolean isFull() {
    return transaction.bytes() >= inputLimit;
  }

  public boolean hasChanges() {
    return transaction.bytes() > 0;
  }

  /** Ends the transaction. Follow it with {@link #committed} or {@link #release}. */
  public Commit seal() {
    requests.write();
    queueLimits.write();
    transaction.putProgress(
        sweep
            .progress()
            .setInboxOffset(inboxOffset)
            .setPlannedWith(agenda.isReplanning() ? "" : settings.tzdbVersion())
            .build());
    Commit commit = transaction.seal();
    sweep.sealed(commit.state());
    return commit;
  }

  public void committed() {
    transaction.committed();
  }

  /** After {@link #committed}, by a caller whose log has offsets: the one after that commit. */
  public void logEndsAt(long offset) {
    sweep.logEndsAt(offset);
  }

  /** Undoes what is not known to be committed, and ends the use of this object. */
  public void release() {
    transaction.rollBack();
    agenda.close();
  }

  private void receive(Letter letter, long now) {
    if (letter.getKindCase() == Letter.KindCase.KIND_NOT_SET) {
      throw UnreadableStateException.unknownLetter();
    }
    boolean understood = letter.getFromShard() >= 0 && letter.getFromShard() < settings.shards();
    if (understood && letter.hasFollowUp()) {
      FollowUps.receive(context, letter.getFollowUp(), now);
    } else if (understood && letter.hasQueue()) {
      new Queues(context).copy(letter.getQueue());
    } else if (!understood || !queueLimits.receive(letter, now)) {
      transaction.ignoreReport();
    }
  }

  private void share(long bytes, BooleanSupplier step) {
    long limit = transaction.bytes() + bytes;
    int steps = 0;
    while (steps < bytes / VISIT_BYTES + 1 && transaction.bytes() < limit && step.getAsBoolean()) {
      steps++;
    }
  }

  /** Returns its cost, in bytes of the transaction. */
  private long visit(Entry entry, long now) {
    long before = transaction.bytes();
    agenda.contention.workFor(entry.namespace.name, now);
    try {
      Schedule schedule = entry.definition().getSchedule();
      new Walk(context, entry, schedule, now).advance();
      if (entry.wake() <= now && context.isCompleted(entry)) {
        changes.removeCompleted(entry, schedule, now);
      }
    } catch (RuntimeException e) {
      agenda.rearm(entry);
      throw e;
    }
    return VISIT_BYTES + transaction.bytes() - before;
  }

  /** No run times out or is overdue while the report of its end may still be unread. */
  private long nextRunWake() {
    return agenda.awaitsInbox() ? NEVER : state.runs.timers.earliest();
  }

  private boolean wakeOneRun(long now) {
    var slot = nextRunWake() <= now ? state.runs.timers.peekDue(now) : null;
    if (slot != null) {
      attempts.wake(slot.run(), now);
    }
    return slot != null;
  }
}
