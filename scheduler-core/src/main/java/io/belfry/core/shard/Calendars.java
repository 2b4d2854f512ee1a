package io.belfry.core.shard;

import static io.belfry.internal.v1.CalendarPhase.CALENDAR_PHASE_DELETED;
import static io.belfry.internal.v1.CalendarPhase.CALENDAR_PHASE_LIVE;
import static io.belfry.internal.v1.CalendarPhase.CALENDAR_PHASE_RETIRING;

import com.google.rpc.Code;
import io.belfry.core.calendar.BusinessCalendar;
import io.belfry.internal.v1.CalendarCopy;
import io.belfry.internal.v1.CalendarPhase;
import io.belfry.internal.v1.Command;
import io.belfry.internal.v1.Result;
import io.belfry.internal.v1.ScheduleQuery;
import io.belfry.v1.Calendar;
import io.belfry.v1.ChangeKind;
import io.belfry.wire.Millis;
import io.belfry.wire.Names;
import org.jspecify.annotations.Nullable;

/**
 * The commands on calendars. Shard 0 decides each change and marks it unsettled. Anyone may then
 * copy it to every shard and settle it, so a change that a crash interrupts is finished later. A
 * delete takes two such rounds: the first bars new users and looks for present ones.
 */
final class Calendars {
  private static final int MAX_LISTED_BYTES = 2 << 20;

  private final Context context;
  private final CalendarTable table;

  Calendars(Context context) {
    this.context = context;
    this.table = context.state().calendars;
  }

  /** The record as it stands, even of a deleted calendar. */
  CalendarCopy current(String name) {
    return table.copies().getOrDefault(name, CalendarCopy.getDefaultInstance());
  }

  CalendarCopy get(String name) {
    CalendarCopy copy = existing(name);
    if (copy == null) {
      throw Refusal.notFound("calendar", name);
    }
    return copy;
  }

  Result list(ScheduleQuery query) {
    var result = Result.newBuilder();
    long bytes = 0;
    for (var copy : table.copies().tailMap(query.getAfter(), false).values()) {
      if (copy.getPhase() != CALENDAR_PHASE_DELETED
          && Names.matches(copy.getCalendar().getName(), query.getNamespace(), "")) {
        int count = result.getCalendarsCount();
        if (count >= query.getLimit() || bytes > MAX_LISTED_BYTES) {
          return result
              .setStoppedAt(result.getCalendars(count - 1).getCalendar().getName())
              .build();
        }
        bytes += copy.getSerializedSize();
        result.addCalendars(copy);
      }
    }
    return result.build();
  }

  ChangeKind create(String name, Calendar given, long now) {
    return create(name, given, "", now);
  }

  private ChangeKind create(String name, Calendar given, String set, long now) {
    if (existing(name) != null) {
      throw Refusal.exists("calendar", name);
    }
    context.room().requireBytes(name, CalendarTable.heapBytes(given));
    define(name, given, set, 1, now);
    return ChangeKind.CHANGE_KIND_CREATED;
  }

  ChangeKind update(Command command, long now) {
    var request = command.getUpdateCalendar();
    String name = command.getName();
    if (request.getAllowMissing() && command.getEtag().isEmpty() && existing(name) == null) {
      return create(name, request.getCalendar(), request.getAppliedSet(), now);
    }
    CalendarCopy old = get(name);
    Refusal.checkEtag(name, command.getEtag(), old.getCalendar().getEtag());
    if (old.getPhase() == CALENDAR_PHASE_RETIRING) {
      throw beingDeleted(name);
    }
    Calendar before = old.getCalendar();
    String set =
        request.getAppliedSet().isEmpty() ? before.getAppliedSet() : request.getAppliedSet();
    if (rulesOf(request.getCalendar()).equals(rulesOf(before))) {
      if (!set.equals(before.getAppliedSet())) {
        decide(before.toBuilder().setAppliedSet(set).build(), CALENDAR_PHASE_LIVE, "");
      }
      return ChangeKind.CHANGE_KIND_UNSPECIFIED;
    }
    context
        .room()
        .requireBytes(
            name, CalendarTable.heapBytes(request.getCalendar()) - CalendarTable.heapBytes(old));
    define(name, request.getCalendar(), set, before.getRevision() + 1, now);
    return ChangeKind.CHANGE_KIND_UPDATED;
  }

  ChangeKind startDelete(Command command) {
    CalendarCopy old = get(command.getName());
    Refusal.checkEtag(command.getName(), command.getEtag(), old.getCalendar().getEtag());
    decide(old.getCalendar(), CALENDAR_PHASE_RETIRING, "");
    return ChangeKind.CHANGE_KIND_DELETED;
  }

  /** Returns a schedule of this shard that uses the calendar, or an empty name. */
  String copy(String name, CalendarCopy copy) {
    if (copy.getVersion() > current(name).getVersion()) {
      put(copy.toBuilder().setSettled(true).build());
    }
    var users = context.state().schedules.usersOf(name);
    return users.isEmpty() ? "" : users.iterator().next().name();
  }

  /** Takes the news that every shard has a version. */
  void settle(String name, CalendarCopy spread) {
    CalendarCopy copy = current(name);
    if (copy.getVersion() == 0 || copy.getVersion() != spread.getVersion() || copy.getSettled()) {
      return;
    }
    if (copy.getPhase() != CALENDAR_PHASE_RETIRING) {
      put(copy.toBuilder().setSettled(true).build());
    } else if (spread.getUsedBy().isEmpty()) {
      decide(Calendar.newBuilder().setName(name).build(), CALENDAR_PHASE_DELETED, "");
    } else {
      decide(copy.getCalendar(), CALENDAR_PHASE_LIVE, spread.getUsedBy());
    }
  }

  static Refusal beingDeleted(String name) {
    return new Refusal(Code.UNAVAILABLE, "the calendar " + name + " is being deleted");
  }

  private void define(String name, Calendar given, String set, long revision, long now) {
    Calendar calendar =
        given.toBuilder()
            .setName(name)
            .setAppliedSet(set)
            .setRevision(revision)
            .setEtag(Long.toString(current(name).getVersion() + 1))
            .setUpdateTime(Millis.toTimestamp(now))
            .build();
    var unused = BusinessCalendar.of(calendar);
    decide(calendar, CALENDAR_PHASE_LIVE, "");
  }

  private void decide(Calendar calendar, CalendarPhase phase, String usedBy) {
    put(
        CalendarCopy.newBuilder()
            .setCalendar(calendar)
            .setVersion(current(calendar.getName()).getVersion() + 1)
            .setPhase(phase)
            .setUsedBy(usedBy)
            .build());
  }

  private void put(CalendarCopy copy) {
    String name = copy.getCalendar().getName();
    if (!copy.getCalendar().equals(current(name).getCalendar())) {
      context.agenda().replan(context.state().schedules.usersOf(name));
    }
    context.transaction().putCalendar(name, copy);
  }

  private @Nullable CalendarCopy existing(String name) {
    CalendarCopy copy = table.copies().get(name);
    return copy == null || copy.getPhase() == CALENDAR_PHASE_DELETED ? null : copy;
  }

  private static Calendar rulesOf(Calendar calendar) {
    return calendar.toBuilder()
        .clearName()
        .clearRevision()
        .clearEtag()
        .clearUpdateTime()
        .clearAppliedSet()
        .build();
  }
}
