/** The workloads that systems are compared on, and what all scenarios measure and report with. */
@NullMarked
package io.belfry.benchmarks.scenario;

import org.jspecify.annotations.NullMarked;
