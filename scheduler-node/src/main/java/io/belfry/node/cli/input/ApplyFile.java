package io.belfry.node.cli.input;

import static io.belfry.wire.InvalidFieldException.quote;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Collections2;
import com.google.common.collect.Maps;
import com.google.protobuf.InvalidProtocolBufferException;
import io.belfry.v1.Calendar;
import io.belfry.v1.Schedule;
import io.belfry.wire.Names;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The schedules and calendars that some YAML files declare, read and checked as a whole. */
public final class ApplyFile {
  private static final int MAX_PROBLEMS = 20;
  private static final List<String> SECTIONS = List.of("schedules", "calendars");

  private final Supplier<String> defaultZone;
  private final Consumer<String> warnings;
  private final List<String> problems = new ArrayList<>();
  private final Map<String, Place.Line> scheduleLines = new HashMap<>();
  private final Map<String, Place.Line> calendarLines = new HashMap<>();
  private final Map<String, Place.Line> calendarUses = new LinkedHashMap<>();
  private final List<Calendar> calendars = new ArrayList<>();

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
    return result;
  }

  /** In the order of the files, with full names. */
  public Collection<Schedule> schedules() {
    return Collections2.transform(schedules, ApplyFile::parse);
  }

  public List<Calendar> calendars() {
    return calendars;
  }

  public Place.Line lineOfSchedule(String fullName) {
    return requireNonNull(scheduleLines.get(fullName));
  }

  /** The calendars that schedules use but the files do not declare, each with its first use. */
  public Map<String, Place.Line> undeclaredCalendars() {
    return Maps.filterKeys(calendarUses, name -> !calendarLines.containsKey(name));
  }

  private void readDocument(YamlFile yaml) {
    yaml.forEachKey(
        "\"schedules:\" or \"calendars:\" at the top",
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
    Schedule schedule = ScheduleKeys.declared(Values.of(item, ScheduleKeys.IN_FILE), defaultZone);
    declare(scheduleLines, schedule.getName(), item.place());
    schedules.add(schedule.toByteArray());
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
