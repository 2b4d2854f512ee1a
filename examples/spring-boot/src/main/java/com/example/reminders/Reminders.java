package com.example.reminders;

import io.belfry.client.Belfry;
import io.belfry.client.When;
import io.belfry.client.worker.RunContext;
import java.time.Instant;
import org.springframework.stereotype.Service;

/** One reminder for each order. Its name comes from the order, so there is no id to store. */
@Service
class Reminders {
  static final String NAMESPACE = "orders";
  static final String HANDLER = "remind";

  private final Belfry belfry;
  private final Mailer mailer;

  Reminders(Belfry belfry, Mailer mailer) {
    this.belfry = belfry;
    this.mailer = mailer;
  }

  /** Fails with ALREADY_EXISTS if the order has a reminder. */
  void schedule(long order, Instant time) {
    belfry.create(
        Belfry.schedule(name(order))
            .when(When.at(time))
            .handler(HANDLER)
            .payload(Long.toString(order))
            .build());
  }

  /** Fails with NOT_FOUND if it has none, as does {@link #cancel}. */
  void move(long order, Instant time) {
    belfry.update(Belfry.schedule(name(order)).when(When.at(time)).build(), "timing.expression");
  }

  void cancel(long order) {
    belfry.delete(name(order));
  }

  /** The handler. If it throws, Belfry tries again later. */
  void send(RunContext run) {
    mailer.remind(Long.parseLong(run.payloadText()), run.firingId());
  }

  private static String name(long order) {
    return NAMESPACE + "/reminder-" + order;
  }
}
