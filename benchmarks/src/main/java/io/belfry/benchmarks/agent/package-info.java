/** A Java agent that gives an unchanged node a wrong clock, or takes its fencing away. */
@NullMarked
package io.belfry.benchmarks.agent;

import org.jspecify.annotations.NullMarked;
