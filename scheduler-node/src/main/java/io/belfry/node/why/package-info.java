/** Says why a schedule did or did not run: {@code Why} gathers facts, and the rest only reasons. */
@NullMarked
package io.belfry.node.why;

import org.jspecify.annotations.NullMarked;
