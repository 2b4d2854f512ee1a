package io.belfry.node.http;

import io.belfry.node.Ports;
import io.belfry.node.StartupException;
import io.grpc.netty.shaded.io.netty.bootstrap.ServerBootstrap;
import io.grpc.netty.shaded.io.netty.channel.Channel;
import io.grpc.netty.shaded.io.netty.channel.ChannelInitializer;
import io.grpc.netty.shaded.io.netty.channel.EventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.MultiThreadIoEventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.nio.NioIoHandler;
import io.grpc.netty.shaded.io.netty.channel.socket.nio.NioServerSocketChannel;
import io.grpc.netty.shaded.io.netty.handler.codec.http.HttpDecoderConfig;
import io.grpc.netty.shaded.io.netty.handler.codec.http.HttpServerCodec;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslHandler;
import io.grpc.netty.shaded.io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;

/**
 * Serves HTTP/1.1 on one thread that never waits for a caller. A slow caller thus costs a socket
 * and no thread, and only for a while.
 */
final class HttpListener implements AutoCloseable {
  /** Past this an old connection is closed, so that a probe always gets in. */
  static final int MAX_CONNECTIONS = 1_024;

  private static final int MAX_HEADER_BYTES = 32 << 10;
  private static final int MAX_URL_BYTES = 16 << 10;

  private final Duration patience;
  private final Supplier<@Nullable SSLEngine> tls;
  private final Consumer<Exchange> handler;
  private final EventLoopGroup loop =
      new MultiThreadIoEventLoopGroup(
          1, new DefaultThreadFactory("belfry-http", true), NioIoHandler.newFactory());

  /** Oldest first. Only the loop's thread touches it. */
  private final Set<Connection> connections = new LinkedHashSet<>();

  /**
   * Starts to listen.
   *
   * @param patience how long a caller has for each of a request's head, its body and the answer
   * @param handler must not block
   */
  HttpListener(
      InetSocketAddress address,
      Duration patience,
      Supplier<@Nullable SSLEngine> tls,
      Consumer<Exchange> handler) {
    this.patience = patience;
    this.tls = tls;
    this.handler = handler;
    var bound =
        new ServerBootstrap()
            .group(loop)
            .channel(NioServerSocketChannel.class)
            .childHandler(
                new ChannelInitializer<>() {
                  @Override
                  protected void initChannel(Channel channel) {
                    accept(channel);
                  }
                })
            .bind(address)
            .awaitUninterruptibly();
    if (!bound.isSuccess()) {
      close();
      var failure = new IOException(bound.cause().getMessage(), bound.cause());
      throw new StartupException(
          "cannot listen on " + address + ": " + Ports.reason(failure), failure);
    }
  }

  @Override
  public void close() {
    var unused = loop.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
  }

  private void accept(Channel channel) {
    if (connections.size() >= MAX_CONNECTIONS) {
      Connection dispensable =
          connections.stream()
              .filter(Connection::waitsForCaller)
              .findFirst()
              .orElse(connections.iterator().next());
      connections.remove(dispensable);
      dispensable.hangUp();
    }
    SSLEngine engine = tls.get();
    if (engine != null) {
      channel.pipeline().addLast(new SslHandler(engine));
    }
    var connection = new Connection(channel, engine, patience, handler);
    connections.add(connection);
    var unused = channel.closeFuture().addListener(closed -> connections.remove(connection));
    var limits =
        new HttpDecoderConfig()
            .setMaxHeaderSize(MAX_HEADER_BYTES)
            .setMaxInitialLineLength(MAX_URL_BYTES);
    channel.pipeline().addLast(new HttpServerCodec(limits), connection);
  }
}
