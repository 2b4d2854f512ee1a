package io.belfry.node.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonParser;
import io.belfry.client.Belfry;
import io.belfry.v1.Schedule;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class OutputTest {
  private static final String ESCAPES = "é\u001b[2J\u009b\u007f\u202e$1\\";

  private static String printed(Consumer<Terminal> printing) {
    var out = new ByteArrayOutputStream();
    var terminal = new Terminal(out, out);
    printing.accept(terminal);
    terminal.flush();
    return out.toString(UTF_8);
  }

  @Test
  void controlCharactersAreSpeltOutAndColumnsStayAligned() {
    String table =
        printed(terminal -> new Table(terminal).row("a\nb", ESCAPES).row("c", "d").print());

    assertThat(table).isEqualTo("a\\nb  é\\u001b[2J\\u009b\\u007f\\u202e$1\\\nc     d\n");
  }

  @Test
  void jsonHoldsNoControlCharacterButGivesThePayloadBack() {
    Schedule schedule = Belfry.schedule("x").payload(ESCAPES + "\n").build();

    String json = printed(terminal -> Json.print(terminal, Json.of(schedule)));

    assertThat(json).matches("[ -~é\n]*");
    assertThat(JsonParser.parseString(json).getAsJsonObject().get("payload").getAsString())
        .isEqualTo(ESCAPES + "\n");
  }

  @Test
  void aBinaryPayloadHasAKeyOfItsOwn() {
    Schedule schedule = Belfry.schedule("x").payload(new byte[] {-1, 0}).build();

    assertThat(Json.of(schedule).toString())
        .isEqualTo("{\"name\":\"x\",\"payloadBase64\":\"/wA=\"}");
  }

  @Test
  void aListOfAnyLengthIsOneJsonObject() {
    var items = List.of(Belfry.schedule("a").build(), Belfry.schedule("b").build());
    for (int size = 0; size <= items.size(); size++) {
      var some = items.subList(0, size).iterator();
      String json = printed(terminal -> Json.printList(terminal, "schedules", some));

      assertThat(JsonParser.parseString(json).getAsJsonObject().getAsJsonArray("schedules"))
          .hasSize(size);
    }
  }
}
