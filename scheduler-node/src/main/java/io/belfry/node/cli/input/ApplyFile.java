package io.belfry.node.cli.input;

import static io.belfry.wire.InvalidFieldException.quote;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Collections2;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.protobuf.InvalidProtocolBufferException;
import io.belfry.core.shard.FollowUps;
import io.belfry.v1.Calendar;
import io.belfry.v1.Schedule;
import io.belfry.wire.Names;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * The schedules, calendars and queues that some YAML files declare, read and checked as a whole.
 */
public final class ApplyFile {
  private static final int MAX_PROBLEMS = 20;
  private static final List<String> SECTIONS = List.of("schedules", "calendars", "queues");

  private final Supplier<String> defaultZone;
  private final Consumer<String> warnings;
  private final List<String> problems = new ArrayList<>();
  private final Map<String, Place.Line> scheduleLines = new HashMap<>();
  private final Map<String, Place.Line> calendarLines = new HashMap<>();
  private final Map<String, Place.Line> calendarUses = new LinkedHashMap<>();
  private final Map<String, Place.Line> queueLines = new HashMap<>();
  private final List<Calendar> calendars = new ArrayList<>();
  private final List<QueueKeys.Change> queues = new ArrayList<>();
  private final Set<String> withoutWhen = new LinkedHashSet<>();
  private final Set<String> followUps = new LinkedHashSet<>();

  /** Serialised, in which form half a million take tens of megabytes, not hundreds. */
  private final List<byte[]> schedules = new ArrayList<>();

  private ApplyFile(Supplier<String> defaultZone, Consumer<String> warnings) {
    this.defaultZone = defaultZone;
    this.warnings = warnings;
  }

  /**
   * Throws {@link BadInput} with the first problems, if there are any.
   *
   * @param defaultZone asked only if a local time has no zone to go with it
   */
  public static ApplyFile read(
      List<Path> files, Supplier<String> defaultZone, Consumer<String> warnings) {
    var result = new ApplyFile(defaultZone, warnings);
    try {
      for (Path file : files) {
        InputFiles.read(
            file,
            in -> {
              var yaml = new YamlFile(InputFiles.nameOf(file), in);
              if (!yaml.forEachDocument(() -> result.readDocument(yaml))) {
                throw new BadInput(
                    InputFiles.nameOf(file)
                        + ": is empty; to declare nothing, write \"schedules: []\"");
              }
              return result;
            });
      }
    } catch (BadInput e) {
      result.problems.addAll(e.problems());
    }
    if (!result.problems.isEmpty()) {
      throw new BadInput(result.problems);
    }
    for (String name : Sets.difference(result.withoutWhen, result.followUps)) {
      warnings.accept(
          "%s: %s has no \"when\", so only triggers and follow-ups fire it; if that is meant, write \"when: never\""
              .formatted(result.lineOfSchedule(name), name));
    }
    return result;
  }

  /** In the order of the files, with full names. */
  public Collection<Schedule> schedules() {
    return Collections2.transform(schedules, ApplyFile::parse);
  }

  public List<Calendar> calendars() {
    return calendars;
  }

  public List<QueueKeys.Change> queues() {
    return queues;
  }

  public Place.Line lineOfSchedule(String fullName) {
    return requireNonNull(scheduleLines.get(fullName));
  }

  /** The calendars that schedules use but the files do not declare, each with its first use. */
  public Map<String, Place.Line> undeclaredCalendars() {
    return Maps.filterKeys(calendarUses, name -> !calendarLines.containsKey(name));
  }

  /** The schedules that are named as follow-ups, but not declared. */
  public Set<String> undeclaredFollowUps() {
    return Sets.difference(followUps, scheduleLines.keySet());
  }

  private void readDocument(YamlFile yaml) {
    yaml.forEachKey(
        "\"schedules:\", \"calendars:\" or \"queues:\" at the top",
        (section, line) -> {
          switch (section) {
            case "schedules" ->
                yaml.forEachMapping(
                    "schedules, each starting with \"- name: ...\"",
                    collectingProblems(this::addSchedule));
            case "calendars" ->
                yaml.forEachMapping(
                    "calendars, each starting with \"- name: ...\"",
                    collectingProblems(this::addCalendar));
            case "queues" ->
                yaml.forEachMapping(
                    "queues, each starting with \"- name: ...\"",
                    collectingProblems(this::addQueue));
            default -> throw Values.unknownKey(section, SECTIONS, line);
          }
        });
  }

  private Consumer<Value.Mapping> collectingProblems(Consumer<Value.Mapping> action) {
    return item -> {
      try {
        action.accept(item);
      } catch (BadInput e) {
        problems.addAll(e.problems());
        if (problems.size() >= MAX_PROBLEMS) {
          throw new BadInput("stopped reading after " + MAX_PROBLEMS + " problems");
        }
      }
    };
  }

  private void addSchedule(Value.Mapping item) {
    var values = Values.of(item, ScheduleKeys.IN_FILE);
    Schedule schedule = ScheduleKeys.declared(values, defaultZone);
    declare(scheduleLines, schedule.getName(), item.place());
    schedules.add(schedule.toByteArray());
    if (!values.has(TimingKeys.WHEN)) {
      withoutWhen.add(schedule.getName());
    }
    followUps.addAll(FollowUps.targetsOf(schedule.getName(), schedule.getPolicies()));
    String calendar = schedule.getTiming().getCalendar();
    if (!calendar.isEmpty()) {
      calendarUses.putIfAbsent(
          Names.namespaceOf(schedule.getName()) + "/" + calendar, item.place());
    }
  }

  private void addCalendar(Value.Mapping item) {
    Calendar calendar = CalendarKeys.declared(Values.of(item, CalendarKeys.IN_FILE), warnings);
    declare(calendarLines, calendar.getName(), item.place());
    calendars.add(calendar);
  }

  private void addQueue(Value.Mapping item) {
    var change = QueueKeys.declared(Values.of(item, QueueKeys.IN_FILE));
    declare(queueLines, change.queue().getName(), item.place());
    queues.add(change);
  }

  private static void declare(Map<String, Place.Line> lines, String name, Place.Line line) {
    Place.Line first = lines.putIfAbsent(name, line);
    if (first != null) {
      throw line.bad(quote(name) + " is declared twice, first at " + first);
    }
  }

  private static Schedule parse(byte[] bytes) {
    try {
      return Schedule.parseFrom(bytes);
    } catch (InvalidProtocolBufferException e) {
      throw new IllegalStateException(e);
    }
  }
}
