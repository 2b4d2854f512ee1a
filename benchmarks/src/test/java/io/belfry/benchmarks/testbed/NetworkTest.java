package io.belfry.benchmarks.testbed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class NetworkTest {
  @Test
  @Timeout(60)
  void aCutHoldsOneHostsBytesUntilEveryCutIsMended() throws Exception {
    assumeTrue(Network.isPossible());
    try (var network = new Network()) {
      Host broker = network.add(Role.BROKER, 1);
      Host victim = network.add(Role.NODE, 1);
      Host other = network.add(Role.NODE, 2);
      network.relayAll();
      try (var server =
              new ServerSocket(broker.port(), 5, InetAddress.getByName(broker.address()));
          var fromVictim = connect(network, victim, broker);
          var victimsEnd = server.accept();
          var fromOther = connect(network, other, broker);
          var othersEnd = server.accept()) {
        Runnable first = network.cut(List.of(victim), List.of(broker));
        Runnable second = network.cut(List.of(broker), List.of(victim));
        fromVictim.getOutputStream().write(1);
        fromOther.getOutputStream().write(2);
        assertThat(othersEnd.getInputStream().read()).isEqualTo(2);

        first.run();
        victimsEnd.setSoTimeout(200);
        assertThatThrownBy(victimsEnd.getInputStream()::read)
            .isInstanceOf(SocketTimeoutException.class);
        second.run();
        victimsEnd.setSoTimeout(0);
        assertThat(victimsEnd.getInputStream().read()).isEqualTo(1);
      }
    }
  }

  private static Socket connect(Network network, Host from, Host to) throws IOException {
    String line =
        network
            .hostsFile(from)
            .lines()
            .filter(one -> one.endsWith(to.name()))
            .findAny()
            .orElseThrow();
    return new Socket(line.substring(0, line.indexOf(' ')), to.port());
  }
}
