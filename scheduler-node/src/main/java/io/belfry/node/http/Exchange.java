package io.belfry.node.http;

import com.google.protobuf.ByteString;
import io.grpc.netty.shaded.io.netty.buffer.ByteBuf;
import io.grpc.netty.shaded.io.netty.buffer.Unpooled;
import io.grpc.netty.shaded.io.netty.channel.Channel;
import io.grpc.netty.shaded.io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.grpc.netty.shaded.io.netty.handler.codec.http.DefaultHttpContent;
import io.grpc.netty.shaded.io.netty.handler.codec.http.DefaultHttpResponse;
import io.grpc.netty.shaded.io.netty.handler.codec.http.DefaultLastHttpContent;
import io.grpc.netty.shaded.io.netty.handler.codec.http.HttpContent;
import io.grpc.netty.shaded.io.netty.handler.codec.http.HttpResponse;
import io.grpc.netty.shaded.io.netty.handler.codec.http.HttpResponseStatus;
import io.grpc.netty.shaded.io.netty.handler.codec.http.HttpUtil;
import io.grpc.netty.shaded.io.netty.handler.codec.http.HttpVersion;
import io.grpc.netty.shaded.io.netty.handler.codec.http.LastHttpContent;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * A request and its answer. Any thread may answer, once: with {@link #respond} or with a stream.
 * The body is not read until it is asked for, so one that is refused costs no memory.
 */
final class Exchange {
  private static final ByteString BLANK_LINE = ByteString.copyFromUtf8("\n");

  /** Hears on the listener's thread, and so must not block. */
  interface Observer {
    default void bodyGrew(int bytes) {}

    default void bodyEnded(ByteString body) {}

    default void becameWritable() {}

    /** Comes last, and once. */
    default void ended(boolean delivered) {}
  }

  final Request request;
  private final Connection connection;
  private final Channel channel;
  private final AtomicInteger linesOnTheirWay = new AtomicInteger();
  private Observer observer = new Observer() {};
  private ByteString body = ByteString.EMPTY;
  private @Nullable Future<?> heartbeat;
  private boolean keepAlive;
  private boolean reading;
  private boolean requestEnded;
  private boolean answering;
  private boolean ended;

  Exchange(Connection connection, Request request) {
    this.connection = connection;
    this.channel = connection.channel;
    this.request = request;
    keepAlive =
        request.head().protocolVersion().isKeepAliveDefault()
            && HttpUtil.isKeepAlive(request.head());
  }

  /** Call it at once, on the thread that was handed the exchange. */
  void observe(Observer observer) {
    this.observer = observer;
  }

  /** The observer then hears of the body, even if it is empty. */
  void readBody() {
    onLoop(
        () -> {
          if (answering) {
            return;
          }
          reading = true;
          if (HttpUtil.is100ContinueExpected(request.head())) {
            var unused =
                channel.writeAndFlush(
                    new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.CONTINUE));
          }
          grew(body.size());
        });
  }

  void respond(Response response) {
    onLoop(
        () -> {
          HttpResponse head = headOf(response);
          HttpUtil.setContentLength(head, response.body().size());
          var unused = channel.write(head);
          finish(response.body());
        });
  }

  /** Starts an answer of lines. Blank ones keep proxies from ending it while it is quiet. */
  void startStream(String type) {
    onLoop(
        () -> {
          HttpResponse head =
              headOf(Response.of(200, type, ByteString.EMPTY).with("X-Accel-Buffering", "no"));
          HttpUtil.setTransferEncodingChunked(
              head, request.head().protocolVersion().isKeepAliveDefault());
          var unused = channel.writeAndFlush(head);
          long millis = connection.patience.toMillis();
          heartbeat =
              channel
                  .eventLoop()
                  .scheduleWithFixedDelay(this::beat, millis, millis, TimeUnit.MILLISECONDS);
        });
  }

  /** Whether the caller has taken enough of the stream for more to be sent. */
  boolean isWritable() {
    return linesOnTheirWay.get() == 0 && channel.isWritable();
  }

  void send(ByteString line) {
    linesOnTheirWay.incrementAndGet();
    onLoop(
        () -> {
          var unused = channel.writeAndFlush(new DefaultHttpContent(wrap(line)));
          linesOnTheirWay.decrementAndGet();
          becameWritable();
        });
  }

  void endStream(ByteString last) {
    onLoop(() -> finish(last));
  }

  void refuseAsMalformed() {
    keepAlive = false;
    requestEnded = true;
    respond(Response.text(400, "that is not HTTP, or its URL or headers are too long"));
  }

  void arrived(HttpContent part) {
    requestEnded = part instanceof LastHttpContent;
    if (ended && requestEnded) {
      connection.exchangeEnded(keepAlive);
    } else if (!answering) {
      body = body.concat(ByteString.copyFrom(part.content().nioBuffer()));
      grew(part.content().readableBytes());
    }
  }

  void becameWritable() {
    if (!ended && isWritable()) {
      observer.becameWritable();
    }
  }

  void end(boolean delivered) {
    if (!ended) {
      ended = true;
      stopBeating();
      observer.ended(delivered);
      // Closing on a caller who is still sending could lose the answer.
      if (requestEnded || !delivered) {
        connection.exchangeEnded(keepAlive && delivered);
      }
    }
  }

  private void grew(int bytes) {
    channel.config().setAutoRead(reading || requestEnded);
    if (reading) {
      observer.bodyGrew(bytes);
      if (requestEnded) {
        connection.stopWaiting();
        observer.bodyEnded(body);
        body = ByteString.EMPTY;
      }
    }
  }

  private HttpResponse headOf(Response response) {
    answering = true;
    body = ByteString.EMPTY;
    channel.config().setAutoRead(true);
    keepAlive = keepAlive && (requestEnded || !request.hasBody());
    var head =
        new DefaultHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.valueOf(response.code()));
    SameSite.HEADERS.forEach(head.headers()::set);
    response.headers().forEach(head.headers()::set);
    HttpUtil.setKeepAlive(head, keepAlive);
    return head;
  }

  private void finish(ByteString last) {
    stopBeating();
    connection.awaitCaller();
    var unused =
        channel
            .writeAndFlush(new DefaultLastHttpContent(wrap(last)))
            .addListener(written -> end(written.isSuccess()));
  }

  private void beat() {
    if (isWritable()) {
      var unused = channel.writeAndFlush(new DefaultHttpContent(wrap(BLANK_LINE)));
    }
  }

  private void stopBeating() {
    if (heartbeat != null) {
      heartbeat.cancel(false);
    }
  }

  private void onLoop(Runnable step) {
    try {
      channel
          .eventLoop()
          .execute(
              () -> {
                if (!ended) {
                  step.run();
                }
              });
    } catch (RejectedExecutionException stopped) {
      // The listener has closed, and with it this connection.
    }
  }

  private static ByteBuf wrap(ByteString bytes) {
    return Unpooled.wrappedBuffer(bytes.asReadOnlyByteBuffer());
  }
}
