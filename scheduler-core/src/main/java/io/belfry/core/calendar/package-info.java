/** Business calendars: which local times are permitted. */
@NullMarked
package io.belfry.core.calendar;

import org.jspecify.annotations.NullMarked;
