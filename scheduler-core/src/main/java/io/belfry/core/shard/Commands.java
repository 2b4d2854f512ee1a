package io.belfry.core.shard;

import com.google.rpc.Code;
import io.belfry.core.shard.RequestTable.Receipt;
import io.belfry.internal.v1.Command;
import io.belfry.internal.v1.Result;
import io.belfry.v1.ChangeKind;
import io.belfry.v1.TriggerScheduleResponse;
import io.belfry.wire.InvalidFieldException;
import io.belfry.wire.Millis;
import java.util.List;
import java.util.function.Supplier;

/** Hands each command to its handler, once per request id, and builds the answer. */
final class Commands {
  private final Context context;
  private final Requests requests;
  private final Changes changes;
  private final RunCommands runs;
  private final Views views;
  private final Calendars calendars;
  private final Queues queues;
  private final DeadLetters deadLetters;
  private final Declarations declarations;
  private final AppliedSets sets;

  Commands(Context context, Requests requests, Changes changes, Attempts attempts) {
    this.context = context;
    this.requests = requests;
    this.changes = changes;
    runs = new RunCommands(context, changes, attempts);
    views = new Views(context);
    calendars = new Calendars(context);
    queues = new Queues(context);
    deadLetters = new DeadLetters(context);
    declarations = new Declarations(context, requests, changes);
    sets = new AppliedSets(context);
  }

  Result execute(Command command, long now) {
    try {
      return dispatch(command, now);
    } catch (InvalidFieldException e) {
      return Result.newBuilder().setError(e.toStatus()).build();
    } catch (Refusal e) {
      return Result.newBuilder().setError(e.toStatus()).build();
    }
  }

  private Result dispatch(Command command, long now) {
    String name = command.getName();
    return switch (command.getKindCase()) {
      case CREATE -> change(command, now, () -> changes.create(command, command.getCreate(), now));
      case UPDATE -> change(command, now, () -> changes.update(command, now));
      case APPLY -> declarations.apply(command, now);
      case LIST_APPLIED -> sets.list(command.getListApplied());
      case ACTION -> act(command, now);
      case LIST -> new Listing(context, command.getList()).page(command.getBrief(), now);
      case PREVIEW ->
          Result.newBuilder().setPreview(views.preview(name, command.getPreview(), now)).build();
      case CREATE_CALENDAR ->
          changeCalendar(
              command, now, () -> calendars.create(name, command.getCreateCalendar(), now));
      case UPDATE_CALENDAR -> changeCalendar(command, now, () -> calendars.update(command, now));
      case LIST_CALENDARS -> calendars.list(command.getListCalendars());
      case COPY_CALENDAR ->
          Result.newBuilder().setUsedBy(calendars.copy(name, command.getCopyCalendar())).build();
      case SETTLE_CALENDAR -> {
        calendars.settle(name, command.getSettleCalendar());
        yield Result.newBuilder().addCalendars(calendars.current(name)).build();
      }
      case CANCEL -> count(requests.once(command, now, () -> runs.cancel(command, now)));
      case REDRIVE -> count(requests.once(command, now, () -> runs.redrive(command, now)));
      case BACKFILL -> {
        long millis = once(command, now, () -> runs.backfill(command, now));
        yield Result.newBuilder().setBackfillId(runs.idFor(command, millis)).build();
      }
      case LIST_DEAD_LETTERS -> deadLetters.list(name, command.getListDeadLetters());
      case UPDATE_QUEUE -> {
        once(command, now, () -> queues.update(name, command.getUpdateQueue()));
        yield Result.newBuilder().addQueues(queues.settings(name)).build();
      }
      case COPY_QUEUE -> {
        queues.copy(command.getCopyQueue());
        yield Result.newBuilder().addQueues(queues.view(name)).build();
      }
      case LIST_QUEUES ->
          Result.newBuilder()
              .addAllQueues(
                  name.isEmpty()
                      ? queues.list(command.getListQueues())
                      : List.of(queues.view(name)))
              .build();
      case SURVEY -> new Survey(context, command.getSurvey()).take(now);
      case KIND_NOT_SET -> throw unknown();
    };
  }

  private Result act(Command command, long now) {
    String name = command.getName();
    return switch (command.getAction()) {
      case ACTION_UNSPECIFIED -> Result.getDefaultInstance();
      case ACTION_GET -> Result.newBuilder().setSchedule(views.get(name, now)).build();
      case ACTION_DELETE -> change(command, now, () -> changes.delete(command, now));
      case ACTION_PAUSE -> change(command, now, () -> changes.setPaused(command, true, now));
      case ACTION_RESUME -> change(command, now, () -> changes.setPaused(command, false, now));
      case ACTION_SKIP_NEXT -> {
        once(command, now, () -> runs.skipNext(command, now));
        yield Result.newBuilder().setSchedule(views.afterChange(name, false, false, now)).build();
      }
      case ACTION_TRIGGER -> trigger(command, now);
      case ACTION_GET_CALENDAR -> Result.newBuilder().addCalendars(calendars.get(name)).build();
      case ACTION_DELETE_CALENDAR ->
          changeCalendar(command, now, () -> calendars.startDelete(command));
      case UNRECOGNIZED -> throw unknown();
    };
  }

  private Result change(Command command, long now, Supplier<ChangeKind> change) {
    Receipt receipt = requests.once(command, now, () -> change.get().getNumber());
    boolean warn = command.hasCreate() || command.hasUpdate();
    return Result.newBuilder()
        .setChange(receipt.change())
        .setSchedule(views.afterChange(command.getName(), command.getBrief(), warn, now))
        .build();
  }

  private Result trigger(Command command, long now) {
    long due = once(command, now, () -> runs.trigger(command, now));
    var trigger =
        TriggerScheduleResponse.newBuilder()
            .setFiringId(runs.idFor(command, due))
            .setDueTime(Millis.toTimestamp(due));
    return Result.newBuilder().setTrigger(trigger).build();
  }

  private Result changeCalendar(Command command, long now, Supplier<ChangeKind> change) {
    return Result.newBuilder()
        .setChange(requests.once(command, now, () -> change.get().getNumber()).change())
        .addCalendars(calendars.current(command.getName()))
        .build();
  }

  /** Returns when it was first carried out. */
  private long once(Command command, long now, Runnable action) {
    return requests
        .once(
            command,
            now,
            () -> {
              action.run();
              return 0;
            })
        .millis();
  }

  private static Result count(Receipt receipt) {
    return Result.newBuilder().setCount(receipt.outcome()).build();
  }

  private static Refusal unknown() {
    return new Refusal(Code.UNIMPLEMENTED, "the shard's owner runs a Belfry without this command");
  }
}
