package io.belfry.node.http;

import io.grpc.netty.shaded.io.netty.handler.codec.http.HttpRequest;
import io.grpc.netty.shaded.io.netty.handler.codec.http.HttpUtil;
import java.net.SocketAddress;
import javax.net.ssl.SSLSession;
import org.jspecify.annotations.Nullable;

/** A request up to its body, and the connection that it came by. */
record Request(HttpRequest head, SocketAddress from, @Nullable SSLSession tls) {
  String method() {
    return head.method().name();
  }

  /** Not decoded. */
  String path() {
    return head.uri().split("\\?", 2)[0];
  }

  @Nullable String header(String name) {
    return head.headers().get(name);
  }

  /** 0 if the body's length is not announced. */
  long announcedBytes() {
    return HttpUtil.getContentLength(head, 0L);
  }

  boolean hasBody() {
    return announcedBytes() > 0 || HttpUtil.isTransferEncodingChunked(head);
  }

  /** Leaves out the headers, which may hold a token. */
  @Override
  public String toString() {
    return method() + " " + path();
  }
}
