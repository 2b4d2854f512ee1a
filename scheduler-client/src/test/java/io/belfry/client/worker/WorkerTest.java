package io.belfry.client.worker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WorkerTest {
  private static final Handler NOTHING = run -> {};

  @Test
  void badSettingsAreRefusedByName() {
    assertThatThrownBy(() -> Worker.builder().queue("Mail")).hasMessageStartingWith("queue: ");
    assertThatThrownBy(() -> Worker.builder().concurrency(0))
        .hasMessage("concurrency: must be from 1 to 4096, not 0");
    assertThatThrownBy(() -> Worker.builder().handler("a", NOTHING).handler("a", NOTHING))
        .hasMessage("handler: \"a\" is registered twice");
    assertThatThrownBy(() -> Worker.builder().handler("a", NOTHING).start())
        .hasMessageStartingWith("server: name the nodes");
    assertThatThrownBy(
            () -> Worker.builder().kafka("k:1").server("s").handler("a", NOTHING).start())
        .hasMessageEndingWith("not both");
    assertThatThrownBy(() -> Worker.builder().server("s:0").handler("a", NOTHING).start())
        .hasMessageStartingWith("server: \"s:0\" is not HOST:PORT");
    assertThatThrownBy(() -> Worker.builder().kafka("localhost").start())
        .hasMessage("handler: register at least one");
    assertThatThrownBy(() -> Worker.builder().kafka("localhost").handler("a", NOTHING).start())
        .hasMessageStartingWith("kafka: ")
        .hasMessageContaining("localhost");
    assertThat(threadsThatKeepTheJvmAlive()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void startsAndClosesWhileTheClusterIsSilent(boolean kafka) throws Exception {
    try (var silent = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
      String address = silent.getInetAddress().getHostAddress() + ":" + silent.getLocalPort();
      var builder = Worker.builder().handler("a", NOTHING);
      Worker worker = (kafka ? builder.kafka(address) : builder.server(address)).start();
      assertThat(threadsThatKeepTheJvmAlive()).isNotEmpty();

      worker.close();

      assertThat(threadsThatKeepTheJvmAlive()).isEmpty();
    }
  }

  private static List<Thread> threadsThatKeepTheJvmAlive() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> !thread.isDaemon() && thread.getName().startsWith("belfry-"))
        .toList();
  }
}
