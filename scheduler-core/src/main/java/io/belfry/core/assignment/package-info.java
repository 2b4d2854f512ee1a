/** Which node is to own which shard. */
@NullMarked
package io.belfry.core.assignment;

import org.jspecify.annotations.NullMarked;
