/** The scenarios of docs/reliability.md. */
@NullMarked
package io.belfry.benchmarks.reliability;

import org.jspecify.annotations.NullMarked;
