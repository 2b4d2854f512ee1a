/** Reading the short texts that people type for timings and calendars. */
@NullMarked
package io.belfry.core.text;

import org.jspecify.annotations.NullMarked;
