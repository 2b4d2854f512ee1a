/** Brings a cluster in line with files: it plans every change, and only then makes them. */
@NullMarked
package io.belfry.node.cli.apply;

import org.jspecify.annotations.NullMarked;
