package io.belfry.node.cli.input;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * Something that a user can set: {@code --name} on the command line, {@code name:} in a file and,
 * for a setting, {@code BELFRY_NAME} in the environment.
 *
 * @param names its name, then other spellings; one of a single letter is for the command line only
 * @param label stands for the value in help; empty for a switch
 */
public record Key(List<String> names, Shape shape, String label, String help) {
  /** What a key's value looks like. */
  public enum Shape {
    SWITCH,
    TEXT,
    /** A repeated option, or a list in a file. */
    LIST,
    /** A repeated {@code KEY=VALUE} option, or a mapping in a file. */
    PAIRS
  }

  public static Key toggle(String name, String help) {
    return new Key(List.of(name), Shape.SWITCH, "", help);
  }

  public static Key text(String name, String label, String help) {
    return new Key(List.of(name), Shape.TEXT, label, help);
  }

  public static Key list(String name, String label, String help) {
    return new Key(List.of(name), Shape.LIST, label, help);
  }

  public static Key pairs(String name, String plural, String help) {
    return new Key(List.of(name, plural), Shape.PAIRS, "KEY=VALUE", help);
  }

  /** The same key, also spelt {@code -letter}. */
  public Key or(char letter) {
    return new Key(
        Stream.concat(names.stream(), Stream.of(String.valueOf(letter))).toList(),
        shape,
        label,
        help);
  }

  public String name() {
    return names.get(0);
  }

  public String variable() {
    return "BELFRY_" + name().toUpperCase(Locale.ROOT).replace('-', '_');
  }
}
