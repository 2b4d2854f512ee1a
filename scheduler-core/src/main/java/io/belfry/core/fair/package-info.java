/** Ways to share room and time, so that no user can take all of either. */
@NullMarked
package io.belfry.core.fair;

import org.jspecify.annotations.NullMarked;
