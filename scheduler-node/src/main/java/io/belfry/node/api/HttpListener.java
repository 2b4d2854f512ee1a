package io.belfry.node.api;

import io.belfry.node.Ports;
import io.belfry.node.StartupException;
import io.belfry.node.security.Proof;
import io.grpc.netty.shaded.io.netty.bootstrap.ServerBootstrap;
import io.grpc.netty.shaded.io.netty.buffer.Unpooled;
import io.grpc.netty.shaded.io.netty.channel.Channel;
import io.grpc.netty.shaded.io.netty.channel.ChannelFutureListener;
import io.grpc.netty.shaded.io.netty.channel.ChannelHandlerContext;
import io.grpc.netty.shaded.io.netty.channel.ChannelInitializer;
import io.grpc.netty.shaded.io.netty.channel.EventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.MultiThreadIoEventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.SimpleChannelInboundHandler;
import io.grpc.netty.shaded.io.netty.channel.nio.NioIoHandler;
import io.grpc.netty.shaded.io.netty.channel.socket.nio.NioServerSocketChannel;
import io.grpc.netty.shaded.io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.grpc.netty.shaded.io.netty.handler.codec.http.HttpDecoderConfig;
import io.grpc.netty.shaded.io.netty.handler.codec.http.HttpRequest;
import io.grpc.netty.shaded.io.netty.handler.codec.http.HttpResponseStatus;
import io.grpc.netty.shaded.io.netty.handler.codec.http.HttpServerCodec;
import io.grpc.netty.shaded.io.netty.handler.codec.http.HttpVersion;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslHandler;
import io.grpc.netty.shaded.io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;

/**
 * Serves one request on each connection, all on one thread that never waits for a caller. A slow
 * caller thus costs a socket and no thread, and only for a while.
 */
final class HttpListener implements AutoCloseable {
  /** Past this the oldest connection is closed, so that a probe always gets in. */
  static final int MAX_CONNECTIONS = 256;

  private static final int MAX_HEADER_BYTES = 32 << 10;

  record Request(String path, Proof proof) {}

  record Response(int code, Map<String, String> headers, String body) {
    static Response text(int code, String line) {
      return new Response(code, Map.of("Content-Type", "text/plain; charset=utf-8"), line + "\n");
    }
  }

  private final Duration lifetime;
  private final Supplier<@Nullable SSLEngine> tls;
  private final Function<Request, CompletableFuture<Response>> handler;
  private final EventLoopGroup loop =
      new MultiThreadIoEventLoopGroup(
          1, new DefaultThreadFactory("belfry-http", true), NioIoHandler.newFactory());

  /** Oldest first. Only the loop's thread touches it. */
  private final Set<Channel> connections = new LinkedHashSet<>();

  /**
   * Starts to listen.
   *
   * @param lifetime how long a connection has for its handshake, request and response
   * @param handler must not block
   */
  HttpListener(
      InetSocketAddress address,
      Duration lifetime,
      Supplier<@Nullable SSLEngine> tls,
      Function<Request, CompletableFuture<Response>> handler) {
    this.lifetime = lifetime;
    this.tls = tls;
    this.handler = handler;
    var bound =
        new ServerBootstrap()
            .group(loop)
            .channel(NioServerSocketChannel.class)
            .childHandler(
                new ChannelInitializer<>() {
                  @Override
                  protected void initChannel(Channel connection) {
                    accept(connection);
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

  private void accept(Channel connection) {
    if (connections.size() >= MAX_CONNECTIONS) {
      hangUp(connections.iterator().next());
    }
    connections.add(connection);
    var timeout =
        loop.schedule(() -> hangUp(connection), lifetime.toMillis(), TimeUnit.MILLISECONDS);
    var unused =
        connection
            .closeFuture()
            .addListener(
                closed -> {
                  connections.remove(connection);
                  timeout.cancel(false);
                });
    SSLEngine engine = tls.get();
    if (engine != null) {
      connection.pipeline().addLast(new SslHandler(engine));
    }
    var limits = new HttpDecoderConfig().setMaxHeaderSize(MAX_HEADER_BYTES);
    connection.pipeline().addLast(new HttpServerCodec(limits), new Exchange(engine));
  }

  private void hangUp(Channel connection) {
    connections.remove(connection);
    // From the first handler on, so that TLS does not wait to say goodbye to one who does not read.
    var first = connection.pipeline().firstContext();
    var unused = first == null ? connection.close() : first.close();
  }

  private final class Exchange extends SimpleChannelInboundHandler<Object> {
    private final @Nullable SSLEngine engine;
    private boolean asked;

    Exchange(@Nullable SSLEngine engine) {
      this.engine = engine;
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, Object message) {
      if (asked || !(message instanceof HttpRequest request)) {
        return;
      }
      asked = true;
      if (request.decoderResult().isFailure()) {
        send(context, Response.text(400, "that is not HTTP, or its headers are too long"));
        return;
      }
      var proof =
          new Proof(
              request.headers().get("Authorization"), engine == null ? null : engine.getSession());
      var unused =
          handler
              .apply(new Request(request.uri().replaceFirst("\\?.*", ""), proof))
              .thenAccept(response -> send(context, response));
    }

    /** A broken handshake or connection is the caller's affair, and would only flood the log. */
    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
      var unused = context.close();
    }

    private static void send(ChannelHandlerContext context, Response response) {
      var body = Unpooled.wrappedBuffer(response.body().getBytes(StandardCharsets.UTF_8));
      var message =
          new DefaultFullHttpResponse(
              HttpVersion.HTTP_1_1, HttpResponseStatus.valueOf(response.code()), body);
      response.headers().forEach(message.headers()::set);
      message.headers().setInt("Content-Length", body.readableBytes()).set("Connection", "close");
      var unused = context.writeAndFlush(message).addListener(ChannelFutureListener.CLOSE);
    }
  }
}
