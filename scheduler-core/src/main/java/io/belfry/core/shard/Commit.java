package io.belfry.core.shard;

import io.belfry.internal.v1.Letter;
import io.belfry.internal.v1.Stop;
import io.belfry.v1.SkipReason;
import java.util.List;
import java.util.Map;

/**
 * What a shard has decided, to be written whole or not at all.
 *
 * @param state never empty
 * @param starts the claims that workers have won
 * @param letters for the inboxes of other shards and of this one, by shard
 * @param ignoredReports how many reports were malformed, late or repeated
 * @param skipped how many times were skipped for each reason; a skip's event may count earlier ones
 */
public record Commit(
    List<StateRecord> state,
    List<Firing> firings,
    EventLog history,
    List<Stop> stops,
    List<Stop> starts,
    Map<Integer, List<Letter>> letters,
    int ignoredReports,
    Map<SkipReason, Long> skipped) {}
