/** Membership, leadership and the assignment, through Curator. */
@NullMarked
package io.belfry.node.cluster;

import org.jspecify.annotations.NullMarked;
