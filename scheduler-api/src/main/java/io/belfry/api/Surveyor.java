package io.belfry.api;

import io.belfry.core.shard.Survey;
import io.belfry.internal.v1.Command;
import io.belfry.internal.v1.Result;
import io.belfry.internal.v1.SurveyQuery;
import io.belfry.v1.NamespaceCounts;
import io.belfry.v1.Overview;
import java.util.List;
import java.util.TreeMap;

/** Adds up what the shards count, and merges what is due next in them. */
public record Surveyor(Owners owners) {
  private static final int DUE_NEXT = 10;

  /** The part of an overview that needs no history. The caller has checked the filters. Blocks. */
  public Overview.Builder survey(List<String> namespaceFilters) {
    var query = SurveyQuery.newBuilder().addAllNamespaces(namespaceFilters).setLimit(DUE_NEXT);
    List<Result> results = owners.toAll(Command.newBuilder().setSurvey(query).build()).join();
    var byName = new TreeMap<String, NamespaceCounts>();
    results.stream()
        .flatMap(result -> Replies.accepted(result).getNamespacesList().stream())
        .forEach(counts -> byName.merge(counts.getName(), counts, Surveyor::sum));
    return Overview.newBuilder()
        .addAllNamespaces(byName.values())
        .setTotals(
            byName.values().stream().reduce(NamespaceCounts.getDefaultInstance(), Surveyor::sum))
        .addAllDueNext(
            results.stream()
                .flatMap(result -> result.getSchedulesList().stream())
                .sorted(Survey.SOONEST_FIRST)
                .limit(DUE_NEXT)
                .toList());
  }

  private static NamespaceCounts sum(NamespaceCounts one, NamespaceCounts other) {
    return one.toBuilder()
        .setSchedules(one.getSchedules() + other.getSchedules())
        .setPaused(one.getPaused() + other.getPaused())
        .setCompleted(one.getCompleted() + other.getCompleted())
        .setOpenRuns(one.getOpenRuns() + other.getOpenRuns())
        .setDeadLetters(one.getDeadLetters() + other.getDeadLetters())
        .build();
  }
}
