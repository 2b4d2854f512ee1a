/** Tests the guarantees against a run's evidence. Of Belfry it uses only generated messages. */
@NullMarked
package io.belfry.benchmarks.checker;

import org.jspecify.annotations.NullMarked;
