package io.belfry.node.worker;

import io.belfry.client.worker.Worker;

/** The handlers that need neither code nor configuration. */
public final class BuiltInHandlers {
  /** The handler whose result is its payload. */
  public static final String ECHO = "echo";

  private BuiltInHandlers() {}

  public static Worker.Builder register(Worker.Builder worker) {
    return worker.handler(ECHO, run -> run.setResult(run.payloadText()));
  }
}
