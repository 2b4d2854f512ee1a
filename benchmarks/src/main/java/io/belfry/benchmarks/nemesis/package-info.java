/** Picks faults from a seed, and inflicts and heals them. */
@NullMarked
package io.belfry.benchmarks.nemesis;

import org.jspecify.annotations.NullMarked;
