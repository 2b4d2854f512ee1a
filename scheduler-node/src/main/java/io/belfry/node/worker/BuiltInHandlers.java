package io.belfry.node.worker;

import io.belfry.client.worker.Worker;

/** The handlers that need no code from the user. */
public final class BuiltInHandlers {
  private BuiltInHandlers() {}

  /** Adds {@code echo}, whose result is its payload. */
  public static Worker.Builder register(Worker.Builder worker) {
    return worker.handler("echo", run -> run.setResult(run.payloadText()));
  }
}
