/** Runs the scenarios on any scheduler that keeps its work in PostgreSQL. */
@NullMarked
package io.belfry.benchmarks.sql;

import org.jspecify.annotations.NullMarked;
