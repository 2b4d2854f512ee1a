/** What the checks of a call's rights and of its cost share. */
@NullMarked
package io.belfry.node.calls;

import org.jspecify.annotations.NullMarked;
