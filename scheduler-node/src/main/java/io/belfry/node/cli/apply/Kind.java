package io.belfry.node.cli.apply;

import java.util.Locale;

/** What a file declares, in the order in which it is applied. */
enum Kind {
  CALENDAR,
  QUEUE,
  SCHEDULE;

  String noun() {
    return name().toLowerCase(Locale.ROOT);
  }
}
