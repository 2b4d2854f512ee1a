package io.belfry.node.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.http.HttpResponse.BodySubscriber;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow.Subscription;
import org.jspecify.annotations.Nullable;

/** Keeps the start of a response's body, as text, and hangs up on one that goes on too long. */
final class BodyStart implements BodySubscriber<String> {
  private static final int MAX_READ_BYTES = 1 << 20;

  private final ByteBuffer start = ByteBuffer.allocate(4096);
  private final CompletableFuture<String> text = new CompletableFuture<>();
  private @Nullable Subscription subscription;
  private long read;

  @Override
  public CompletionStage<String> getBody() {
    return text;
  }

  @Override
  public void onSubscribe(Subscription subscription) {
    this.subscription = subscription;
    subscription.request(Long.MAX_VALUE);
  }

  @Override
  public void onNext(List<ByteBuffer> parts) {
    for (ByteBuffer part : parts) {
      read += part.remaining();
      start.put(part.slice(part.position(), Math.min(part.remaining(), start.remaining())));
    }
    if (read > MAX_READ_BYTES) {
      onComplete();
      Objects.requireNonNull(subscription).cancel();
    }
  }

  @Override
  public void onError(Throwable failure) {
    text.completeExceptionally(failure);
  }

  @Override
  @SuppressWarnings("ByteBufferBackingArray") // It was allocated above.
  public void onComplete() {
    text.complete(new String(start.array(), 0, start.position(), UTF_8).strip());
  }
}
