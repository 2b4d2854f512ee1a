package io.belfry.client.worker;

/**
 * The work that a schedule names. It may be called more than once for one firing, and for several
 * firings at once.
 */
@FunctionalInterface
public interface Handler {
  /**
   * Makes one attempt: returning is success and throwing is failure, about which a {@link
   * RunFailure} can say more. The thread is interrupted if the attempt must stop.
   */
  void handle(RunContext run) throws Exception;
}
