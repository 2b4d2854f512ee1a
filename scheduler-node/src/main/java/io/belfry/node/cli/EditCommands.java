package io.belfry.node.cli;

import static io.belfry.node.cli.Invocation.clientCommand;

import io.belfry.client.BelfryException;
import io.belfry.core.shard.FollowUps;
import io.belfry.node.cli.input.Key;
import io.belfry.node.cli.input.ScheduleKeys;
import io.belfry.node.cli.input.ScheduleUpdate;
import io.belfry.node.cli.output.Json;
import io.belfry.node.cli.output.ScheduleView;
import io.belfry.v1.Schedule;
import io.belfry.wire.Millis;
import io.grpc.Status;
import java.util.Collection;
import java.util.List;
import java.util.function.Supplier;

/** The commands that make, change and remove one schedule. */
final class EditCommands {
  static final Key ETAG =
      Key.text("etag", "ETAG", "Refuse unless this, from `get`, is still its etag.");

  static final String OVERDUE = "that time is past, so a schedule with it fires at once";

  private static final int MAX_RACES = 10;

  private EditCommands() {}

  static List<Command> all() {
    return List.of(
        clientCommand(
            new Command(
                    "create",
                    "Create a schedule.",
                    "It needs either --handler or --topic. Without --when, only triggers and follow-ups fire it.")
                .argument("NAME", "1", Selection.NAME_HELP)
                .options(ScheduleKeys.OPTIONS)
                .examples(
                    "belfry create hello --when \"every 1s\" --handler echo",
                    "belfry create report --when \"17 4 * * MON-FRI\" --zone Europe/Zurich --topic reports",
                    "belfry create remind --when \"in 20m\" --handler mail --payload '{\"user\": 7}'",
                    "belfry create backup --when @daily --handler backup --timeout 2h --on-failure page"),
            EditCommands::create),
        clientCommand(
            new Command(
                    "update",
                    "Change a schedule.",
                    "What is not given stays. Labels and headers are added to those it has; follow-ups replace them.")
                .argument("NAME", "1", Selection.NAME_HELP)
                .options(ScheduleKeys.OPTIONS)
                .options(
                    ScheduleUpdate.CLEAR,
                    ScheduleUpdate.REMOVE_LABEL,
                    ScheduleUpdate.REMOVE_HEADER,
                    ETAG)
                .examples(
                    "belfry update hello --when \"every 5s\"",
                    "belfry update report --label team=billing --clear end"),
            EditCommands::update),
        clientCommand(
            new Command(
                    "delete", "Delete a schedule and cancel its open runs.", "Its history stays.")
                .argument("NAME", "1", Selection.NAME_HELP)
                .options(ETAG)
                .examples("belfry delete hello"),
            EditCommands::delete));
  }

  private static void create(Invocation in) {
    Schedule schedule = ScheduleKeys.declared(in.namedValues(), in.defaultZone());
    Schedule created = in.client().create(schedule);
    report(in, "Created", created);
    warnOfMissing(in, FollowUps.targetsOf(created.getName(), created.getPolicies()));
    long now = Millis.of(created.getCreateTime());
    if (created.getStatus().getNextTimesList().stream().anyMatch(time -> Millis.of(time) < now)) {
      in.warn(OVERDUE);
    }
  }

  private static void update(Invocation in) {
    var update = new ScheduleUpdate(in.namedValues());
    Schedule updated =
        againIfOvertaken(
            in,
            () -> {
              Schedule current = in.client().get(in.name());
              var changed =
                  update.applyTo(current, in.defaultZone()).toBuilder()
                      .setEtag(etag(in, current.getEtag()));
              return in.client().update(changed.build(), "*");
            });
    report(in, "Updated", updated);
    warnOfMissing(in, FollowUps.targetsOf(updated.getName(), updated.getPolicies()));
  }

  /** A misspelt follow-up would otherwise show only when it is needed. */
  static void warnOfMissing(Invocation in, Collection<String> followUps) {
    for (String name : followUps) {
      if (Invocation.find(() -> in.client().get(name)).isEmpty()) {
        in.warn("the follow-up " + name + " does not exist, and is skipped until it does");
      }
    }
  }

  /** Repeats a read and write that somebody else's change came between, unless --etag forbids. */
  static <T> T againIfOvertaken(Invocation in, Supplier<T> readAndWrite) {
    for (int race = 1; ; race++) {
      try {
        return readAndWrite.get();
      } catch (BelfryException e) {
        if (e.code() != Status.Code.ABORTED || in.values().has(ETAG) || race == MAX_RACES) {
          throw e;
        }
      }
    }
  }

  private static void delete(Invocation in) {
    Schedule deleted = in.client().delete(in.name(), etag(in, ""));
    in.print(() -> Json.of(deleted), () -> in.terminal().line("Deleted " + deleted.getName()));
  }

  /** An etag that is given empty, as by an unset shell variable, is refused. */
  static String etag(Invocation in, String otherwise) {
    return in.values().has(ETAG) ? in.values().required(ETAG) : otherwise;
  }

  /** Says what was done to a schedule, and when it fires now. */
  static void report(Invocation in, String done, Schedule schedule) {
    in.print(
        () -> Json.of(schedule),
        () -> {
          in.terminal().line(done + " " + schedule.getName());
          ScheduleView.printSummary(in.terminal(), schedule);
        });
    schedule.getStatus().getWarningsList().forEach(in::warn);
  }
}
