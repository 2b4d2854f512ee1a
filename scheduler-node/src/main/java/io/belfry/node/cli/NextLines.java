package io.belfry.node.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import io.belfry.node.cli.input.BadInput;
import io.belfry.node.cli.input.Key;
import io.belfry.node.cli.input.Place;
import io.belfry.node.cli.input.TimingKeys;
import io.belfry.node.cli.input.Values;
import io.belfry.node.cli.output.Formats;
import io.belfry.node.cli.output.Json;
import io.belfry.node.cli.output.Terminal;
import io.belfry.v1.PreviewTime;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.util.List;

/** {@code belfry next --jsonl}: one answer, times or an error, for each line that is not blank. */
final class NextLines {
  private static final List<Key> KEYS =
      List.of(
          TimingKeys.WHEN,
          NextCommand.AFTER,
          NextCommand.LIMIT,
          TimingKeys.DIALECT,
          TimingKeys.ZONE,
          TimingKeys.START,
          TimingKeys.END,
          TimingKeys.COUNT,
          TimingKeys.GAP,
          TimingKeys.REPEAT);
  private static final Place IN_JSON = key -> key.equals(TimingKeys.WHEN) ? "expr" : key.name();

  private NextLines() {}

  static void answer(InputStream questions, Terminal terminal) {
    var lines = new BufferedReader(new InputStreamReader(questions, UTF_8));
    try {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        if (!line.isBlank()) {
          Json.printLine(terminal, answer(line));
        }
        if (!lines.ready()) {
          terminal.flush();
        }
      }
    } catch (IOException e) {
      throw new BadInput("standard input: cannot be read: " + e.getMessage());
    }
  }

  private static JsonObject answer(String line) {
    var answer = new JsonObject();
    try {
      var times = new JsonArray();
      for (PreviewTime time :
          NextCommand.compute(valuesOf(line), "UTC", /* strictlyAfter= */ true).getTimesList()) {
        if (!time.getDropped()) {
          times.add(Formats.utc(time.getDueTime()));
        }
      }
      answer.add("next", times);
    } catch (BadInput e) {
      answer.addProperty("error", e.getMessage());
    }
    return answer;
  }

  private static Values valuesOf(String line) {
    JsonObject question = parse(line);
    var values = new Values(IN_JSON);
    for (Key key : KEYS) {
      JsonElement value = question.get(IN_JSON.of(key));
      if (value != null && !value.isJsonNull()) {
        if (!value.isJsonPrimitive()) {
          throw values.bad(key, "expected text or a number");
        }
        values.put(key, IN_JSON, List.of(value.getAsString()));
      }
    }
    values.required(TimingKeys.WHEN);
    values.required(NextCommand.AFTER);
    return values;
  }

  private static JsonObject parse(String line) {
    try {
      return JsonParser.parseString(line).getAsJsonObject();
    } catch (JsonParseException | IllegalStateException e) {
      throw new BadInput("the line is not a JSON object");
    }
  }
}
