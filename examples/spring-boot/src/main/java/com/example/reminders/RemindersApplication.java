package com.example.reminders;

import io.belfry.client.Belfry;
import io.belfry.client.worker.Worker;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;

/** Connects the service to Belfry. Spring closes the worker and the client when it stops. */
@SpringBootApplication
public class RemindersApplication {
  public static void main(String[] arguments) {
    SpringApplication.run(RemindersApplication.class, arguments);
  }

  @Bean
  Belfry belfry(@Value("${belfry.server}") String server) {
    return Belfry.connect(server);
  }

  @Bean
  Worker worker(
      Reminders reminders,
      @Value("${belfry.server}") String server,
      @Value("${belfry.kafka}") String kafka) {
    var worker =
        Worker.builder().namespace(Reminders.NAMESPACE).handler(Reminders.HANDLER, reminders::send);
    return (kafka.isEmpty() ? worker.server(server) : worker.kafka(kafka)).start();
  }

  @Bean
  Mailer mailer() {
    var log = LoggerFactory.getLogger(Mailer.class);
    return (order, key) -> log.info("Reminder for order {} ({})", order, key);
  }
}
