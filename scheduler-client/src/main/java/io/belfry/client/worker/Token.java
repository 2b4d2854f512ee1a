package io.belfry.client.worker;

import static io.belfry.wire.InvalidFieldException.quote;

import io.belfry.v1.Task;
import io.belfry.wire.InvalidFieldException;
import java.util.regex.Pattern;

/** A task's token. It holds all that any node needs to go on reporting on the attempt. */
final class Token {
  private static final Pattern FORM =
      Pattern.compile("(\\d{1,9})/(\\d{1,9})/(\\d{1,15})/([^/]{1,128})/(?s:(.{1,128}))");

  private Token() {}

  static String of(Attempt attempt) {
    return attempt.shard
        + "/"
        + attempt.number
        + "/"
        + attempt.startMillis
        + "/"
        + attempt.firingId
        + "/"
        + attempt.worker;
  }

  /** The attempt, as it was assigned, with no payload. Throws {@link InvalidFieldException}. */
  static Attempt parse(String token, int shards) {
    var parts = FORM.matcher(token);
    if (!parts.matches()
        || Integer.parseInt(parts.group(1)) >= shards
        || Integer.parseInt(parts.group(2)) < 1) {
      throw new InvalidFieldException("reports.token", quote(token) + " is not a node's token");
    }
    var task =
        Task.newBuilder()
            .setAttempt(Integer.parseInt(parts.group(2)))
            .setFiringId(parts.group(4))
            .setHandler("-");
    long startMillis = Long.parseLong(parts.group(3));
    var attempt =
        new Attempt(
            new TaskFiring(task.build(), Integer.parseInt(parts.group(1))), startMillis, shards);
    attempt.assign(parts.group(5), startMillis, System.nanoTime());
    return attempt;
  }
}
