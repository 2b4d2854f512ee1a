/** Turns the requests of the public API into commands for shards, wherever those are. */
@NullMarked
package io.belfry.api;

import org.jspecify.annotations.NullMarked;
