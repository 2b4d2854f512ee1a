package io.belfry.node.cli.input;

import static io.belfry.wire.InvalidFieldException.quote;

import io.belfry.core.text.Words;
import io.belfry.wire.InvalidFieldException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Function;

/** The values that a user gave for some keys. A getter throws {@link BadInput} for a wrong one. */
public final class Values {
  private final Place place;
  private final Map<String, Value> values = new HashMap<>();

  /** Empty values. A key that is required but missing is reported at this place. */
  public Values(Place place) {
    this.place = place;
  }

  /** The entries of a file's mapping, all of which must be among the keys. */
  static Values of(Value.Mapping mapping, Collection<Key> keys) {
    return of(mapping, keys, (key, value) -> Value.isNull(value));
  }

  /** As {@link #of}, but {@code null} and {@code ~} are text wherever a key takes text. */
  static Values literal(Value.Mapping mapping, Collection<Key> keys) {
    return of(
        mapping,
        keys,
        (key, value) ->
            Value.isNull(value)
                && (key.shape() == Key.Shape.SWITCH
                    || key.shape() == Key.Shape.PAIRS
                    || textOf(key, value).isEmpty()));
  }

  private static Values of(
      Value.Mapping mapping, Collection<Key> keys, BiPredicate<Key, Value> isLeftOut) {
    var result = new Values(mapping.place());
    mapping
        .entries()
        .forEach(
            (name, entry) -> {
              Key key = find(keys, name, entry.line());
              if (!isLeftOut.test(key, entry.value())
                  && result.values.put(key.name(), entry.value()) != null) {
                throw entry
                    .line()
                    .bad(
                        String.join(" and ", key.names().subList(0, 2))
                            + " are the same key; keep one");
              }
            });
    return result;
  }

  private static Key find(Collection<Key> keys, String name, Place.Line line) {
    for (Key key : keys) {
      if (name.length() > 1 && key.names().contains(name)) {
        return key;
      }
    }
    var known = keys.stream().flatMap(key -> key.names().stream()).filter(n -> n.length() > 1);
    throw unknownKey(name, known.distinct().toList(), line);
  }

  static BadInput unknownKey(String name, List<String> known, Place.Line line) {
    String suggestion = Words.suggestion(name, known);
    return line.bad(
        "unknown key "
            + quote(name)
            + (suggestion.isEmpty() ? "; the keys are " + String.join(", ", known) : suggestion));
  }

  /** Sets a key to what was typed for it: one text, or one for each use of a repeated option. */
  public Values put(Key key, Place from, List<String> texts) {
    List<Value> items =
        texts.stream().<Value>map(text -> new Value.Text(from, text, false)).toList();
    values.put(key.name(), items.size() == 1 ? items.get(0) : new Value.Items(from, items));
    return this;
  }

  /** Takes the key from weaker values, unless it is set here. Pairs of both are merged. */
  void inherit(Key key, Values weaker) {
    Value inherited = weaker.values.get(key.name());
    if (inherited != null) {
      values.merge(
          key.name(),
          inherited,
          (own, other) -> {
            if (key.shape() != Key.Shape.PAIRS) {
              return own;
            }
            var merged = weaker.pairs(key);
            merged.putAll(pairs(key));
            var items =
                merged.entrySet().stream()
                    .<Value>map(
                        pair ->
                            new Value.Text(
                                own.place(), pair.getKey() + "=" + pair.getValue(), false));
            return new Value.Items(own.place(), items.toList());
          });
    }
  }

  public boolean has(Key key) {
    return values.containsKey(key.name());
  }

  public Optional<String> text(Key key) {
    return Optional.ofNullable(values.get(key.name())).map(value -> textOf(key, value));
  }

  public String required(Key key) {
    return text(key)
        .filter(text -> !text.isBlank())
        .orElseThrow(() -> bad(key, "a value is required"));
  }

  /** The text as the parser reads it. The parser throws {@link InvalidFieldException}. */
  public <T> Optional<T> parsed(Key key, Function<String, T> parser) {
    return text(key).map(text -> parse(key, placeOf(key), text, parser));
  }

