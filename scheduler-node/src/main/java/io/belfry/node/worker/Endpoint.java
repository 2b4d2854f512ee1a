package io.belfry.node.worker;

import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * An HTTP call as the worker's configuration declares it.
 *
 * @param keys each signs the call; none leaves it unsigned
 * @param timeout for the whole call
 */
public record Endpoint(
    URI url, String method, Map<String, String> headers, List<SigningKey> keys, Duration timeout) {

  /** The host alone, since a path, a query or a header may hold a secret. */
  @Override
  public String toString() {
    return url.getRawAuthority();
  }
}
