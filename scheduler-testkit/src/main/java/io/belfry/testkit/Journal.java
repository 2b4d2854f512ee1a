package io.belfry.testkit;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import io.belfry.core.shard.Commit;
import io.belfry.core.shard.Firing;
import io.belfry.v1.Event;
import io.belfry.v1.Run;
import io.belfry.v1.Skip;
import io.belfry.wire.Names;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;

/** All that the shard has committed to topics and to history. */
final class Journal {
  private record Published(Firing firing, Instant time) {}

  private final ListMultimap<String, Published> byTopic = ArrayListMultimap.create();
  private final ListMultimap<String, Event> bySchedule = ArrayListMultimap.create();

  void add(Commit commit, Instant now) {
    for (Firing firing : commit.firings()) {
      if (!firing.schedule().hasHandler()) {
        byTopic.put(firing.topic(), new Published(firing, now));
      }
    }
    commit.history().events().forEach(event -> bySchedule.put(event.getSchedule(), event));
  }

  List<TopicFiring> firings(String topic) {
    return byTopic.get(topic).stream().map(Journal::asRead).toList();
  }

  /** A slip in the name must not pass for a schedule that never fired. */
  List<Event> events(String schedule) {
    String name = Names.full("schedule", schedule);
    if (!bySchedule.containsKey(name)) {
      throw new IllegalArgumentException("there has never been a schedule " + name);
    }
    return List.copyOf(bySchedule.get(name));
  }

  List<RunSummary> runs(String schedule) {
    var latest = new LinkedHashMap<String, Run>();
    for (Event event : events(schedule)) {
      if (event.hasRun()) {
        latest.put(event.getRun().getId(), event.getRun());
      }
    }
    return latest.values().stream().map(RunSummary::of).toList();
  }

  List<SkipSummary> skips(String schedule) {
    var latest = new LinkedHashMap<List<?>, Skip>();
    for (Event event : events(schedule)) {
      if (event.hasSkip()) {
        Skip skip = event.getSkip();
        latest.put(List.of(skip.getFirstDueTime(), skip.getReason(), skip.getCause()), skip);
      }
    }
    return latest.values().stream().map(SkipSummary::of).toList();
  }

  private static TopicFiring asRead(Published published) {
    Firing firing = published.firing();
    return new TopicFiring(
        firing.run().getId(),
        firing.schedule().getName(),
        Instant.ofEpochMilli(firing.run().getDueMillis()),
        published.time(),
        firing.schedule().getPayload(),
        Records.headersOf(firing));
  }
}
