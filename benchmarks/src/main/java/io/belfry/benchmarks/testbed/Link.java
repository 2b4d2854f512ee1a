package io.belfry.benchmarks.testbed;

import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import java.util.ArrayList;
import java.util.List;

/**
 * Relays one host's connections to another. While it is cut nothing passes, not even a close, and
 * what was sent meanwhile arrives late, as TCP's retransmissions do after a real partition.
 *
 * <p>All its state belongs to the one thread of the event loop.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write or close ends in channelInactive.
final class Link {
  private final EventLoopGroup loop;
  private final List<Runnable> heldUp = new ArrayList<>();
  private int cuts;

  Link(EventLoopGroup loop, String address, Host to) throws InterruptedException {
    this.loop = loop;
    for (int offset = 0; offset < Host.PORTS; offset++) {
      int port = to.port() + offset;
      new ServerBootstrap()
          .group(loop)
          .channel(NioServerSocketChannel.class)
          .childOption(ChannelOption.AUTO_READ, false)
          .childHandler(
              new ChannelInitializer<>() {
                @Override
                protected void initChannel(Channel caller) {
                  pass(() -> connect(caller, to.address(), port));
                }
              })
          .bind(address, port)
          .sync();
    }
  }

  void cut() {
    loop.submit(() -> cuts++).syncUninterruptibly();
  }

  void mend() {
    Runnable mend =
        () -> {
          if (--cuts == 0) {
            heldUp.forEach(Runnable::run);
            heldUp.clear();
          }
        };
    loop.submit(mend).syncUninterruptibly();
  }

  private void pass(Runnable delivery) {
    if (cuts == 0) {
      delivery.run();
    } else {
      heldUp.add(delivery);
    }
  }

  private void connect(Channel caller, String address, int port) {
    ChannelFutureListener connected =
        callee -> {
          if (callee.isSuccess()) {
            caller.pipeline().addLast(new Forward(callee.channel()));
            caller.config().setAutoRead(true);
          } else {
            caller.close();
          }
        };
    new Bootstrap()
        .group(loop)
        .channel(NioSocketChannel.class)
        .handler(new Forward(caller))
        .connect(address, port)
        .addListener(connected);
  }

  /** One direction of a connection. */
  private final class Forward extends ChannelInboundHandlerAdapter {
    private final Channel to;

    Forward(Channel to) {
      this.to = to;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object bytes) {
      pass(() -> to.writeAndFlush(bytes));
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
      pass(() -> to.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(ChannelFutureListener.CLOSE));
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable reset) {
      context.close();
    }
  }
}
