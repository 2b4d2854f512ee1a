package io.belfry.core.recurrence;

import io.belfry.internal.v1.Position;

/**
 * Times that were passed over.
 *
 * @param count how many; 0 if none, and then the times mean nothing
 * @param more whether {@code count} is only a lower bound, and {@code lastDueMillis} an upper one
 * @param after the position once they are consumed
 */
public record Span(
    long firstDueMillis, long lastDueMillis, long count, boolean more, Position after) {}
