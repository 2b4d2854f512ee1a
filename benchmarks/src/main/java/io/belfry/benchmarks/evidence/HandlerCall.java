package io.belfry.benchmarks.evidence;

/** A line of a worker's journal: a handler has begun, or is about to return in success. */
public record HandlerCall(String schedule, String id, long due, int attempt, boolean succeeded) {}
