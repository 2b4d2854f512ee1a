/** A whole cluster as processes on loopback, with the means to harm each of them. */
@NullMarked
package io.belfry.benchmarks.testbed;

import org.jspecify.annotations.NullMarked;
