/** What a run writes down, and all that the checker is given. Times are epoch milliseconds. */
@NullMarked
package io.belfry.benchmarks.evidence;

import org.jspecify.annotations.NullMarked;
