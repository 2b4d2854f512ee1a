package com.example.reminders;

import static java.time.Duration.ofDays;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.testkit.TestKit;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Runs Belfry's real core on a stepped clock, with no server. */
class RemindersTest {
  private static final Instant TUESDAY = Instant.parse("2027-03-02T09:00:00Z");
  private static final Instant FRIDAY = Instant.parse("2027-03-05T09:00:00Z");

  private record Mail(long order, Instant time) {}

  private final TestKit kit = TestKit.startingAt("2027-03-01T00:00:00Z");
  private final List<Mail> sent = new ArrayList<>();
  private final List<String> keys = new ArrayList<>();
  private final Reminders reminders = new Reminders(kit.client(), this::mail);
  private int failures;

  @BeforeEach
  void registerTheHandler() {
    kit.handler(Reminders.HANDLER, reminders::send);
  }

  @AfterEach
  void closeTheKit() {
    kit.close();
  }

  @Test
  void eachOrderGetsOneReminderAtItsTime() {
    reminders.schedule(1, FRIDAY);
    reminders.schedule(2, TUESDAY);

    kit.advance(ofDays(30));

    assertThat(sent).containsExactly(new Mail(2, TUESDAY), new Mail(1, FRIDAY));
  }

  @Test
  void aMovedReminderComesOnlyAtItsNewTime() {
    reminders.schedule(1, TUESDAY);
    reminders.move(1, FRIDAY);

    kit.advance(ofDays(30));

    assertThat(sent).containsExactly(new Mail(1, FRIDAY));
  }

  @Test
  void aCancelledReminderNeverComes() {
    reminders.schedule(1, FRIDAY);
    reminders.schedule(2, FRIDAY);
    kit.advanceTo(TUESDAY);
    reminders.cancel(1);

    kit.advance(ofDays(30));

    assertThat(sent).containsExactly(new Mail(2, FRIDAY));
  }

  @Test
  void aFailedMailIsRetriedUnderTheSameKey() {
    failures = 2;
    reminders.schedule(1, TUESDAY);

    kit.advance(ofDays(30));

    assertThat(sent).hasSize(1);
    assertThat(keys).hasSize(3).containsOnly(keys.get(0));
  }

  private void mail(long order, String key) {
    keys.add(key);
    if (failures-- > 0) {
      throw new IllegalStateException("the mail server is down");
    }
    sent.add(new Mail(order, kit.clock().instant()));
  }
}
