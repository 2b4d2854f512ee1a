package io.belfry.client.worker;

import io.belfry.v1.Task;
import io.belfry.wire.InvalidFieldException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A task's token. It holds all that any node needs to go on reporting on the attempt, and a seal,
 * since a worker must not report on what it was not given.
 */
final class Token {
  private static final Pattern FORM =
      Pattern.compile(
          "([^/]{0,64})/((\\d{1,9})/(\\d{1,9})/(\\d{1,15})/([^/]{1,128})/(?s:(.{1,128})))");

  private Token() {}

  static String of(Attempt attempt, Relay.Seal seal) {
    String body =
        attempt.shard
            + "/"
            + attempt.number
            + "/"
            + attempt.startMillis
            + "/"
            + attempt.firingId
            + "/"
            + attempt.worker;
    return seal.of(body) + "/" + body;
  }

  /**
   * The attempt, as it was assigned, with no payload; null if its seal is not good. Throws {@link
   * InvalidFieldException} for what is no token at all.
   */
  static @Nullable Attempt parse(String token, int shards, Relay.Seal seal) {
    var parts = FORM.matcher(token);
    if (!parts.matches()
        || Integer.parseInt(parts.group(3)) >= shards
        || Integer.parseInt(parts.group(4)) < 1) {
      throw new InvalidFieldException("reports.token", "is not a node's token");
    }
    if (!seal.isGood(parts.group(2), parts.group(1))) {
      return null;
    }
    var task =
        Task.newBuilder()
            .setAttempt(Integer.parseInt(parts.group(4)))
            .setFiringId(parts.group(6))
            .setHandler("-");
    long startMillis = Long.parseLong(parts.group(5));
    var attempt =
        new Attempt(
            new TaskFiring(task.build(), Integer.parseInt(parts.group(3))), startMillis, shards);
    attempt.assign(parts.group(7), startMillis, System.nanoTime());
    return attempt;
  }
}
