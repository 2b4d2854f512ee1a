package io.belfry.core.recurrence;

import com.google.common.base.Ascii;
import io.belfry.v1.Dialect;
import io.belfry.wire.InvalidFieldException;
import org.jspecify.annotations.Nullable;

/**
 * A parsed expression.
 *
 * @param dialect the one it was read in; unspecified for forms that read the same in all
 * @param zone the zone written inside it, not yet checked
 * @param immediately whether it ends in that word
 */
record Expression(Form form, Dialect dialect, @Nullable String zone, boolean immediately) {
  static final String FIELD = "timing.expression";

  Expression(Form form, Dialect dialect, @Nullable String zone) {
    this(form, dialect, zone, false);
  }

  static InvalidFieldException error(String reason) {
    return new InvalidFieldException(FIELD, reason);
  }

  /** A dialect as users write it. */
  static String nameOf(Dialect dialect) {
    return Ascii.toLowerCase(dialect.name().substring("DIALECT_".length()));
  }
}
