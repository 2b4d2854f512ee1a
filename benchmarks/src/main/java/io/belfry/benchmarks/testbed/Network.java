package io.belfry.benchmarks.testbed;

import io.belfry.benchmarks.rig.BenchmarkFailure;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.nio.NioEventLoopGroup;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;

/**
 * Loopback as a network whose links can be cut one by one, without root.
 *
 * <p>Host D listens on 127.N.0.D. Each JVM has a hosts file of its own, and that of host S puts D
 * at 127.N.S.D, where a {@link Link} listens that carries nothing but S's connections to D.
 */
public final class Network implements AutoCloseable {
  /** Random, so that two testbeds can share a machine. The ports are below the ephemeral ones. */
  private final String prefix = "127." + ThreadLocalRandom.current().nextInt(2, 255) + ".";

  private final int port = ThreadLocalRandom.current().nextInt(20_000, 30_000);
  private final List<Host> hosts = new ArrayList<>();
  private final Map<List<Host>, Link> links = new HashMap<>();
  private final EventLoopGroup loop = new NioEventLoopGroup(1);

  /** Whether all of 127/8 is loopback here, as on Linux. */
  public static boolean isPossible() {
    try (var socket = new ServerSocket()) {
      socket.bind(new InetSocketAddress("127.2.3.4", 0));
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  Network() {
    if (!isPossible()) {
      throw new BenchmarkFailure("this needs all of 127.0.0.0/8 on loopback, as Linux has it");
    }
  }

  Host add(Role role, int number) {
    int index = hosts.size() + 1;
    var host = new Host(role, number, index, prefix + "0." + index, port);
    hosts.add(host);
    return host;
  }

  /** Puts a link between every two hosts. Without it they talk directly. */
  void relayAll() throws InterruptedException {
    for (Host from : hosts) {
      for (Host to : hosts) {
        if (!from.equals(to) && to.role() != Role.WORKER) {
          links.put(List.of(from, to), new Link(loop, relayAddress(from, to), to));
        }
      }
    }
  }

  /** The content of a host's {@code jdk.net.hosts.file}. */
  String hostsFile(Host from) throws IOException {
    var text = new StringBuilder("127.0.0.1 localhost ");
    text.append(InetAddress.getLocalHost().getHostName()).append('\n');
    for (Host to : hosts) {
      text.append(links.containsKey(List.of(from, to)) ? relayAddress(from, to) : to.address());
      text.append(' ').append(to.name()).append('\n');
    }
    return text.toString();
  }

  /** Cuts every link between two groups. Returns what mends them; cuts may overlap. */
  public Runnable cut(Collection<Host> some, Collection<Host> others) {
    List<Link> between =
        links.entrySet().stream()
            .filter(
                link ->
                    link.getKey().stream().anyMatch(some::contains)
                        && link.getKey().stream().anyMatch(others::contains))
            .map(Map.Entry::getValue)
            .toList();
    if (between.isEmpty()) {
      throw new BenchmarkFailure("there is no link to cut between " + some + " and " + others);
    }
    between.forEach(Link::cut);
    return () -> between.forEach(Link::mend);
  }

  @Override
  public void close() {
    loop.shutdownGracefully(0, 5, TimeUnit.SECONDS).syncUninterruptibly();
  }

  private String relayAddress(Host from, Host to) {
    return prefix + from.index() + "." + to.index();
  }
}
