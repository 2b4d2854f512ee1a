package io.belfry.client;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.belfry.client.security.BearerTokens;
import io.belfry.client.security.Reloaded;
import io.belfry.client.security.SettingFile;
import io.belfry.client.security.TlsFiles;
import io.belfry.wire.InvalidFieldException;
import io.belfry.wire.Names;
import io.belfry.wire.RequestHeaders;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.ClientInterceptor;
import io.grpc.ForwardingClientCall.SimpleForwardingClientCall;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import org.jspecify.annotations.Nullable;

/** Makes channels with a client's credentials, and keeps those in step with their files. */
final class Connector implements ClientInterceptor {
  private static final int MAX_MESSAGE_BYTES = 16 << 20;
  private static final long READ_EVERY = SECONDS.toNanos(1);

  private final Credentials credentials;
  private final @Nullable TlsFiles tls;
  private final @Nullable Reloaded<String> fileToken;
  private final @Nullable String fixedToken;

  private volatile long readAt = System.nanoTime();

  /** Throws {@link InvalidFieldException} for a file that is missing or wrong. */
  Connector(Credentials credentials) {
    this.credentials = credentials;
    tls =
        credentials.tls
            ? new TlsFiles(credentials.ca, credentials.certificate, credentials.key)
            : null;
    fixedToken = credentials.token == null ? null : BearerTokens.SCHEME + credentials.token;
    if (credentials.tokenFile == null) {
      fileToken = null;
    } else {
      var file = new SettingFile("token-file", credentials.tokenFile);
      fileToken = Reloaded.of(file, content -> BearerTokens.headerOf(file, content));
    }
  }

  boolean usesTls() {
    return tls != null;
  }

  /** Throws {@link InvalidFieldException} if others could read the token on its way there. */
  void checkSafe(String address) {
    String host = address.substring(0, address.lastIndexOf(':'));
    if (authorization() != null
        && tls == null
        && !credentials.insecure
        && !BearerTokens.isLoopback(host)) {
      throw new InvalidFieldException(
          "tls",
          "is off, so the token would go to %s in clear; set tls or tls-ca, or else insecure"
              .formatted(host));
    }
  }

  ManagedChannel connect(String address) {
    return Grpc.newChannelBuilder(
            Names.grpcTarget(address),
            tls == null ? InsecureChannelCredentials.create() : tls.channelCredentials(true))
        .keepAliveTime(10, SECONDS)
        .keepAliveTimeout(5, SECONDS)
        .keepAliveWithoutCalls(true)
        .maxInboundMessageSize(MAX_MESSAGE_BYTES)
        .intercept(new TraceParents(), this)
        .disableRetry()
        .disableServiceConfigLookUp()
        .build();
  }

  /** Whether a file holds the identity, so that a refusal may not be final. */
  boolean canRenew() {
    return fileToken != null || credentials.certificate != null;
  }

  boolean isRefreshDue() {
    return System.nanoTime() - readAt > READ_EVERY;
  }

  /** Reads the files now. Returns whether those for TLS have changed. */
  boolean refresh() {
    readAt = System.nanoTime();
    if (fileToken != null) {
      fileToken.refresh();
    }
    return tls != null && tls.refresh();
  }

  @Override
  public <Q, A> ClientCall<Q, A> interceptCall(
      MethodDescriptor<Q, A> method, CallOptions options, Channel next) {

    String authorization = authorization();
    ClientCall<Q, A> call = next.newCall(method, options);
    if (authorization == null) {
      return call;
    }
    return new SimpleForwardingClientCall<>(call) {
      @Override
      public void start(Listener<A> listener, Metadata headers) {
        headers.put(RequestHeaders.AUTHORIZATION, authorization);
        super.start(listener, headers);
      }
    };
  }

  private @Nullable String authorization() {
    return fileToken == null ? fixedToken : fileToken.get();
  }
}
