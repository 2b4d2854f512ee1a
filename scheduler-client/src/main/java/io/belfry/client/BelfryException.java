package io.belfry.client;

import com.google.protobuf.Any;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.rpc.BadRequest;
import com.google.rpc.BadRequest.FieldViolation;
import io.grpc.Status;
import io.grpc.protobuf.StatusProto;
import org.jspecify.annotations.Nullable;

/**
 * A request failed. After UNAVAILABLE, DEADLINE_EXCEEDED or CANCELLED a change may have been made
 * all the same.
 */
public final class BelfryException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final Status.Code code;
  private final String field;
  private final String reason;
  private final boolean tlsFailure;

  BelfryException(Status.Code code, String reason, @Nullable Throwable cause) {
    this(code, "", reason, false, cause);
  }

  private BelfryException(
      Status.Code code,
      String field,
      String reason,
      boolean tlsFailure,
      @Nullable Throwable cause) {
    super(code + ": " + (field.isEmpty() ? "" : field + ": ") + reason, cause);
    this.code = code;
    this.field = field;
    this.reason = reason;
    this.tlsFailure = tlsFailure;
  }

  static BelfryException ofTls(String address, String problem, Throwable cause) {
    return new BelfryException(Status.Code.UNAVAILABLE, "", address + " " + problem, true, cause);
  }

  /** The error of one item of a batch. */
  public static BelfryException of(com.google.rpc.Status status) {
    return of(status, null);
  }

  static BelfryException of(Throwable failure) {
    if (failure instanceof BelfryException e) {
      return new BelfryException(e.code, e.field, e.reason, e.tlsFailure, e.getCause());
    }
    var status = StatusProto.fromThrowable(failure);
    return status == null
        ? new BelfryException(Status.Code.UNKNOWN, failure.toString(), failure)
        : of(status, failure);
  }

  private static BelfryException of(com.google.rpc.Status status, @Nullable Throwable cause) {
    var code = Status.fromCodeValue(status.getCode()).getCode();
    var violation = violationIn(status);
    return new BelfryException(
        code, violation.getField(), violation.getDescription(), false, cause);
  }

  private static FieldViolation violationIn(com.google.rpc.Status status) {
    for (Any detail : status.getDetailsList()) {
      if (detail.is(BadRequest.class)) {
        try {
          var violations = detail.unpack(BadRequest.class).getFieldViolationsList();
          if (!violations.isEmpty()) {
            return violations.get(0);
          }
        } catch (InvalidProtocolBufferException e) {
          break; // The status's own message says as much.
        }
      }
    }
    return FieldViolation.newBuilder().setDescription(status.getMessage()).build();
  }

  /** The kind of failure, such as NOT_FOUND or INVALID_ARGUMENT. */
  public Status.Code code() {
    return code;
  }

  /** The field that is wrong, such as {@code timing.zone}. Empty if no field is to blame. */
  public String field() {
    return field;
  }

  /** What is wrong, in words. */
  public String reason() {
    return reason;
  }

  /**
   * Whether it is UNAVAILABLE as the two ends disagree on TLS, which trying again will not mend.
   */
  public boolean isTlsFailure() {
    return tlsFailure;
  }
}
