/** db-scheduler under test: PostgreSQL and one scheduler process. */
@NullMarked
package io.belfry.benchmarks.dbscheduler;

import org.jspecify.annotations.NullMarked;
