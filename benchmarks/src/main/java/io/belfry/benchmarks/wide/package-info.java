/** Times each feature through the Java client and the command line. */
@NullMarked
package io.belfry.benchmarks.wide;

import org.jspecify.annotations.NullMarked;
