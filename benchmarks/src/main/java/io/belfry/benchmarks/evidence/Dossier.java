package io.belfry.benchmarks.evidence;

import io.belfry.v1.Event;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * All the evidence on one schedule name.
 *
 * @param requests the latest line of each, by id
 * @param events in the history topic's order
 */
public record Dossier(
    String name,
    NavigableMap<Long, Request> requests,
    List<Reading> readings,
    List<Event> events,
    List<Firing> firings,
    List<HandlerCall> calls) {

  public Dossier(String name) {
    this(
        name,
        new TreeMap<>(),
        new ArrayList<>(),
        new ArrayList<>(),
        new ArrayList<>(),
        new ArrayList<>());
  }
}
