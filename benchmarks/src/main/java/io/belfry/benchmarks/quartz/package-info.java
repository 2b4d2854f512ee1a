/** Quartz under test: PostgreSQL and one clustered scheduler process. */
@NullMarked
package io.belfry.benchmarks.quartz;

import org.jspecify.annotations.NullMarked;
