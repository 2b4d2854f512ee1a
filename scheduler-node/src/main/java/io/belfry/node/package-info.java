/** A cluster member, wired by hand in {@link io.belfry.node.Node}. */
@NullMarked
package io.belfry.node;

import org.jspecify.annotations.NullMarked;
