package io.belfry.node.http;

import static io.belfry.wire.InvalidFieldException.quote;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonPrimitive;
import com.google.gson.Strictness;
import com.google.gson.ToNumberPolicy;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import io.belfry.wire.InvalidFieldException;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.HashSet;
import java.util.function.LongPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads a body into a message. Protobuf's own parser would take sloppy JSON and duplicate keys,
 * build a tree of any size first, and not say where a mistake is.
 */
final class JsonBody {
  private static final String BODY = "body";
  private static final Pattern POSITION = Pattern.compile(" at line \\d+ column \\d+");

  private final JsonReader in;
  private final LongPredicate affordable;
  private long fields;

  private JsonBody(JsonReader in, LongPredicate affordable) {
    this.in = in;
    this.affordable = affordable;
  }

  /** Throws InvalidFieldException. */
  static void read(ByteString body, Message.Builder message, LongPredicate affordable) {
    if (!body.isValidUtf8()) {
      throw new InvalidFieldException(BODY, "is not UTF-8");
    }
    try (var in = new JsonReader(new InputStreamReader(body.newInput(), UTF_8))) {
      in.setStrictness(Strictness.STRICT);
      new JsonBody(in, affordable).message(message, BODY);
      var unused = in.peek(); // Throws if anything follows.
    } catch (IOException e) {
      Matcher position = POSITION.matcher(String.valueOf(e.getMessage()));
      throw new InvalidFieldException(
          BODY, "is not valid JSON" + (position.find() ? position.group() : ""));
    }
  }

  private void message(Message.Builder message, String path) throws IOException {
    expect(JsonToken.BEGIN_OBJECT, path, "an object");
    in.beginObject();
    var seen = new HashSet<FieldDescriptor>();
    while (in.hasNext()) {
      FieldDescriptor field =
          JsonFields.find(message.getDescriptorForType().getFields(), in.nextName(), path, "field");
      String inner = (path.equals(BODY) ? "" : path + ".") + field.getJsonName();
      if (!seen.add(field)) {
        throw new InvalidFieldException(inner, "is given twice");
      }
      if (in.peek() == JsonToken.NULL) {
        in.nextNull();
      } else if (field.isMapField()) {
        map(message, field, inner);
      } else if (field.isRepeated()) {
        list(message, field, inner);
      } else {
        checkNoRival(message, field, inner);
        value(message, field, inner);
      }
    }
    in.endObject();
  }

  private void map(Message.Builder message, FieldDescriptor field, String path) throws IOException {
    expect(JsonToken.BEGIN_OBJECT, path, "an object");
    in.beginObject();
    var seen = new HashSet<String>();
    while (in.hasNext()) {
      String key = in.nextName();
      String inner = path + "[" + quote(key) + "]";
      if (!seen.add(key)) {
        throw new InvalidFieldException(inner, "is given twice");
      }
      count(3); // The entry, its key and its value.
      JsonFields.putEntry(message, field, key, primitive(inner), inner);
    }
    in.endObject();
  }

  private void list(Message.Builder message, FieldDescriptor field, String path)
      throws IOException {
    expect(JsonToken.BEGIN_ARRAY, path, "a list");
    in.beginArray();
    for (int index = 0; in.hasNext(); index++) {
      value(message, field, path + "[" + index + "]");
    }
    in.endArray();
  }

  private void value(Message.Builder message, FieldDescriptor field, String path)
      throws IOException {
    count(1);
    if (JsonFields.isObject(field)) {
      Message.Builder inner = message.newBuilderForField(field);
      message(inner, path);
      JsonFields.store(message, field, inner.build());
    } else {
      JsonFields.put(message, field, primitive(path), path);
    }
  }

  private JsonPrimitive primitive(String path) throws IOException {
    return switch (in.peek()) {
      case STRING -> new JsonPrimitive(in.nextString());
      case NUMBER -> new JsonPrimitive(ToNumberPolicy.LAZILY_PARSED_NUMBER.readNumber(in));
      case BOOLEAN -> new JsonPrimitive(in.nextBoolean());
      default -> throw new InvalidFieldException(path, "must be a single value");
    };
  }

  private static void checkNoRival(Message.Builder message, FieldDescriptor field, String path) {
    var choice = field.getRealContainingOneof();
    if (choice != null && message.hasOneof(choice)) {
      throw new InvalidFieldException(
          path, "cannot be given with " + message.getOneofFieldDescriptor(choice).getJsonName());
    }
  }

  private void expect(JsonToken token, String path, String what) throws IOException {
    if (in.peek() != token) {
      throw new InvalidFieldException(path, "must be " + what);
    }
  }

  private void count(int more) {
    fields += more;
    if (!affordable.test(fields)) {
      throw new InvalidFieldException(BODY, "has too many fields");
    }
  }
}
