package io.belfry.core.shard;

import com.google.rpc.Code;
import com.google.rpc.Status;
import io.belfry.wire.Exhausted;

/** A well-formed command cannot be carried out in the present state. */
final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final Status status;

  Refusal(Code code, String message) {
    this(Status.newBuilder().setCode(code.getNumber()).setMessage(message).build());
  }

  private Refusal(Status status) {
    super(status.getMessage(), null, false, false);
    this.status = status;
  }

  static Refusal overQuota(Quotas.Kind kind, String message) {
    return new Refusal(Exhausted.quota(kind.label(), message));
  }

  static Refusal notFound(String kind, String name) {
    return new Refusal(Code.NOT_FOUND, "there is no " + kind + " " + name);
  }

  static Refusal exists(String kind, String name) {
    return new Refusal(Code.ALREADY_EXISTS, "the " + kind + " " + name + " exists already");
  }

  /** An empty {@code expected} asks for no check. */
  static void checkEtag(String name, String expected, String current) {
    if (!expected.isEmpty() && !expected.equals(current)) {
      throw new Refusal(
          Code.ABORTED, name + " has changed since that etag was read; its etag is " + current);
    }
  }

  Status toStatus() {
    return status;
  }
}
