package io.belfry.wire;

import com.google.protobuf.Any;
import com.google.rpc.BadRequest;
import com.google.rpc.Code;
import com.google.rpc.Status;

/** Bad input: the field that is wrong, and why. */
public final class InvalidFieldException extends IllegalArgumentException {
  private static final long serialVersionUID = 1L;
  private static final int MAX_QUOTED = 80;

  private final String field;
  private final String reason;

  /** The field is a path within its resource or request, such as {@code timing.zone}. */
  public InvalidFieldException(String field, String reason) {
    super(field + ": " + reason);
    this.field = field;
    this.reason = reason;
  }

  /** Quotes a user's text for a reason, cut short so that a status always fits in gRPC metadata. */
  public static String quote(String text) {
    return text.codePointCount(0, text.length()) <= MAX_QUOTED
        ? '"' + text + '"'
        : '"' + text.substring(0, text.offsetByCodePoints(0, MAX_QUOTED)) + "…\"";
  }

  public String field() {
    return field;
  }

  public String reason() {
    return reason;
  }

  /** INVALID_ARGUMENT, with the field in a {@link BadRequest}. */
  public Status toStatus() {
    var violation = BadRequest.FieldViolation.newBuilder().setField(field).setDescription(reason);
    return Status.newBuilder()
        .setCode(Code.INVALID_ARGUMENT_VALUE)
        .setMessage(field + ": " + reason)
        .addDetails(Any.pack(BadRequest.newBuilder().addFieldViolations(violation).build()))
        .build();
  }
}
