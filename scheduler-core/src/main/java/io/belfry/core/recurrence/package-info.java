/**
 * When schedules fire, as a pure function. {@link io.belfry.core.recurrence.Timings} validates a
 * timing and {@link io.belfry.core.recurrence.Timetable} gives its times.
 *
 * <p>A parser turns an expression into a shared {@code Form}. Bound to one schedule's start and
 * zone, that is a {@code Recurrence} of nominal times; local ones pass through {@code WallClock},
 * which alone knows about clock changes. The timetable adds bounds, calendar and jitter to get due
 * times.
 */
@NullMarked
package io.belfry.core.recurrence;

import org.jspecify.annotations.NullMarked;
