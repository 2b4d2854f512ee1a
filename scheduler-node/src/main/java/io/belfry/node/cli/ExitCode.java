package io.belfry.node.cli;

import io.belfry.client.BelfryException;
import io.belfry.v1.RunState;

/** How a command ended. Scripts rely on the numbers. */
enum ExitCode {
  OK(0, "done"),
  FAILED(1, "any other failure, or a server that could not run"),
  BAD_INPUT(2, "bad input: an option, an expression or a file"),
  NOT_FOUND(3, "no such schedule, calendar, run or dead letter"),
  CONFLICT(4, "it exists, it has changed, or its state does not allow this"),
  UNAVAILABLE(5, "no answer from the server"),
  DENIED(6, "`calendar check`: the calendar denies that time"),
  RUN_FAILED(7, "`trigger --wait`: the run failed"),
  RUN_CANCELLED(8, "`trigger --wait`: the run was cancelled or replaced"),
  RUN_UNKNOWN(9, "`trigger --wait`: the run's worker was lost, and it may run at most once"),
  UNAUTHENTICATED(10, "the token or client certificate is missing, unknown or expired"),
  PERMISSION_DENIED(11, "the access file does not allow this"),
  TLS(12, "a certificate is not trusted, or only one end speaks TLS"),
  DIFFERS(13, "`diff --exit-code`: something would change");

  final int number;
  final String meaning;

  ExitCode(int number, String meaning) {
    this.number = number;
    this.meaning = meaning;
  }

  static ExitCode of(BelfryException failure) {
    if (failure.isTlsFailure()) {
      return TLS;
    }
    return switch (failure.code()) {
      case INVALID_ARGUMENT, OUT_OF_RANGE -> BAD_INPUT;
      case NOT_FOUND -> NOT_FOUND;
      case ALREADY_EXISTS, ABORTED, FAILED_PRECONDITION -> CONFLICT;
      case UNAVAILABLE, DEADLINE_EXCEEDED -> UNAVAILABLE;
      case UNAUTHENTICATED -> UNAUTHENTICATED;
      case PERMISSION_DENIED -> PERMISSION_DENIED;
      default -> FAILED;
    };
  }

  static ExitCode of(RunState end) {
    return switch (end) {
      case RUN_STATE_SUCCEEDED, RUN_STATE_PUBLISHED -> OK;
      case RUN_STATE_FAILED -> RUN_FAILED;
      case RUN_STATE_CANCELLED, RUN_STATE_REPLACED -> RUN_CANCELLED;
      default -> RUN_UNKNOWN;
    };
  }

  /** The code of a command with several parts: theirs if they agree, otherwise FAILED. */
  ExitCode and(ExitCode other) {
    return this == OK || this == other ? other : FAILED;
  }
}
