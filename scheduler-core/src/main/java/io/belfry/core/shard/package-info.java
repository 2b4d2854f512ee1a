/** One shard as a state machine: state, an input and the time give records and a reply. */
@NullMarked
package io.belfry.core.shard;

import org.jspecify.annotations.NullMarked;
