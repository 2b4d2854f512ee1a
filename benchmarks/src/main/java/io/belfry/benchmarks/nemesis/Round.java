package io.belfry.benchmarks.nemesis;

import java.time.Duration;
import java.util.List;

/** Faults that overlap, and how long they last together. */
public record Round(List<Kind> kinds, Duration hold) {}
