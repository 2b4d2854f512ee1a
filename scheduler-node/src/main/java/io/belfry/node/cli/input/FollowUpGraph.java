package io.belfry.node.cli.input;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.SetMultimap;
import io.belfry.core.shard.FollowUps;
import io.belfry.v1.Schedule;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Which schedules trigger which, once some files are applied. */
public final class FollowUpGraph {
  private static final int MAX_SHOWN = 10;

  private final Map<String, Place.Line> declared;
  private final SetMultimap<String, String> targets = LinkedHashMultimap.create();

  FollowUpGraph(Map<String, Place.Line> declared) {
    this.declared = declared;
  }

  void add(Schedule schedule) {
    if (schedule.hasPolicies()) {
      targets.putAll(
          schedule.getName(), FollowUps.targetsOf(schedule.getName(), schedule.getPolicies()));
    }
  }

  Set<String> allTargets() {
    return new HashSet<>(targets.values());
  }

  /** The schedules that the files name as follow-ups, but do not declare. */
  public List<String> undeclared() {
    return targets.entries().stream()
        .filter(edge -> declared.containsKey(edge.getKey()))
        .map(Map.Entry::getValue)
        .filter(name -> !declared.containsKey(name))
        .distinct()
        .toList();
  }

  /**
   * Adds all that the files lead to in a cluster, and throws {@link BadInput} if that makes a
   * cycle. Returns the names for which there is no schedule.
   */
  public Set<String> complete(Function<String, @Nullable Schedule> stored) {
    var missing = new HashSet<String>();
    var open = new ArrayDeque<>(undeclared());
    var seen = new HashSet<>(open);
    boolean grown = !open.isEmpty();
    while (!open.isEmpty()) {
      String name = open.remove();
      Schedule schedule = stored.apply(name);
      if (schedule == null) {
        missing.add(name);
      } else {
        add(schedule);
        for (String target : targets.get(name)) {
          if (!declared.containsKey(target) && seen.add(target)) {
            open.add(target);
          }
        }
      }
    }
    if (grown) {
      refuseCycle();
    }
    return missing;
  }

  /** Peels off the schedules that lead nowhere. From any that is left, a walk ends in a cycle. */
  void refuseCycle() {
    var sources = Multimaps.invertFrom(targets, ArrayListMultimap.<String, String>create());
    var waysOn = HashMultiset.create(targets.keys());
    var ends = new ArrayDeque<String>();
    sources.keySet().stream().filter(name -> !waysOn.contains(name)).forEach(ends::add);
    while (!ends.isEmpty()) {
      for (String source : sources.get(ends.remove())) {
        if (waysOn.remove(source, 1) == 1) {
          ends.add(source);
        }
      }
    }
    for (String start : targets.keySet()) {
      Place.Line line = declared.get(start);
      if (line != null && waysOn.contains(start)) {
        var walk = new LinkedHashSet<String>();
        String name = start;
        while (walk.add(name)) {
          name = targets.get(name).stream().filter(waysOn::contains).findFirst().orElseThrow();
        }
        var path = new ArrayList<>(walk);
        path.add(name);
        throw line.bad(
            "its follow-ups would make a cycle: "
                + String.join(" -> ", path.subList(0, Math.min(path.size(), MAX_SHOWN)))
                + (path.size() > MAX_SHOWN ? " -> …" : ""));
      }
    }
  }
}
