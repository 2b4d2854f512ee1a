package io.belfry.core.backup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.core.shard.Commit;
import io.belfry.core.shard.Shard;
import io.belfry.core.shard.ShardState;
import io.belfry.core.shard.StateRecord;
import io.belfry.internal.v1.Action;
import io.belfry.internal.v1.CalendarCopy;
import io.belfry.internal.v1.Claim;
import io.belfry.internal.v1.Command;
import io.belfry.internal.v1.Report;
import io.belfry.internal.v1.ReportBatch;
import io.belfry.internal.v1.Result;
import io.belfry.wire.Topics;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Real shards with a clock that the test steps, over a compacted log and inboxes in memory. */
final class SteppedCluster implements Destination {
  /** A Monday. */
  static final long START = Instant.parse("2026-03-02T00:00:00Z").toEpochMilli();

  final Set<String> brokenTopics = new HashSet<>();
  long now;

  private final List<Part> parts;
  private final Consumer<Commit> listener;
  private String request = "";

  SteppedCluster(int shards, long now, Consumer<Commit> listener) {
    this.parts = IntStream.range(0, shards).mapToObj(Part::new).toList();
    this.now = now;
    this.listener = listener;
  }

  static SteppedCluster restored(Dump dump, int shards, Consumer<Commit> listener) {
    var cluster = new SteppedCluster(shards, dump.millis(), listener);
    Resharder resharder = dump.feed(cluster);
    assertThat(resharder.finish()).as("request ids left out").isZero();
    cluster.parts.forEach(part -> resharder.opening(0).forEach(part::store));
    return cluster;
  }

  @Override
  public int shards() {
    return parts.size();
  }

  @Override
  public int shardOf(String schedule) {
    return Math.floorMod(schedule.hashCode(), shards());
  }

  @Override
  public void state(int shard, StateRecord record) {
    parts.get(shard).store(record);
  }

  @Override
  public void inbox(int shard, ReportBatch batch) {
    parts.get(shard).inbox.add(batch);
  }

  /** As if retention had dropped so many records, which had been read. */
  void startInboxAt(int shard, int offset) {
    parts.get(shard).inbox.addAll(Collections.nCopies(offset, null));
    parts.get(shard).read = offset;
  }

  Dump export() {
    var unread = new ArrayList<ReportBatch>();
    parts.forEach(part -> unread.addAll(part.inbox.subList(part.read, part.inbox.size())));
    return new Dump(
        parts.stream().map(part -> List.copyOf(part.log.values())).toList(), unread, now);
  }

  /** Sends a command where a node would. */
  Result execute(Command.Builder command) {
    boolean home =
        command.hasUpdateQueue()
            || command.hasUpdateCalendar()
            || command.getAction() == Action.ACTION_GET_CALENDAR
            || command.getAction() == Action.ACTION_DELETE_CALENDAR;
    return execute(home ? Shard.HOME : shardOf(command.getName()), command);
  }

  Result execute(int shard, Command.Builder command) {
    request = command.getName() + " " + command.getRequestId();
    Result result = parts.get(shard).owner().execute(command.build(), now);
    parts.get(shard).commit();
    return result;
  }

  Result accepted(Command.Builder command) {
    Result result = execute(command);
    assertThat(result.hasError()).as(result.getError().getMessage()).isFalse();
    return result;
  }

  void report(String schedule, Report.Builder report) {
    inbox(shardOf(schedule), ReportBatch.newBuilder().setWorker("w").addReports(report).build());
  }

  /** One round of one shard. */
  void step(int number) {
    Part part = parts.get(number);
    Shard shard = part.owner();
    shard.targetsChanged();
    for (; part.read < part.inbox.size(); part.read++) {
      shard.report(part.inbox.get(part.read), part.read, now, now);
    }
    shard.inboxReadUpTo(now, now);
    shard.fireDue(now);
    part.commit();
  }

  boolean isQuiet() {
    return parts.stream()
        .allMatch(part -> part.owner().nextWake() > now && part.read == part.inbox.size());
  }

  /** Takes unsettled calendars one round further, as a node does. Stops once told to. */
  boolean spreadCalendars(BooleanSupplier interrupted) {
    List<CalendarCopy> unsettled = parts.get(Shard.HOME).unsettledCalendars();
    for (CalendarCopy copy : unsettled) {
      var command = Command.newBuilder().setName(copy.getCalendar().getName());
      var news = CalendarCopy.newBuilder().setVersion(copy.getVersion());
      for (int shard = 0; shard < shards(); shard++) {
        if (interrupted.getAsBoolean()) {
          return true;
        }
        String user = execute(shard, command.setCopyCalendar(copy)).getUsedBy();
        news.setUsedBy(user.isEmpty() ? news.getUsedBy() : user);
      }
      execute(Shard.HOME, command.setSettleCalendar(news));
    }
    return !unsettled.isEmpty();
  }

  /** Does all that is to be done at this instant. */
  void settle() {
    do {
      IntStream.range(0, shards()).forEach(this::step);
    } while (spreadCalendars(() -> false) || !isQuiet());
  }

  void run(int seconds) {
    for (int second = 0; second < seconds; second++) {
      now += 1000;
      settle();
    }
  }

  private final class Part {
    final int number;
    final Map<String, StateRecord> log = new TreeMap<>();
    final List<ReportBatch> inbox = new ArrayList<>();
    int read;
    private final ShardState state = new ShardState();
    private Shard shard;

    Part(int number) {
      this.number = number;
    }

    void store(StateRecord record) {
      log.compute(
          new String(record.key(), UTF_8), (key, old) -> record.value() == null ? null : record);
    }

    /** Loads the log and takes over, the first time. */
    Shard owner() {
      if (shard == null) {
        log.values().forEach(state::replay);
        read = (int) state.inboxOffset();
        shard =
            new Shard(
                state,
                Claim.newBuilder()
                    .setEpoch(1)
                    .setNode("node")
                    .setAddress("node:7420")
                    .setShardCount(shards())
                    .build(),
                new Shard.Settings(
                    number,
                    shards(),
                    SteppedCluster.this::shardOf,
                    new Topics("belfry"),
                    "UTC",
                    "2026a"),
                topic -> brokenTopics.contains(topic) ? "it is missing" : null,
                () -> UUID.nameUUIDFromBytes(request.getBytes(UTF_8)));
      }
      return shard;
    }

    List<CalendarCopy> unsettledCalendars() {
      owner();
      return state.unsettledCalendars();
    }

    void commit() {
      Commit commit = shard.seal();
      commit.state().forEach(this::store);
      commit
          .letters()
          .forEach((to, all) -> inbox(to, ReportBatch.newBuilder().addAllLetters(all).build()));
      listener.accept(commit);
      shard.committed();
    }
  }
}
