package io.belfry.client;

import static io.belfry.wire.InvalidFieldException.quote;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.belfry.wire.InvalidFieldException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.concurrent.CompletableFuture;

/** The names by which the history knows who made a change. They travel as gRPC metadata. */
final class Actors {
  /** Java resolves the host's name to tell it, which takes seconds on a badly set-up machine. */
  private static final long LOOK_UP_MILLIS = 250;

  private static final CompletableFuture<String> LOCAL =
      CompletableFuture.supplyAsync(Actors::userAtHost, Actors::inBackground)
          .completeOnTimeout(user(), LOOK_UP_MILLIS, MILLISECONDS)
          .thenApply(actor -> actor.replaceAll("[^ -~]", "?"));

  private Actors() {}

  /** {@code user@host}, or just the user if the host's name does not come at once. */
  static CompletableFuture<String> local() {
    return LOCAL;
  }

  static CompletableFuture<String> named(String actor) {
    if (actor.isBlank() || !actor.matches("[ -~]{1,128}")) {
      throw new InvalidFieldException(
          "actor", quote(actor) + " is not 1 to 128 printable ASCII characters");
    }
    return CompletableFuture.completedFuture(actor.strip());
  }

  private static String user() {
    return System.getProperty("user.name");
  }

  private static String userAtHost() {
    try {
      return user() + "@" + InetAddress.getLocalHost().getHostName();
    } catch (UnknownHostException e) {
      return user();
    }
  }

  private static void inBackground(Runnable task) {
    var thread = new Thread(task, "belfry-host-name");
    thread.setDaemon(true);
    thread.start();
  }
}
