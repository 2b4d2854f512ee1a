package io.belfry.node.importers;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import java.util.ArrayList;
import java.util.List;

/** What the user must know of an import. Each list groups its items under a reason or a worker. */
public final class Report {
  private final SetMultimap<String, String> leftOut = LinkedHashMultimap.create();
  private final SetMultimap<String, String> notes = LinkedHashMultimap.create();
  private final SetMultimap<String, String> handlers = LinkedHashMultimap.create();
  private int leftOutCount;

  /** Something that became no schedule. */
  void leftOut(Object source, String reason) {
    leftOut.put(reason, source.toString());
    leftOutCount++;
  }

  /** Something that became a schedule, but for a part of it. */
  void note(Object source, String reason) {
    notes.put(reason, source.toString());
  }

  void needsWorker(String worker, String handler) {
    handlers.put(worker, handler);
  }

  public int leftOutCount() {
    return leftOutCount;
  }

  public List<String> lines() {
    var lines = new ArrayList<String>();
    add("Left out", leftOut, lines);
    add("Imported, with a difference", notes, lines);
    add("Handlers that need a worker", handlers, lines);
    return lines;
  }

  private static void add(String title, SetMultimap<String, String> groups, List<String> lines) {
    if (groups.isEmpty()) {
      return;
    }
    lines.add("");
    lines.add(title + ":");
    for (String group : groups.keySet()) {
      lines.add("  " + group);
      groups.get(group).forEach(item -> lines.add("    " + item));
    }
  }
}
