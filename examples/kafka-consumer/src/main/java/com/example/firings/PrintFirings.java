package com.example.firings;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.serialization.StringDeserializer;

/** Prints the firings on a topic, with none of Belfry's code. */
public final class PrintFirings {
  public static void main(String[] arguments) {
    if (arguments.length != 2) {
      System.err.println("Usage: java -jar firings.jar BROKERS TOPIC");
      System.exit(2);
    }
    Map<String, Object> settings =
        Map.of(
            "bootstrap.servers", arguments[0],
            "group.id", "print-firings",
            // The default also gives the records of aborted transactions, which look like doubles.
            "isolation.level", "read_committed",
            "auto.offset.reset", "earliest",
            "enable.auto.commit", false);
    var text = new StringDeserializer();
    try (var consumer = new KafkaConsumer<>(settings, text, text)) {
      consumer.subscribe(List.of(arguments[1]));
      while (true) {
        var firings = consumer.poll(Duration.ofSeconds(1));
        firings.forEach(PrintFirings::print);
        // After a crash before this line the same firings come again, with the same ce_id.
        if (!firings.isEmpty()) {
          consumer.commitSync();
        }
      }
    }
  }

  private static void print(ConsumerRecord<String, String> firing) {
    System.out.printf(
        "%s due %s id %s: %s%n",
        firing.key(), header(firing, "ce_time"), header(firing, "ce_id"), firing.value());
  }

  private static String header(ConsumerRecord<?, ?> firing, String name) {
    return new String(firing.headers().lastHeader(name).value(), UTF_8);
  }
}
