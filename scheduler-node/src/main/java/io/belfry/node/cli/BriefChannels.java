package io.belfry.node.cli;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.net.HostAndPort;
import io.grpc.ChannelCredentials;
import io.grpc.Grpc;
import io.grpc.ManagedChannelBuilder;
import io.grpc.ManagedChannelProvider;
import io.grpc.ManagedChannelRegistry;
import io.grpc.TlsChannelCredentials;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.shaded.io.netty.channel.EventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.MultiThreadIoEventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.nio.NioIoHandler;
import io.grpc.netty.shaded.io.netty.channel.socket.nio.NioSocketChannel;
import io.grpc.netty.shaded.io.netty.util.concurrent.DefaultThreadFactory;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes the gRPC channels of a command that ends soon. They share one thread, which is stopped at
 * the end: an exiting JVM waits 300 ms for any thread that still polls the network.
 */
final class BriefChannels extends ManagedChannelProvider implements AutoCloseable {
  private static final String NETTY = "io.grpc.netty.shaded.io.netty.";
  private static final int HIGHEST_PRIORITY = 10;
  private static final long CLOSE_MILLIS = 200;

  private @Nullable EventLoopGroup thread;

  private BriefChannels() {}

  /** Takes over {@link Grpc#newChannelBuilder} until it is closed. */
  static BriefChannels install() {
    // Native libraries and flight recording take longer to load than a few calls take to run.
    System.setProperty(NETTY + "transport.noNative", "true");
    System.setProperty(NETTY + "handler.ssl.noOpenSsl", "true");
    System.setProperty(NETTY + "jfr.enabled", "false");
    var channels = new BriefChannels();
    ManagedChannelRegistry.getDefaultRegistry().register(channels);
    return channels;
  }

  @Override
  protected synchronized NewChannelBuilderResult newChannelBuilder(
      String target, ChannelCredentials credentials) {
    if (thread == null) {
      var daemons = new DefaultThreadFactory("belfry-network", /* daemon= */ true);
      thread = new MultiThreadIoEventLoopGroup(1, daemons, NioIoHandler.newFactory());
    }
    return NewChannelBuilderResult.channelBuilder(
        NettyChannelBuilder.forTarget(target, credentials)
            .channelType(NioSocketChannel.class)
            .eventLoopGroup(thread));
  }

  @Override
  protected ManagedChannelBuilder<?> builderForTarget(String target) {
    return newChannelBuilder(target, TlsChannelCredentials.create()).getChannelBuilder();
  }

  @Override
  protected ManagedChannelBuilder<?> builderForAddress(String host, int port) {
    return builderForTarget(HostAndPort.fromParts(host, port).toString());
  }

  @Override
  protected Collection<Class<? extends SocketAddress>> getSupportedSocketAddressTypes() {
    return List.of(InetSocketAddress.class);
  }

  @Override
  protected boolean isAvailable() {
    return true;
  }

  @Override
  protected int priority() {
    return HIGHEST_PRIORITY;
  }

  @Override
  public synchronized void close() {
    ManagedChannelRegistry.getDefaultRegistry().deregister(this);
    if (thread != null) {
      thread.shutdownGracefully(0, CLOSE_MILLIS, MILLISECONDS).awaitUninterruptibly(CLOSE_MILLIS);
    }
  }
}
