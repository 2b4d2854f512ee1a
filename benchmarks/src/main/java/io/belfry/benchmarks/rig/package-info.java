/** Starts, watches and reaps the processes of one system under test. */
@NullMarked
package io.belfry.benchmarks.rig;

import org.jspecify.annotations.NullMarked;
