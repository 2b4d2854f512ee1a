/** JMH benchmarks of the timing engine. */
@NullMarked
package io.belfry.benchmarks.recurrence;

import org.jspecify.annotations.NullMarked;
