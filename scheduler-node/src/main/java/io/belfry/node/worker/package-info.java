/** The handlers that {@code belfry worker} and {@code belfry dev} come with. */
@NullMarked
package io.belfry.node.worker;

import org.jspecify.annotations.NullMarked;
