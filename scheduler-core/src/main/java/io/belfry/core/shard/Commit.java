package io.belfry.core.shard;

import io.belfry.internal.v1.Stop;
import io.belfry.v1.Event;
import java.util.List;

/**
 * What a shard has decided, to be written whole or not at all.
 *
 * @param state never empty
 * @param ignoredReports how many reports were malformed, late or repeated
 */
public record Commit(
    List<StateRecord> state,
    List<Firing> firings,
    List<Event> events,
    List<Stop> stops,
    int ignoredReports) {}
