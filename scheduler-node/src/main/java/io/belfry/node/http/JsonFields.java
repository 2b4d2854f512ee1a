package io.belfry.node.http;

import static io.belfry.wire.InvalidFieldException.quote;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonPrimitive;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.util.JsonFormat;
import io.belfry.core.text.Words;
import io.belfry.wire.InvalidFieldException;
import java.util.List;
import java.util.Map;

/** Sets single fields from JSON values, in protobuf's mapping. Throws InvalidFieldException. */
final class JsonFields {
  /** The messages that are written as text. */
  private static final Map<String, String> TEXT_FORMS =
      Map.of(
          "google.protobuf.Timestamp", "a time such as 2027-03-28T09:00:00Z",
          "google.protobuf.Duration", "seconds such as \"90s\" or \"0.5s\"",
          "google.protobuf.FieldMask",
              "field names separated by commas, in at most 4,096 characters");

  /** Parsing a number takes time that grows faster than its length. */
  private static final int MAX_NUMBER_LENGTH = 40;

  /** Of a message in text. A mask that names every field of a schedule is a quarter of this. */
  private static final int MAX_TEXT_FORM_LENGTH = 4_096;

  private JsonFields() {}

  /** Takes either spelling, {@code pageSize} or {@code page_size}. */
  static FieldDescriptor find(List<FieldDescriptor> fields, String name, String path, String noun) {
    for (FieldDescriptor field : fields) {
      if (field.getJsonName().equals(name) || field.getName().equals(name)) {
        return field;
      }
    }
    List<String> known = fields.stream().map(FieldDescriptor::getJsonName).toList();
    String hint = Words.suggestion(name, known);
    if (hint.isEmpty() && !known.isEmpty()) {
      hint = "; it has " + Words.list(known);
    }
    throw new InvalidFieldException(path, "has no " + noun + " " + quote(name) + hint);
  }

  static boolean isObject(FieldDescriptor field) {
    return field.getType() == FieldDescriptor.Type.MESSAGE
        && !TEXT_FORMS.containsKey(field.getMessageType().getFullName());
  }

  /** Sets the field or, if it is a list, adds to it. */
  static void put(Message.Builder message, FieldDescriptor field, JsonPrimitive json, String path) {
    store(message, field, parse(message, field, json, path));
  }

  static void putEntry(
      Message.Builder message, FieldDescriptor map, String key, JsonPrimitive json, String path) {
    Message.Builder entry = message.newBuilderForField(map);
    put(entry, map.getMessageType().findFieldByName("key"), new JsonPrimitive(key), path);
    put(entry, map.getMessageType().findFieldByName("value"), json, path);
    store(message, map, entry.build());
  }

  static void store(Message.Builder message, FieldDescriptor field, Object value) {
    if (field.isRepeated()) {
      message.addRepeatedField(field, value);
    } else {
      message.setField(field, value);
    }
  }

  private static Object parse(
      Message.Builder message, FieldDescriptor field, JsonPrimitive json, String path) {
    String text = json.getAsString();
    boolean plausible =
        switch (field.getJavaType()) {
          case STRING -> json.isString() && UTF_8.newEncoder().canEncode(text);
          case BYTE_STRING -> json.isString();
          case MESSAGE -> json.isString() && text.length() <= MAX_TEXT_FORM_LENGTH;
          default -> text.length() <= MAX_NUMBER_LENGTH;
        };
    if (!plausible) {
      throw wrong(field, path);
    }
    if (field.getType() == FieldDescriptor.Type.STRING) {
      return text;
    }
    Message.Builder scratch = message.getDefaultInstanceForType().newBuilderForType();
    String value = field.isRepeated() ? "[" + json + "]" : json.toString();
    try {
      JsonFormat.parser().merge("{\"" + field.getName() + "\":" + value + "}", scratch);
    } catch (InvalidProtocolBufferException e) {
      throw wrong(field, path);
    }
    return field.isRepeated() ? scratch.getRepeatedField(field, 0) : scratch.getField(field);
  }

  /** Does not quote the value, which may be a payload. */
  private static InvalidFieldException wrong(FieldDescriptor field, String path) {
    String wanted =
        switch (field.getJavaType()) {
          case STRING -> "Unicode text in quotes";
          case BYTE_STRING -> "bytes in base64";
          case BOOLEAN -> "true or false";
          case INT -> "a whole number of 32 bits";
          case LONG -> "a whole number of 64 bits";
          case FLOAT, DOUBLE -> "a number";
          case ENUM ->
              "one of "
                  + Words.list(
                      field.getEnumType().getValues().stream()
                          .skip(1)
                          .map(EnumValueDescriptor::getName)
                          .toList());
          case MESSAGE ->
              TEXT_FORMS.getOrDefault(field.getMessageType().getFullName(), "an object");
        };
    return new InvalidFieldException(path, "must be " + wanted);
  }
}
