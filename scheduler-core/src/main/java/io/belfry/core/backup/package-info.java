/** Turns one cluster's stored records into those of another, which may have other shards. */
@NullMarked
package io.belfry.core.backup;

import org.jspecify.annotations.NullMarked;
