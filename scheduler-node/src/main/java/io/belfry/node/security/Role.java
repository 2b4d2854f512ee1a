package io.belfry.node.security;

import java.util.Locale;

/** What a grant allows in a namespace. */
public enum Role {
  VIEWER,
  EDITOR,
  WORKER,
  ADMIN;

  boolean includes(Role other) {
    return this == other || this == ADMIN || (this == EDITOR && other == VIEWER);
  }

  /** As in the access file. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
