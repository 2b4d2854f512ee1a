package io.belfry.node.cli.apply;

import static java.util.stream.Collectors.joining;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import io.belfry.node.cli.apply.Change.Side;
import io.belfry.node.cli.output.Formats;
import io.belfry.node.cli.output.Terminal;
import io.belfry.v1.ApplyOutcome;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The lines that a change takes away and adds, as text or as JSON. */
final class Diff {
  private static final String INDENT = "    ";

  private final Change change;
  private final List<String> removed;
  private final List<String> added;

  Diff(Change change) {
    this.change = change;
    boolean both = change.before() != null && change.after() != null;
    List<String> before = linesOf(change.before(), both);
    List<String> after = linesOf(change.after(), both);
    removed = without(before, after);
    added = without(after, before);
  }

  private static List<String> linesOf(@Nullable Side side, boolean withSet) {
    if (side == null) {
      return List.of();
    }
    return withSet && !side.set().isEmpty()
        ? Stream.concat(side.lines().stream(), Stream.of("set: " + side.set())).toList()
        : side.lines();
  }

  private static List<String> without(List<String> lines, List<String> others) {
    var common = new HashSet<>(others);
    return lines.stream().filter(line -> !common.contains(line)).toList();
  }

  void print(Terminal terminal) {
    String sign =
        switch (change.outcome()) {
          case APPLY_OUTCOME_CREATED -> "+ ";
          case APPLY_OUTCOME_PRUNED -> "- ";
          default -> "~ ";
        };
    terminal.line(sign + change.kind().noun() + " " + change.name() + remark());
    var byKey = new LinkedHashMap<String, List<String>>();
    for (String line : removed) {
      byKey.computeIfAbsent(keyOf(line), key -> new ArrayList<>()).add(INDENT + "- " + line);
    }
    for (String line : added) {
      byKey.computeIfAbsent(keyOf(line), key -> new ArrayList<>()).add(INDENT + "+ " + line);
    }
    byKey.values().forEach(lines -> lines.forEach(terminal::line));
    change.hidden().forEach(key -> terminal.line(INDENT + "~ " + key + " (too long to show)"));
    if (change.kind() == Kind.SCHEDULE) {
      printTimes(terminal, "next before: ", change.before());
      printTimes(terminal, "next after:  ", change.after());
    }
  }

  private String remark() {
    if (!Tally.isChange(change.outcome())) {
      return " (its calendar changes)";
    }
    if (change.outcome() == ApplyOutcome.APPLY_OUTCOME_PRUNED) {
      return change.before() == null ? " (finished earlier)" : "";
    }
    return change.kind() == Kind.CALENDAR
            && change.before() != null
            && removed.isEmpty()
            && added.isEmpty()
        ? " (its entries are in another order)"
        : "";
  }

  private static String keyOf(String line) {
    return line.substring(0, line.indexOf(':'));
  }

  private static void printTimes(Terminal terminal, String label, @Nullable Side side) {
    if (side != null) {
      String times =
          side.next().stream().map(time -> Formats.local(time, side.zone())).collect(joining(", "));
      terminal.line(INDENT + label + (times.isEmpty() ? "none" : times));
    }
  }

  JsonObject asJson() {
    var json = new JsonObject();
    json.addProperty("kind", change.kind().noun());
    json.addProperty("name", change.name());
    json.addProperty("outcome", Tally.wordOf(change.outcome()));
    json.add("removed", array(removed.stream()));
    json.add("added", array(added.stream()));
    json.add("tooLongToShow", array(change.hidden().stream()));
    if (change.kind() == Kind.SCHEDULE) {
      json.add("nextBefore", times(change.before()));
      json.add("nextAfter", times(change.after()));
    }
    return json;
  }

  private static JsonArray times(@Nullable Side side) {
    return array(side == null ? Stream.empty() : side.next().stream().map(Formats::utc));
  }

  private static JsonArray array(Stream<String> texts) {
    var array = new JsonArray();
    texts.forEach(array::add);
    return array;
  }
}
