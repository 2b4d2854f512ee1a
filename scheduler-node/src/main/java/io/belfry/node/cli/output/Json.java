package io.belfry.node.cli.output;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.util.JsonFormat;
import com.google.rpc.BadRequest;
import io.belfry.v1.Schedule;
import java.util.Iterator;

/** Protobuf's JSON mapping, except that a payload is text, or else {@code payloadBase64}. */
public final class Json {
  private static final Gson COMPACT = new GsonBuilder().disableHtmlEscaping().create();
  private static final Gson INDENTED = COMPACT.newBuilder().setPrettyPrinting().create();
  private static final JsonFormat.Printer PRINTER =
      JsonFormat.printer()
          .usingTypeRegistry(
              JsonFormat.TypeRegistry.newBuilder().add(BadRequest.getDescriptor()).build())
          .sortingMapKeys()
          .omittingInsignificantWhitespace();

  private Json() {}

  /** Leaves out the fields that have their default value. */
  public static JsonObject of(Message message) {
    JsonObject json = convert(PRINTER, message);
    if (message instanceof Schedule schedule && json.has("payload")) {
      if (schedule.getPayload().isValidUtf8()) {
        json.addProperty("payload", schedule.getPayload().toStringUtf8());
      } else {
        json.add("payloadBase64", json.remove("payload"));
      }
    }
    return json;
  }

  /** For answers in which zero, false and an empty list say something. */
  public static JsonObject withDefaults(Message message) {
    return convert(PRINTER.alwaysPrintFieldsWithNoPresence(), message);
  }

  private static JsonObject convert(JsonFormat.Printer printer, Message message) {
    try {
      return JsonParser.parseString(printer.print(message)).getAsJsonObject();
    } catch (InvalidProtocolBufferException e) {
      throw new IllegalStateException(e);
    }
  }

  public static void print(Terminal terminal, JsonElement json) {
    terminal.lines(INDENTED.toJson(json));
  }

  public static void printLine(Terminal terminal, JsonElement json) {
    terminal.line(compact(json));
  }

  public static String compact(JsonElement json) {
    return COMPACT.toJson(json);
  }

  /** Prints one object that holds the items in a list, one a line, as they come. */
  public static void printList(Terminal terminal, String name, Iterator<? extends Message> rest) {
    boolean more = rest.hasNext();
    terminal.line("{\"" + name + "\": [");
    while (more) {
      String item = COMPACT.toJson(of(rest.next()));
      more = rest.hasNext();
      terminal.line("  " + item + (more ? "," : ""));
    }
    terminal.line("]}");
  }
}
