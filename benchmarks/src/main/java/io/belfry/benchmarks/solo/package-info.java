/** The scenarios that have no peer: memory, start-up, apply and noisy neighbours. */
@NullMarked
package io.belfry.benchmarks.solo;

import org.jspecify.annotations.NullMarked;
