/** What keeps one caller or namespace from using up a node. */
@NullMarked
package io.belfry.node.limits;

import org.jspecify.annotations.NullMarked;
