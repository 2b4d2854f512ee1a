package io.belfry.node.security;

import com.nimbusds.jose.jwk.JWK;
import com.nimbusds.jose.jwk.JWKSelector;
import com.nimbusds.jose.jwk.JWKSet;
import io.belfry.node.security.Access.Issuer;
import io.grpc.Status;
import java.io.IOException;
import java.text.ParseException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An issuer's current keys. They are fetched in the background now and then, and when a token names
 * a new one. While the issuer is away, the last ones stay.
 */
final class IssuerKeys {
  private static final Logger LOG = LoggerFactory.getLogger(IssuerKeys.class);
  private static final Duration FRESH = Duration.ofMinutes(5);
  private static final Duration AFTER_FAILURE = Duration.ofSeconds(10);

  /** Tokens with made-up key ids can cause no more fetches than this allows. */
  private static final Duration MIN_PAUSE = Duration.ofSeconds(1);

  private static final Duration PATIENCE = Duration.ofSeconds(3);
  private static final int MAX_WAITING = 32;

  final Issuer issuer;
  private final Runnable onChange;
  private final Semaphore waiting = new Semaphore(MAX_WAITING);
  private volatile JWKSet keys = new JWKSet();
  private volatile boolean failing;
  private volatile long fetchedAt = System.nanoTime() - FRESH.toNanos();
  private CompletableFuture<Boolean> fetch = CompletableFuture.completedFuture(false);

  IssuerKeys(Issuer issuer, Runnable onChange) {
    this.issuer = issuer;
    this.onChange = onChange;
  }

  /**
   * Starts from the keys of an earlier entry for the same issuer, while they come from the same
   * place.
   */
  void inherit(IssuerKeys earlier) {
    if (earlier.issuer.url().equals(issuer.url())
        && Objects.equals(earlier.issuer.jwksUrl(), issuer.jwksUrl())
        && Objects.equals(earlier.issuer.jwksFile(), issuer.jwksFile())) {
      keys = earlier.keys;
    }
  }

  /** Never blocks. */
  void refreshIfDue() {
    Duration pause = issuer.jwksFile() != null ? MIN_PAUSE : failing ? AFTER_FAILURE : FRESH;
    if (System.nanoTime() - fetchedAt >= pause.toNanos()) {
      var unused = fetchSoon();
    }
  }

  /** Throws UNAVAILABLE if there is no such key and the issuer cannot be asked. */
  List<JWK> select(JWKSelector selector, boolean mayWait) {
    List<JWK> found = selector.select(keys);
    if (!found.isEmpty() || !mayWait) {
      return found;
    }
    boolean fetched = awaitFetch();
    found = selector.select(keys);
    if (found.isEmpty() && !fetched) {
      throw Status.UNAVAILABLE
          .withDescription("this node cannot get the keys of the issuer " + issuer.name())
          .asRuntimeException();
    }
    return found;
  }

  private boolean awaitFetch() {
    if (!waiting.tryAcquire()) {
      return false;
    }
    try {
      return fetchSoon()
          .copy()
          .completeOnTimeout(false, PATIENCE.toMillis(), TimeUnit.MILLISECONDS)
          .join();
    } finally {
      waiting.release();
    }
  }

  private synchronized CompletableFuture<Boolean> fetchSoon() {
    if (fetch.isDone()) {
      long delay = Math.max(0, fetchedAt + MIN_PAUSE.toNanos() - System.nanoTime());
      fetch =
          CompletableFuture.supplyAsync(
              this::fetchNow,
              CompletableFuture.delayedExecutor(delay, TimeUnit.NANOSECONDS, this::inBackground));
    }
    return fetch;
  }

  private void inBackground(Runnable task) {
    var thread = new Thread(task, "belfry-issuer-" + issuer.name());
    thread.setDaemon(true);
    thread.start();
  }

  private boolean fetchNow() {
    try {
      JWKSet fetched = KeyDownload.keysOf(issuer);
      if (!fetched.getKeys().equals(keys.getKeys())) {
        keys = fetched;
        onChange.run();
        LOG.info("the issuer {} has {} keys", issuer.name(), fetched.size());
      }
      failing = false;
    } catch (IOException | ParseException | RuntimeException e) {
      if (!failing) {
        LOG.warn("cannot get the keys of the issuer {}: {}", issuer.name(), e.toString());
      }
      failing = true;
    }
    fetchedAt = System.nanoTime();
    return !failing;
  }
}
