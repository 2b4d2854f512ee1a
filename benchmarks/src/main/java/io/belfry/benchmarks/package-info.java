/** Measures Belfry beside its peers; docs/performance.md gives the method. */
@NullMarked
package io.belfry.benchmarks;

import org.jspecify.annotations.NullMarked;
