/** Bare Kafka transactions that carry Belfry's records, and decide nothing. */
@NullMarked
package io.belfry.benchmarks.ceiling;

import org.jspecify.annotations.NullMarked;
