/** Belfry under test: a broker, a node and a worker, each a process. */
@NullMarked
package io.belfry.benchmarks.belfry;

import org.jspecify.annotations.NullMarked;
