package io.belfry.node.history;

import io.belfry.v1.ListRunsRequest;
import io.belfry.wire.InvalidFieldException;
import io.belfry.wire.Names;
import java.util.Arrays;

/** A checked request for a page of runs. Its page token is the key of the page's first row. */
final class RunQuery {
  private static final int DEFAULT_PAGE_SIZE = 50;
  private static final int MAX_PAGE_SIZE = 1000;

  private final byte[] prefix;
  private final byte[] firstKey;
  private final int pageSize;

  private RunQuery(byte[] prefix, byte[] firstKey, int pageSize) {
    this.prefix = prefix;
    this.firstKey = firstKey;
    this.pageSize = pageSize;
  }

  static RunQuery of(ListRunsRequest request) {
    byte[] prefix = Rows.prefix(Names.full("name", request.getName()));
    int size = request.getPageSize();
    if (size < 0) {
      throw new InvalidFieldException("page_size", "cannot be negative");
    }
    byte[] firstKey =
        request.getPageToken().isEmpty()
            ? prefix
            : Tokens.decode(request.getPageToken())
                .filter(key -> startsWith(key, prefix))
                .orElseThrow(
                    () ->
                        new InvalidFieldException(
                            "page_token", "is not from a page of this schedule's runs"));
    return new RunQuery(
        prefix, firstKey, size == 0 ? DEFAULT_PAGE_SIZE : Math.min(size, MAX_PAGE_SIZE));
  }

  byte[] firstKey() {
    return firstKey;
  }

  int pageSize() {
    return pageSize;
  }

  boolean covers(byte[] key) {
    return startsWith(key, prefix);
  }

  private static boolean startsWith(byte[] key, byte[] prefix) {
    return key.length >= prefix.length
        && Arrays.equals(key, 0, prefix.length, prefix, 0, prefix.length);
  }
}
