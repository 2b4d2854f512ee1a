package io.belfry.wire;

import com.google.protobuf.Any;
import com.google.protobuf.Duration;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.rpc.Code;
import com.google.rpc.QuotaFailure;
import com.google.rpc.RetryInfo;
import com.google.rpc.Status;
import java.util.Optional;

/** RESOURCE_EXHAUSTED, with details that name the limit and say whether to try again. */
public final class Exhausted {
  private static final Any RETRY_SOON =
      Any.pack(
          RetryInfo.newBuilder().setRetryDelay(Duration.newBuilder().setNanos(50_000_000)).build());

  private Exhausted() {}

  /** It will be refused until something is changed. */
  public static Status quota(String limit, String message) {
    var violation = QuotaFailure.Violation.newBuilder().setSubject(limit).setDescription(message);
    return Status.newBuilder()
        .setCode(Code.RESOURCE_EXHAUSTED_VALUE)
        .setMessage(message)
        .addDetails(Any.pack(QuotaFailure.newBuilder().addViolations(violation).build()))
        .build();
  }

  /** Nothing was done, and the same request may get through in a moment. */
  public static Status busy(String limit, String message) {
    return quota(limit, message).toBuilder().addDetails(RETRY_SOON).build();
  }

  public static boolean isBusy(Status status) {
    return status.getDetailsList().stream().anyMatch(detail -> detail.is(RetryInfo.class));
  }

  /** The limit that a status names. */
  public static Optional<String> limitOf(Status status) {
    for (Any detail : status.getDetailsList()) {
      if (detail.is(QuotaFailure.class)) {
        try {
          return Optional.of(detail.unpack(QuotaFailure.class).getViolations(0).getSubject());
        } catch (InvalidProtocolBufferException e) {
          throw new IllegalArgumentException(e);
        }
      }
    }
    return Optional.empty();
  }
}
