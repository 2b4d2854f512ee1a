package io.belfry.node.cli;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.LoggingEvent;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class JsonLayoutTest {
  @Test
  void aMessageAndItsStackTraceStayOnOneLineWithNoControlCharacters() {
    String name = "Zürich \"x\"\n\033[2J\233 $1 \\";
    var logger = new LoggerContext().getLogger("io.belfry.Sample");
    var failure = new IllegalStateException("outer", new IOException("inner"));
    var event = new LoggingEvent("", logger, Level.WARN, "held {}", failure, new Object[] {name});
    event.setInstant(Instant.parse("2027-03-28T01:00:00Z"));

    String line = new JsonLayout().doLayout(event);

    assertThat(line).matches("\\P{Cc}+\n");
    var fields = JsonParser.parseString(line).getAsJsonObject();
    assertThat(fields.get("time").getAsString()).isEqualTo("2027-03-28T01:00:00.000Z");
    assertThat(fields.get("level").getAsString()).isEqualTo("WARN");
    assertThat(fields.get("logger").getAsString()).isEqualTo("io.belfry.Sample");
    assertThat(fields.get("message").getAsString()).isEqualTo("held " + name);
    assertThat(fields.get("exception").getAsString()).contains("outer", "IOException: inner");
  }
}
