/** The commands of {@code benchmarks/run}, one class each. */
@NullMarked
package io.belfry.benchmarks.command;

import org.jspecify.annotations.NullMarked;
