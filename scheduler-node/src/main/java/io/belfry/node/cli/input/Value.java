package io.belfry.node.cli.input;

import java.util.List;
import java.util.Map;

/** A value as it was written. Its key decides what it means, so {@code 04:17} is never a number. */
sealed interface Value {
  Place place();

  /** One piece of text. It is null if YAML says so: empty, {@code ~} or {@code null}, unquoted. */
  record Text(Place place, String text, boolean isNull) implements Value {}

  record Items(Place place, List<Value> items) implements Value {}

  record Mapping(Place.Line place, Map<String, Entry> entries) implements Value {}

  /** A mapping's value, with the line of its key. */
  record Entry(Place.Line line, Value value) {}

  static boolean isNull(Value value) {
    return value instanceof Text text && text.isNull();
  }
}
