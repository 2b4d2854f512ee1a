/** The users of a cluster under test: clients, workers and consumers, each keeping notes. */
@NullMarked
package io.belfry.benchmarks.workload;

import org.jspecify.annotations.NullMarked;