  /** Each item of a list, as the parser reads it. */
  public <T> List<T> each(Key key, Function<String, T> parser) {
    return items(key).stream()
        .map(item -> parse(key, item.place(), textOf(key, item), parser))
        .toList();
  }

  public boolean isOn(Key key) {
    return parsed(key, Scalars::toggle).orElse(false);
  }

  public Optional<Integer> number(Key key, int min, int max) {
    return parsed(key, text -> (int) Scalars.number(text, min, max));
  }

  public Optional<Duration> duration(Key key) {
    return parsed(key, Scalars::duration);
  }

  /** A path. One from a file is relative to that file's folder. */
  public Optional<Path> path(Key key) {
    return parsed(key, text -> pathOf(text, placeOf(key)));
  }

  public List<Path> paths(Key key) {
    return each(key, text -> pathOf(text, placeOf(key)));
  }

  /** Reads each file that the key names, and adds the key's place to any error. */
  <T> List<T> files(Key key, Function<Path, T> reader) {
    List<Path> files = key.shape() == Key.Shape.LIST ? paths(key) : path(key).stream().toList();
    try {
      return files.stream().map(reader).toList();
    } catch (BadInput e) {
      throw bad(key, String.join("; ", e.problems()));
    }
  }

  private static Path pathOf(String text, Place place) {
    if (text.isEmpty()) {
      throw Scalars.wrong(text, "a path");
    }
    try {
      return place instanceof Place.Line line
          ? Path.of(line.file()).resolveSibling(text)
          : Path.of(text);
    } catch (InvalidPathException e) {
      throw Scalars.wrong(text, "a path that this system and locale allow");
    }
  }

  /**
   * The pairs of a mapping, or of {@code KEY=VALUE} items. Errors show no value: it may be secret.
   */
  public Map<String, String> pairs(Key key) {
    var pairs = new LinkedHashMap<String, String>();
    if (values.get(key.name()) instanceof Value.Mapping mapping) {
      mapping.entries().forEach((name, entry) -> pairs.put(name, textOf(key, entry.value())));
      return pairs;
    }
    for (Value item : items(key)) {
      String text = textOf(key, item);
      int equals = text.indexOf('=');
      if (equals < 1) {
        throw bad(key, item.place(), "expected KEY=VALUE");
      }
      String name = text.substring(0, equals);
      if (pairs.put(name, text.substring(equals + 1)) != null) {
        throw bad(key, item.place(), quote(name) + " is given twice");
      }
    }
    return pairs;
  }

  /** The key as the user would write it among these values. */
  String spell(Key key) {
    return place.spell(key);
  }

  public BadInput bad(Key key, String reason) {
    return bad(key, placeOf(key), reason);
  }

  /** As {@link #bad(Key, String)}, at one item of a list. */
  BadInput badItem(Key key, int index, String reason) {
    return bad(
        key, index < items(key).size() ? items(key).get(index).place() : placeOf(key), reason);
  }

  private static BadInput bad(Key key, Place place, String reason) {
    return new BadInput(place.of(key) + ": " + reason);
  }

  private Place placeOf(Key key) {
    Value value = values.get(key.name());
    return value == null ? place : value.place();
  }

  List<Value> items(Key key) {
    Value value = values.get(key.name());
    if (value == null) {
      return List.of();
    }
    return value instanceof Value.Items list ? list.items() : List.of(value);
  }

  private static <T> T parse(Key key, Place place, String text, Function<String, T> parser) {
    try {
      return parser.apply(text);
    } catch (InvalidFieldException e) {
      throw bad(key, place, e.reason());
    }
  }

  private static String textOf(Key key, Value value) {
    if (value instanceof Value.Text text) {
      return text.text();
    }
    String found = value instanceof Value.Items ? "a list" : "a mapping";
    throw bad(
        key,
        value.place(),
        "expected text but found " + found + "; if it is text, put it in single quotes");
  }
}
