package io.belfry.node;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.belfry.node.testing.FreePorts;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PortsTest {
  @Test
  void refusesAPortOnlyWhileItIsInUse() throws IOException {
    int port = FreePorts.one();
    try (var taken = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
      assertThatThrownBy(() -> Ports.requireFree(FreePorts.HOST, taken.getLocalPort(), "gRPC"))
          .isInstanceOf(StartupException.class)
          .hasMessageContainingAll("gRPC", "127.0.0.1:" + port, "in use", "--port")
          .hasMessageNotContaining("ready");
    }
    Ports.requireFree(FreePorts.HOST, port, "gRPC");
  }

  @ParameterizedTest
  @ValueSource(ints = {-1, 0, 65_536})
  void refusesANumberThatIsNoPort(int port) {
    assertThatThrownBy(() -> Ports.requireFree(FreePorts.HOST, port, "Kafka"))
        .isInstanceOf(StartupException.class)
        .hasMessageContaining("1 to 65535");
  }
}
