/** The workloads and their reports. They know a system only through an interface. */
@NullMarked
package io.belfry.benchmarks.scenario;

import org.jspecify.annotations.NullMarked;
