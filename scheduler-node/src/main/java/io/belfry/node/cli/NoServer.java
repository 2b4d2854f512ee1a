package io.belfry.node.cli;

import io.belfry.client.BelfryException;

/** No node took a connection, so nothing was changed. */
final class NoServer extends RuntimeException {
  private static final long serialVersionUID = 1L;

  NoServer(BelfryException cause) {
    super(cause.reason() + "; start one with `belfry dev`, or name another with --server", cause);
  }
}
