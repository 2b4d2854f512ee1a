package io.belfry.benchmarks.wide;

import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.benchmarks.scenario.Attempts;
import java.io.IOException;
import java.util.ArrayList;
import org.junit.jupiter.api.Test;

class SheetTest {
  @Test
  void workThatFailsOrMiscountsHasNoFigureAndStopsNoOther() throws InterruptedException {
    var attempts = new Attempts();
    var sheet = new Sheet(attempts, 3);
    var numbers = new ArrayList<Integer>();

    sheet.time(
        "List",
        2,
        number -> 1,
        number -> {
          throw new IOException("no disk");
        },
        number -> {
          numbers.add(number);
          return 2;
        });

    assertThat(attempts.failures())
        .containsExactly(
            "List (Java), 2 items: expected 2 items, but found 1",
            "List (command line), 2 items: java.io.IOException: no disk");
    assertThat(sheet.rows.get("List (Java)").millis()).isNull();
    assertThat(sheet.rows.get("List (command line)").millis()).isNull();
    assertThat(sheet.rows.get("List (HTTP)").millis()).isNotNull();
    assertThat(numbers).containsExactly(3, 4, 5);
  }
}
