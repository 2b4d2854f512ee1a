package io.belfry.node.cli.input;

import static io.belfry.wire.InvalidFieldException.quote;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.protobuf.InvalidProtocolBufferException;
import io.belfry.v1.Calendar;
import io.belfry.v1.Schedule;
import io.belfry.wire.Names;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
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
  /** The keys at the top of a file, each with the keys of its items. */
  static final ImmutableMap<String, List<Key>> SECTIONS =
      ImmutableMap.of(
          "schedules", ScheduleKeys.IN_FILE,
          "calendars", CalendarKeys.IN_FILE,
          "queues", QueueKeys.IN_FILE);

  /** Starts the other keys that may be at the top. */
  static final String IGNORED_PREFIX = "x-";

  private static final int MAX_PROBLEMS = 20;

  /** The heap that an item takes with its name and its line, apart from its bytes. */
  private static final int ITEM_BYTES = 200;

  private final Supplier<String> defaultZone;
  private final Consumer<String> warnings;
  private final Runnable progress;
  private final List<String> problems = new ArrayList<>();
  private final Map<String, Place.Line> scheduleLines = new HashMap<>();
  private final Map<String, Place.Line> calendarLines = new HashMap<>();
  private final Map<String, Place.Line> calendarUses = new LinkedHashMap<>();
  private final Map<String, Place.Line> queueLines = new HashMap<>();
  private final List<Calendar> calendars = new ArrayList<>();
  private final List<QueueKeys.Change> queues = new ArrayList<>();
  private final Set<String> withoutWhen = new LinkedHashSet<>();
  private final FollowUpGraph followUps = new FollowUpGraph(scheduleLines);

  /** Serialised, in which form half a million take tens of megabytes, not hundreds. */
  private final List<byte[]> schedules = new ArrayList<>();

  /** Aliases and {@code payload-file} can make far more of a file than its size. */
  private final long maxBytes = Math.min(4L << 30, Runtime.getRuntime().maxMemory() / 2);

  private long bytes;
  private long itemsRead;

  private ApplyFile(Supplier<String> defaultZone, Consumer<String> warnings, Runnable progress) {
    this.defaultZone = defaultZone;
    this.warnings = warnings;
    this.progress = progress;
  }

  /** As {@link #read(List, Supplier, Consumer, Runnable)}, in silence. */
  public static ApplyFile read(
      List<Path> paths, Supplier<String> defaultZone, Consumer<String> warnings) {
    return read(paths, defaultZone, warnings, () -> {});
  }

  /**
   * Throws {@link BadInput} with the first problems, if there are any.
   *
   * @param paths files, folders, or {@code -} for standard input
   * @param defaultZone asked only if a local time has no zone to go with it
   * @param progress run after each schedule
   */
  public static ApplyFile read(
      List<Path> paths,
      Supplier<String> defaultZone,
      Consumer<String> warnings,
      Runnable progress) {
    var result = new ApplyFile(defaultZone, warnings, progress);
    try {
      var seen = new HashSet<Path>();
      paths.forEach(path -> result.readAll(path, seen));
      result.followUps.refuseCycle();
    } catch (BadInput e) {
      result.problems.addAll(e.problems());
    }
    if (!result.problems.isEmpty()) {
      throw new BadInput(result.problems);
    }
    for (String name : Sets.difference(result.withoutWhen, result.followUps.allTargets())) {
      warnings.accept(
          "%s: %s has no \"when\", so only triggers and follow-ups fire it; if that is meant, write \"when: never\""
              .formatted(result.lineOfSchedule(name), name));
    }
    return result;
  }

  /** In the order of the files, with full names. */
  public List<Schedule> schedules() {
    return Lists.transform(schedules, ApplyFile::parse);
  }

  public List<Calendar> calendars() {
    return calendars;
  }

  public List<QueueKeys.Change> queues() {
    return queues;
  }

  public FollowUpGraph followUps() {
    return followUps;
  }

  public boolean declares(String schedule) {
    return scheduleLines.containsKey(schedule);
  }

  public Place.Line lineOfSchedule(String fullName) {
    return requireNonNull(scheduleLines.get(fullName));
  }

  public Place.Line lineOfCalendar(String fullName) {
    return requireNonNull(calendarLines.get(fullName));
  }

  public Place.Line lineOfQueue(String fullName) {
    return requireNonNull(queueLines.get(fullName));
  }

  /** The calendars that schedules use but the files do not declare, each with its first use. */
  public Map<String, Place.Line> undeclaredCalendars() {
    return Maps.filterKeys(calendarUses, name -> !calendarLines.containsKey(name));
  }

  /**
   * An empty file is what a failed export leaves, and must not prune a set. One that is all
   * comments may be in a folder beside others.
   */
  private void readAll(Path path, Set<Path> seen) {
    boolean any = false;
    for (Path file : InputFiles.filesIn(path, List.of(".yaml", ".yml"))) {
      any |=
          !seen.add(file.toAbsolutePath().normalize())
              || InputFiles.read(file, in -> readFile(file, in));
    }
    if (!any) {
      throw empty(path);
    }
  }

  private boolean readFile(Path file, InputStream in) throws IOException {
    var yaml = new YamlFile(InputFiles.nameOf(file), in);
    long itemsBefore = itemsRead;
    var explicitlyEmpty = new ArrayList<Boolean>();
    boolean any = yaml.forEachDocument(() -> readDocument(yaml, explicitlyEmpty::add));
    boolean meantEmpty = !explicitlyEmpty.isEmpty() && !explicitlyEmpty.contains(false);
    if (any ? itemsRead == itemsBefore && !meantEmpty : file.toFile().length() == 0) {
      throw empty(file);
    }
    return any;
  }

  private static BadInput empty(Path path) {
    return new BadInput(
        InputFiles.nameOf(path) + ": is empty; to declare nothing, write \"schedules: []\"");
  }

  /** Tells of each section whether it is written as {@code []}. */
  private void readDocument(YamlFile yaml, Consumer<Boolean> explicitlyEmpty) {
    yaml.forEachKey(
        "\"schedules:\", \"calendars:\" or \"queues:\" at the top",
        (section, line) -> {
          List<Key> keys = SECTIONS.get(section);
          if (keys != null) {
            explicitlyEmpty.accept(
                yaml.forEachMapping(
                    section + ", each starting with \"- name: ...\"",
                    item -> add(section, keys, item)));
          } else if (section.startsWith(IGNORED_PREFIX)) {
            yaml.readValue();
          } else {
            throw Values.unknownKey(section, SECTIONS.keySet().asList(), line);
          }
        });
  }

  private void add(String section, List<Key> keys, Value.Mapping item) {
    itemsRead++;
    try {
      Values values = Values.literal(item, keys);
      switch (section) {
        case "schedules" -> addSchedule(values, item.place());
        case "calendars" -> addCalendar(values, item.place());
        default -> addQueue(values, item.place());
      }
    } catch (BadInput e) {
      problems.addAll(e.problems());
      if (problems.size() >= MAX_PROBLEMS) {
        throw new BadInput("stopped reading after " + MAX_PROBLEMS + " problems");
      }
    }
    if (bytes > maxBytes) {
      throw item.place()
          .bad(
              "the files declare more than %s MiB, the limit for this heap; apply them in parts"
                  .formatted(maxBytes >> 20));
    }
  }

  private void addSchedule(Values values, Place.Line line) {
    Schedule schedule = ScheduleKeys.declared(values, defaultZone);
    declare(scheduleLines, schedule.getName(), line, schedule.getSerializedSize());
    schedules.add(schedule.toByteArray());
    if (!values.has(TimingKeys.WHEN)) {
      withoutWhen.add(schedule.getName());
    }
    followUps.add(schedule);
    String calendar = schedule.getTiming().getCalendar();
    if (!calendar.isEmpty()) {
      calendarUses.putIfAbsent(Names.namespaceOf(schedule.getName()) + "/" + calendar, line);
    }
    progress.run();
  }

  private void addCalendar(Values values, Place.Line line) {
    Calendar calendar = CalendarKeys.declared(values, warnings);
    declare(calendarLines, calendar.getName(), line, calendar.getSerializedSize());
    calendars.add(calendar);
  }

  private void addQueue(Values values, Place.Line line) {
    var change = QueueKeys.declared(values);
    declare(queueLines, change.queue().getName(), line, 0);
    queues.add(change);
  }

  private void declare(Map<String, Place.Line> lines, String name, Place.Line line, int size) {
    Place.Line first = lines.putIfAbsent(name, line);
    if (first != null) {
      throw line.bad(quote(name) + " is declared twice, first at " + first);
    }
    bytes += ITEM_BYTES + size;
  }

  private static Schedule parse(byte[] bytes) {
    try {
      return Schedule.parseFrom(bytes);
    } catch (InvalidProtocolBufferException e) {
      throw new IllegalStateException(e);
    }
  }
}
