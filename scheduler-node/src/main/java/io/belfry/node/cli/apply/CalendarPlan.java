package io.belfry.node.cli.apply;

import static io.belfry.v1.ApplyOutcome.APPLY_OUTCOME_PRUNED;
import static io.belfry.v1.ApplyOutcome.APPLY_OUTCOME_UNCHANGED;

import io.belfry.client.Belfry;
import io.belfry.node.cli.input.ApplyFile;
import io.belfry.v1.ApplyOutcome;
import io.belfry.v1.Calendar;
import io.belfry.v1.Schedule;
import io.belfry.v1.UpdateCalendarRequest;
import io.belfry.wire.Names;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;

/** What an apply does to calendars. */
final class CalendarPlan {
  private final Belfry client;
  private final ApplyFile file;
  private final Apply.Options options;
  private final Report report;
  private final Map<String, Calendar> stored = new TreeMap<>();
  private final Map<Calendar, ApplyOutcome> writes = new LinkedHashMap<>();
  private final Map<String, Calendar> pruned = new TreeMap<>();
  private final Set<String> checkedNamespaces = new HashSet<>();

  CalendarPlan(Belfry client, ApplyFile file, Apply.Options options, Report report) {
    this.client = client;
    this.file = file;
    this.options = options;
    this.report = report;
  }

  void plan() {
    if (options.prune() || !file.calendars().isEmpty() || !file.undeclaredCalendars().isEmpty()) {
      client.calendars().list(Names.ALL_NAMESPACES).forEach(one -> stored.put(one.getName(), one));
    }
    file.undeclaredCalendars()
        .forEach(
            (name, line) -> {
              Calendar found = stored.get(name);
              if (found == null || options.prunes(found.getAppliedSet())) {
                throw line.bad(
                    "calendar: %s; declare it under \"calendars:\""
                        .formatted(
                            found == null
                                ? "there is no calendar " + name
                                : "the calendar " + name + " would be pruned"));
              }
            });
    file.calendars().forEach(this::plan);
  }

  private void plan(Calendar declared) {
    String name = declared.getName();
    Calendar before = stored.remove(name);
    String present = before == null ? "" : before.getAppliedSet();
    String set = options.setAfter(present);
    if (set == null) {
      report.inOtherSet(Kind.CALENDAR, file.lineOfCalendar(name) + ": " + name, present);
      return;
    }
    Change change = Change.of(before, declared.toBuilder().setAppliedSet(set).build());
    if (change.outcome() != APPLY_OUTCOME_UNCHANGED) {
      checkRole(declared);
      writes.put(declared, change.outcome());
    }
    report.planned(change);
  }

  /** The calendars whose rules will be new. */
  List<Calendar> changed() {
    return writes.entrySet().stream()
        .filter(write -> write.getValue() != ApplyOutcome.APPLY_OUTCOME_ADOPTED)
        .map(Map.Entry::getKey)
        .toList();
  }

  void planPruning(Predicate<String> isPrunedSchedule) {
    for (Calendar calendar : stored.values()) {
      if (options.prunes(calendar.getAppliedSet())) {
        checkRole(calendar);
        pruned.put(calendar.getName(), calendar);
        report.planned(Change.of(calendar, null));
      }
    }
    var users = new TreeMap<String, String>();
    for (String namespace : pruned.keySet().stream().map(Names::namespaceOf).distinct().toList()) {
      for (Schedule schedule : client.list(namespace)) {
        String calendar = namespace + "/" + schedule.getTiming().getCalendar();
        String user = schedule.getName();
        if (pruned.containsKey(calendar) && !file.declares(user) && !isPrunedSchedule.test(user)) {
          users.putIfAbsent(calendar, user);
        }
      }
    }
    users.forEach(
        (calendar, user) ->
            report.conflict(
                Kind.CALENDAR, calendar, "the calendar cannot be pruned: " + user + " uses it"));
  }

  private void checkRole(Calendar calendar) {
    if (options.mode() != Apply.Mode.DIFF
        && checkedNamespaces.add(Names.namespaceOf(calendar.getName()))) {
      client.applies().calendar(request(calendar).setValidateOnly(true).build());
    }
  }

  void write() {
    writes.forEach(
        (calendar, outcome) -> {
          client.applies().calendar(request(calendar).build());
          report.done(Kind.CALENDAR, calendar.getName(), outcome);
        });
  }

  void prune() {
    pruned.forEach(
        (name, calendar) -> {
          client.calendars().delete(name, calendar.getEtag());
          report.done(Kind.CALENDAR, name, APPLY_OUTCOME_PRUNED);
        });
  }

  private UpdateCalendarRequest.Builder request(Calendar calendar) {
    return UpdateCalendarRequest.newBuilder()
        .setCalendar(calendar)
        .setAllowMissing(true)
        .setAppliedSet(options.set());
  }
}
