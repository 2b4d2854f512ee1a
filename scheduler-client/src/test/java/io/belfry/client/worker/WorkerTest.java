package io.belfry.client.worker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import org.junit.jupiter.api.Test;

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
        .hasMessageStartingWith("kafka: ");
    assertThatThrownBy(() -> Worker.builder().kafka("localhost").start())
        .hasMessage("handler: register at least one");
    assertThatThrownBy(() -> Worker.builder().kafka("localhost").handler("a", NOTHING).start())
        .hasMessageStartingWith("kafka: ")
        .hasMessageContaining("localhost");
    assertThat(threadsThatKeepTheJvmAlive()).isEmpty();
  }

  @Test
  void startsAndClosesWhileKafkaIsSilent() throws Exception {
    try (var silent = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
      String address = silent.getInetAddress().getHostAddress() + ":" + silent.getLocalPort();
      Worker worker = Worker.builder().kafka(address).handler("a", NOTHING).start();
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
