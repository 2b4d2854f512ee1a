/** Export and restore: between a cluster's topics and a file, with no node involved. */
@NullMarked
package io.belfry.node.backup;

import org.jspecify.annotations.NullMarked;
