package io.belfry.node.http;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.util.JsonFormat;
import com.google.rpc.ErrorDetailsProto;
import io.belfry.wire.Exhausted;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.protobuf.StatusProto;

/** Messages and errors as JSON. Errors have the form and the codes of Google's AIP-193. */
final class Answers {
  static final String JSON = "application/json";
  static final String JSON_LINES = "application/x-ndjson";

  private static final JsonFormat.Printer PRINTER =
      JsonFormat.printer()
          .usingTypeRegistry(
              JsonFormat.TypeRegistry.newBuilder()
                  .add(ErrorDetailsProto.getDescriptor().getMessageTypes())
                  .build())
          .alwaysPrintFieldsWithNoPresence()
          .sortingMapKeys()
          .omittingInsignificantWhitespace();

  private Answers() {}

  static Response of(Message message) {
    return Response.of(200, JSON, line(print(message)));
  }

  static ByteString streamed(Message message) {
    return line("{\"result\":" + print(message) + "}");
  }

  static Response error(Status status) {
    return error(status, new Metadata());
  }

  static Response error(Status status, Metadata trailers) {
    return error(codeOf(status.getCode()), status, trailers);
  }

  /** For a fault that HTTP has a more exact code for. */
  static Response error(int code, Status status, Metadata trailers) {
    var rich = StatusProto.fromStatusAndTrailers(status, trailers);
    JsonObject error = JsonParser.parseString(print(rich)).getAsJsonObject();
    error.addProperty("code", code);
    error.addProperty("status", status.getCode().name());
    var response = Response.of(code, JSON, line("{\"error\":" + error + "}"));
    if (status.getCode() == Status.Code.UNAUTHENTICATED) {
      return response.with("WWW-Authenticate", "Bearer");
    }
    return Exhausted.isBusy(rich) ? response.with("Retry-After", "1") : response;
  }

  private static int codeOf(Status.Code code) {
    return switch (code) {
      case OK -> 200;
      case INVALID_ARGUMENT, FAILED_PRECONDITION, OUT_OF_RANGE -> 400;
      case UNAUTHENTICATED -> 401;
      case PERMISSION_DENIED -> 403;
      case NOT_FOUND -> 404;
      case ALREADY_EXISTS, ABORTED -> 409;
      case RESOURCE_EXHAUSTED -> 429;
      case CANCELLED -> 499;
      case UNKNOWN, INTERNAL, DATA_LOSS -> 500;
      case UNIMPLEMENTED -> 501;
      case UNAVAILABLE -> 503;
      case DEADLINE_EXCEEDED -> 504;
    };
  }

  private static String print(Message message) {
    try {
      return PRINTER.print(message);
    } catch (InvalidProtocolBufferException e) {
      throw new IllegalStateException(e);
    }
  }

  private static ByteString line(String json) {
    return ByteString.copyFromUtf8(json + "\n");
  }
}
