package io.belfry.node.cli.input;

import com.google.gson.Gson;
import com.google.gson.JsonElement;
import com.google.protobuf.Descriptors.EnumDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import io.belfry.v1.Policies;
import io.belfry.v1.Timing;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A JSON Schema of an apply file, for editors, made from the keys that the parser knows. */
public final class ApplySchema {
  /** An editor takes an unquoted {@code 007} or {@code no} for something other than text. */
  private static final List<String> SCALAR = List.of("string", "number", "boolean");

  private static final List<Object> SWITCH =
      List.of(true, false, "true", "false", "yes", "no", "on", "off", 1, 0);

  private ApplySchema() {}

  public static JsonElement json() {
    var sections = new LinkedHashMap<String, Object>();
    ApplyFile.SECTIONS.forEach(
        (name, keys) ->
            sections.put(name, object("type", List.of("array", "null"), "items", item(keys))));
    return new Gson()
        .toJsonTree(
            object(
                "$schema",
                "http://json-schema.org/draft-07/schema#",
                "title",
                "A file for belfry apply",
                "type",
                List.of("object", "null"),
                "properties",
                sections,
                "patternProperties",
                object(
                    "^" + ApplyFile.IGNORED_PREFIX,
                    object("description", "Ignored. A place for anchors.")),
                "additionalProperties",
                false));
  }

  private static Map<String, Object> item(List<Key> keys) {
    var properties = new LinkedHashMap<String, Object>();
    for (Key key : keys) {
      var property = valueOf(key);
      property.put("description", key.help().replace(" May be repeated.", ""));
      key.names().stream()
          .filter(name -> name.length() > 1)
          .forEach(name -> properties.put(name, property));
    }
    return object(
        "type",
        "object",
        "properties",
        properties,
        "required",
        List.of(ScheduleKeys.NAME.name()),
        "additionalProperties",
        false);
  }

  private static Map<String, Object> valueOf(Key key) {
    var text = object("type", SCALAR);
    return switch (key.shape()) {
      case SWITCH -> object("enum", SWITCH);
      case LIST -> object("type", scalarOr("array"), "items", text);
      case PAIRS ->
          object(
              "type",
              List.of("object", "array", "string"),
              "additionalProperties",
              text,
              "items",
              text);
      case TEXT -> {
        EnumDescriptor choices = choicesOf(key);
        if (choices != null) {
          yield object("enum", Scalars.words(choices));
        }
        yield switch (key.label()) {
          case "N" ->
              object("type", List.of("integer", "string"), "minimum", 0, "pattern", "^[0-9]+$");
          case "DURATION" ->
              object(
                  "type",
                  List.of("string", "integer"),
                  "minimum",
                  0,
                  "maximum",
                  0,
                  "pattern",
                  "^(0|([0-9]+ *[A-Za-z]+ *)+)$");
          default -> text;
        };
      }
    };
  }

  private static List<String> scalarOr(String type) {
    return Stream.concat(SCALAR.stream(), Stream.of(type)).toList();
  }

  private static @Nullable EnumDescriptor choicesOf(Key key) {
    for (var part : List.of(Timing.getDescriptor(), Policies.getDescriptor())) {
      FieldDescriptor field = part.findFieldByName(key.name().replace('-', '_'));
      if (field != null && field.getType() == FieldDescriptor.Type.ENUM) {
        return field.getEnumType();
      }
    }
    return null;
  }

  /** From names and values in turn, in their order. */
  private static Map<String, Object> object(Object... pairs) {
    var object = new LinkedHashMap<String, Object>();
    for (int i = 0; i < pairs.length; i += 2) {
      object.put((String) pairs[i], pairs[i + 1]);
    }
    return object;
  }
}
