package io.belfry.node.cli.input;

import io.belfry.wire.InvalidFieldException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A place in another system's YAML, which may be absent. A getter throws {@link BadInput}, with the
 * file, line and path, if the value has the wrong shape.
 */
public final class Field {
  private final String path;
  private final Place.Line line;
  private final @Nullable Value value;

  private Field(String path, Place.Line line, @Nullable Value value) {
    this.path = path;
    this.line = line;
    this.value = value == null || Value.isNull(value) ? null : value;
  }

  static Field of(Value.Mapping root) {
    return new Field("", root.place(), root);
  }

  public Place.Line line() {
    return line;
  }

  public boolean isPresent() {
    return value != null;
  }

  public Field get(String key) {
    Value.Entry entry = value == null ? null : mapping().entries().get(key);
    String child = path.isEmpty() ? key : path + "." + key;
    return entry == null
        ? new Field(child, line, null)
        : new Field(child, entry.line(), entry.value());
  }

  public Set<String> keys() {
    return value == null ? Set.of() : mapping().entries().keySet();
  }

  public List<Field> items() {
    if (value == null) {
      return List.of();
    }
    if (value instanceof Value.Items list) {
      return list.items().stream().map(item -> new Field(path, line, item)).toList();
    }
    throw bad("expected a list");
  }

  public Optional<String> text() {
    if (value == null) {
      return Optional.empty();
    }
    if (value instanceof Value.Text text) {
      return Optional.of(text.text());
    }
    throw bad("expected text; if this is a template, render it first");
  }

  /** The text as the parser reads it. The parser throws {@link InvalidFieldException}. */
  public <T> Optional<T> parsed(Function<String, T> parser) {
    try {
      return text().map(parser);
    } catch (InvalidFieldException e) {
      throw bad(e.reason());
    }
  }

  public <T> T required(Function<String, T> parser) {
    return parsed(parser).orElseThrow(() -> bad("a value is required"));
  }

  public boolean isOn() {
    return parsed(Scalars::toggle).orElse(false);
  }

  public BadInput bad(String reason) {
    return line.bad(path + ": " + reason);
  }

  private Value.Mapping mapping() {
    if (value instanceof Value.Mapping mapping) {
      return mapping;
    }
    throw bad("expected a mapping");
  }
}
