package io.belfry.node.importers;

import static io.belfry.v1.MissedPolicy.MISSED_POLICY_ALL;
import static io.belfry.v1.MissedPolicy.MISSED_POLICY_LATEST;
import static io.belfry.v1.MissedPolicy.MISSED_POLICY_SKIP;

import io.belfry.v1.MissedPolicy;
import io.belfry.wire.InvalidFieldException;

/** What a Quartz trigger does about times that it missed. */
enum Misfire {
  IGNORE(MISSED_POLICY_ALL),
  FIRE_ONCE(MISSED_POLICY_LATEST),
  WAIT_FOR_NEXT(MISSED_POLICY_SKIP),
  /** Counts its interval afresh from now, and loses the missed repeats. */
  RESTART(MISSED_POLICY_LATEST),
  /** Counts its interval afresh from now, and still makes every repeat. */
  RESTART_KEEPING_COUNT(MISSED_POLICY_LATEST);

  final MissedPolicy policy;

  Misfire(MissedPolicy policy) {
    this.policy = policy;
  }

  /** Reads Quartz's number, whose meaning depends on the trigger. 0 is its "smart policy". */
  static Misfire of(QuartzTrigger trigger) {
    int instruction = trigger.misfireInstruction();
    if (instruction == -1) {
      return IGNORE;
    }
    if (!(trigger.kind() instanceof QuartzTrigger.Simple simple)) {
      return switch (instruction) {
        case 0, 1 -> FIRE_ONCE;
        case 2 -> WAIT_FOR_NEXT;
        default -> throw unknown(instruction);
      };
    }
    boolean once = simple.repeatCount() == 0;
    return switch (instruction) {
      case 0 -> once ? FIRE_ONCE : simple.repeatCount() < 0 ? WAIT_FOR_NEXT : RESTART_KEEPING_COUNT;
      case 1, 3 -> once ? FIRE_ONCE : RESTART;
      case 2 -> once ? FIRE_ONCE : RESTART_KEEPING_COUNT;
      case 4, 5 -> WAIT_FOR_NEXT;
      default -> throw unknown(instruction);
    };
  }

  private static InvalidFieldException unknown(int instruction) {
    return new InvalidFieldException("", "Quartz 2 has no misfire instruction " + instruction);
  }
}
