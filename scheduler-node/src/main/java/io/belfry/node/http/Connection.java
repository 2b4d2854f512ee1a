package io.belfry.node.http;

import io.grpc.netty.shaded.io.netty.channel.Channel;
import io.grpc.netty.shaded.io.netty.channel.ChannelHandlerContext;
import io.grpc.netty.shaded.io.netty.channel.SimpleChannelInboundHandler;
import io.grpc.netty.shaded.io.netty.handler.codec.http.HttpContent;
import io.grpc.netty.shaded.io.netty.handler.codec.http.HttpObject;
import io.grpc.netty.shaded.io.netty.handler.codec.http.HttpRequest;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One caller's exchanges, one after another. Only the channel's thread touches it. */
final class Connection extends SimpleChannelInboundHandler<HttpObject> {
  private static final Logger LOG = LoggerFactory.getLogger(Connection.class);

  final Channel channel;
  final Duration patience;
  private final @Nullable SSLEngine engine;
  private final Consumer<Exchange> handler;
  private @Nullable Exchange exchange;
  private @Nullable Future<?> timeout;

  /** Set once nothing that follows will be served. */
  private boolean ending;

  Connection(
      Channel channel, @Nullable SSLEngine engine, Duration patience, Consumer<Exchange> handler) {
    this.channel = channel;
    this.engine = engine;
    this.patience = patience;
    this.handler = handler;
  }

  boolean waitsForCaller() {
    return timeout != null;
  }

  /** Starts the time that the caller has for its next step. */
  void awaitCaller() {
    stopWaiting();
    if (channel.isOpen()) {
      timeout =
          channel.eventLoop().schedule(this::hangUp, patience.toMillis(), TimeUnit.MILLISECONDS);
    }
  }

  void stopWaiting() {
    if (timeout != null) {
      timeout.cancel(false);
      timeout = null;
    }
  }

  void exchangeEnded(boolean keepAlive) {
    exchange = null;
    awaitCaller();
    if (ending || !keepAlive) {
      ending = true;
      var unused = channel.close();
    }
  }

  void hangUp() {
    // From the first handler on, so that TLS does not wait to say goodbye to one who does not read.
    var first = channel.pipeline().firstContext();
    var unused = first == null ? channel.close() : first.close();
  }

  @Override
  public void handlerAdded(ChannelHandlerContext context) {
    awaitCaller();
  }

  @Override
  protected void channelRead0(ChannelHandlerContext context, HttpObject message) {
    if (ending) {
      return;
    }
    if (message instanceof HttpRequest head) {
      begin(head);
    } else if (message.decoderResult().isFailure()) {
      hangUp();
    } else if (exchange != null) {
      exchange.arrived((HttpContent) message);
    }
  }

  private void begin(HttpRequest head) {
    if (exchange != null) {
      // It is pipelined. The caller sends it again when this connection ends.
      ending = true;
      channel.config().setAutoRead(false);
      return;
    }
    awaitCaller();
    var request =
        new Request(head, channel.remoteAddress(), engine == null ? null : engine.getSession());
    var begun = new Exchange(this, request);
    exchange = begun;
    if (head.decoderResult().isFailure()) {
      ending = true;
      begun.refuseAsMalformed();
    } else {
      handler.accept(begun);
    }
  }

  @Override
  public void channelWritabilityChanged(ChannelHandlerContext context) {
    if (exchange != null && channel.isWritable()) {
      exchange.becameWritable();
    }
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    stopWaiting();
    if (exchange != null) {
      exchange.end(false);
    }
  }

  /** A broken handshake or connection is the caller's affair, and would only flood the log. */
  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
    if (!(failure instanceof IOException || failure.getCause() instanceof IOException)) {
      LOG.error("an HTTP request failed", failure);
    }
    hangUp();
  }
}
