/** What schedules did: a local index of the history topic, and live streams of it. */
@NullMarked
package io.belfry.node.history;

import org.jspecify.annotations.NullMarked;
