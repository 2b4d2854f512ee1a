package io.belfry.node.security;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.belfry.client.security.Reloaded;
import io.belfry.client.security.SettingFile;
import io.belfry.client.worker.Relay;
import io.belfry.node.runtime.TopicRules;
import io.belfry.wire.InvalidFieldException;
import io.belfry.wire.RequestHeaders;
import io.grpc.ChannelCredentials;
import io.grpc.InsecureChannelCredentials;
import io.grpc.InsecureServerCredentials;
import io.grpc.Metadata;
import io.grpc.ServerCredentials;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A node's certificates, access file and secret as they are now. It follows their files. */
public final class Security implements TopicRules, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Security.class);
  private static final int LOOK_EVERY_MILLIS = 500;

  /** Starts a node's authorization header, and is the text that it signs for the rest. */
  private static final String NODE = "Node ";

  private final InstantSource clock;
  private final @Nullable NodeTls tls;
  private final @Nullable Reloaded<Access> access;
  private final @Nullable Reloaded<ClusterSecret> secret;
  private final AtomicLong accessVersion = new AtomicLong();
  private final Guard guard = new Guard(this);
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(
          new ThreadFactoryBuilder().setNameFormat("belfry-security").setDaemon(true).build());
  private volatile List<IssuerKeys> issuers = List.of();
  private volatile @Nullable Authenticator authenticator;

  private Security(SecuritySettings settings, InstantSource clock) {
    this.clock = clock;
    var accessFile = settings.access();
    Path secretFile = settings.secretFile();
    if (accessFile != null && secretFile == null) {
      throw new InvalidFieldException(
          "cluster-secret-file",
          "is required with access-file; make it with `openssl rand -hex 32`, the same for all nodes");
    }
    tls = settings.tls() == null ? null : new NodeTls(settings.tls());
    access =
        accessFile == null
            ? null
            : Reloaded.of(new SettingFile("access-file", accessFile.path()), accessFile.parser());
    secret = secretFile == null ? null : follow(new SettingFile("cluster-secret-file", secretFile));
  }

  /** Throws for a file that is missing or wrong. */
  public static Security start(SecuritySettings settings) {
    return start(settings, InstantSource.system());
  }

  static Security start(SecuritySettings settings, InstantSource clock) {
    var security = new Security(settings, clock);
    security.renew();
    var unused =
        security.timer.scheduleWithFixedDelay(
            security::look, 0, LOOK_EVERY_MILLIS, TimeUnit.MILLISECONDS);
    return security;
  }

  public Guard guard() {
    return guard;
  }

  public ServerCredentials serverCredentials() {
    return tls == null ? InsecureServerCredentials.create() : tls.server();
  }

  public ChannelCredentials peerCredentials() {
    return tls == null ? InsecureChannelCredentials.create() : tls.peer();
  }

  /** For one connection to the HTTP port; null without TLS. */
  public @Nullable SSLEngine newHttpEngine() {
    return tls == null ? null : tls.newHttpEngine();
  }

  boolean clientsMustShowCertificates() {
    return tls != null && tls.clientsMustShow();
  }

  /** The headers that prove to another node that this is one. */
  public Metadata peerHeaders() {
    var headers = new Metadata();
    if (secret != null) {
      headers.put(RequestHeaders.AUTHORIZATION, NODE + secret.get().sign(NODE));
    }
    return headers;
  }

  /** Seals the tokens of one queue's tasks, so that they are good for no other. */
  public Relay.Seal sealOf(String queueTopic) {
    Reloaded<ClusterSecret> current = secret;
    if (current == null) {
      return Relay.Seal.NONE;
    }
    String purpose = "Task " + queueTopic + " ";
    return new Relay.Seal() {
      @Override
      public String of(String text) {
        return current.get().sign(purpose + text);
      }

      @Override
      public boolean isGood(String text, String seal) {
        return current.get().hasSigned(purpose + text, seal);
      }
    };
  }

  @Override
  public long version() {
    return accessVersion.get();
  }

  @Override
  public @Nullable String refusal(String namespace, String topic) {
    return access == null ? null : access.get().topicRefusal(namespace, topic);
  }

  @Override
  public void close() {
    timer.shutdownNow();
  }

  /** Null without an access file. */
  @Nullable Authenticator authenticator() {
    return authenticator;
  }

  boolean isNode(@Nullable String authorization) {
    return secret == null
        || (authorization != null
            && authorization.startsWith(NODE)
            && secret.get().hasSigned(NODE, authorization.substring(NODE.length())));
  }

  private static Reloaded<ClusterSecret> follow(SettingFile file) {
    return Reloaded.of(file, content -> ClusterSecret.parse(file, content));
  }

  private void look() {
    try {
      boolean newTls = tls != null && tls.files.refreshIfSettled();
      boolean newAccess = access != null && access.refreshIfSettled();
      if (newAccess) {
        accessVersion.incrementAndGet();
      }
      if (newTls || newAccess) {
        renew();
      }
      if (secret != null) {
        secret.refreshIfSettled();
      }
      issuers.forEach(IssuerKeys::refreshIfDue);
      guard.review();
    } catch (RuntimeException e) {
      LOG.error("the review of credentials failed, and will be repeated", e);
    }
  }

  /** Forgets what has been verified, but keeps the keys of the issuers that have not changed. */
  private synchronized void renew() {
    if (access != null) {
      Access current = access.get();
      issuers = current.issuers().stream().map(this::keysOf).toList();
      authenticator =
          new Authenticator(
              current, issuers, tls == null ? List.of() : tls.files.authorities(), clock);
    }
  }

  private IssuerKeys keysOf(Access.Issuer issuer) {
    return issuers.stream()
        .filter(keys -> keys.issuer.equals(issuer))
        .findAny()
        .orElseGet(
            () -> {
              var keys = new IssuerKeys(issuer, this::renew);
              issuers.forEach(keys::inherit);
              return keys;
            });
  }
}
