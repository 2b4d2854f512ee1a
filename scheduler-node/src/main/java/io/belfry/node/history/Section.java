package io.belfry.node.history;

import io.belfry.v1.EventKind;
import io.belfry.v1.RunState;
import java.util.Set;

/**
 * Logs are split by run state and by kind of event, so that a search for failures never reads a
 * success. A section is a number from 0 to 126: a state's own, or one of those here.
 */
final class Section {
  static final int SKIPS = 100;
  static final int CHANGES = 101;
  static final int OVERDUE = 102;

  /** The states through which a run passes if nothing goes wrong. */
  static final Set<Integer> ROUTINE =
      Set.of(
          RunState.RUN_STATE_WAITING_VALUE,
          RunState.RUN_STATE_QUEUED_VALUE,
          RunState.RUN_STATE_RUNNING_VALUE,
          RunState.RUN_STATE_SUCCEEDED_VALUE,
          RunState.RUN_STATE_PUBLISHED_VALUE);

  private Section() {}

  static int ofState(int state) {
    return state > 0 && state < SKIPS ? state : RunState.RUN_STATE_UNSPECIFIED_VALUE;
  }

  static EventKind kindOf(int section) {
    return switch (section) {
      case SKIPS -> EventKind.EVENT_KIND_SKIP;
      case CHANGES -> EventKind.EVENT_KIND_CHANGE;
      case OVERDUE -> EventKind.EVENT_KIND_OVERDUE;
      default -> EventKind.EVENT_KIND_RUN;
    };
  }

  /** Whether such an event drops out of history when a later one takes its place. */
  static boolean isProvisional(int section) {
    return section == SKIPS
        || section == RunState.RUN_STATE_WAITING_VALUE
        || section == RunState.RUN_STATE_QUEUED_VALUE
        || section == RunState.RUN_STATE_RUNNING_VALUE;
  }
}
