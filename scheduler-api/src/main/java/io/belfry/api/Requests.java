package io.belfry.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.Timestamp;
import com.google.protobuf.util.Timestamps;
import io.belfry.internal.v1.Command;
import io.belfry.wire.InvalidFieldException;
import io.belfry.wire.Millis;
import io.belfry.wire.Names;
import java.util.Base64;
import java.util.UUID;

/** Reads the fields that many requests share. */
final class Requests {
  static final int MAX_ITEMS = 1_000;
  private static final int DEFAULT_PAGE_SIZE = 100;
  private static final int MAX_REQUEST_ID = 128;

  private Requests() {}

  /** The full name, if it is the caller's to touch. */
  static String ownName(String name) {
    return Caller.current().scope().checkName(Names.full("name", name));
  }

  /** The filter, if it is "all" or the caller's to touch. */
  static String ownFilter(String namespace) {
    return Caller.current().scope().checkFilter(Names.namespaceFilter("namespace", namespace));
  }

  /** A command that changes nothing. */
  static Command.Builder read(String name) {
    return Command.newBuilder().setName(ownName(name));
  }

  static Command.Builder change(String name, String etag, String requestId) {
    Caller caller = Caller.current();
    return read(name)
        .setEtag(etag)
        .setRequestId(requestId(requestId))
        .setActor(caller.actor())
        .setTraceParent(caller.traceParent());
  }

  /** Without the caller's, the node makes one up, since it too may have to send twice. */
  static String requestId(String given) {
    if (given.length() > MAX_REQUEST_ID) {
      throw new InvalidFieldException("request_id", "is longer than 128 characters");
    }
    return given.isEmpty() ? UUID.randomUUID().toString() : given;
  }

  static void checkBatchSize(String field, int size) {
    if (size == 0 || size > MAX_ITEMS) {
      throw new InvalidFieldException(field, "a batch holds 1 to 1,000 items, not " + size);
    }
  }

  static int pageSize(int asked) {
    if (asked < 0) {
      throw new InvalidFieldException("page_size", "cannot be negative");
    }
    return asked == 0 ? DEFAULT_PAGE_SIZE : Math.min(asked, MAX_ITEMS);
  }

  /** An unset time is now. */
  static long millis(String field, boolean set, Timestamp time, long now) {
    if (!Timestamps.isValid(time)) {
      throw new InvalidFieldException(field, "is not a time in the years 1 to 9999");
    }
    return set ? Millis.of(time) : now;
  }

  /**
   * A page token stands for the last key before its page: a full name, and maybe more after a
   * space.
   */
  static String tokenAfter(String key) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(key.getBytes(UTF_8));
  }

  static String keyBefore(String token) {
    try {
      String key = new String(Base64.getUrlDecoder().decode(token), UTF_8);
      String name = key.split(" ", 2)[0];
      if (token.isEmpty() || Names.full("page_token", name).equals(name)) {
        return key;
      }
    } catch (IllegalArgumentException e) {
      // Refused below.
    }
    throw new InvalidFieldException("page_token", "is not one that a list gave");
  }
}
