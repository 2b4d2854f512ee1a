/** The threads that run shards: as standbys, and as owners. */
@NullMarked
package io.belfry.node.runtime;

import org.jspecify.annotations.NullMarked;
