package io.belfry.node.cli.input;

import static io.belfry.wire.InvalidFieldException.quote;

import io.belfry.node.worker.BuiltInHandlers;
import io.belfry.node.worker.DeclaredHandlers;
import io.belfry.wire.InvalidFieldException;
import io.belfry.wire.Names;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The {@code handlers:} of a worker's settings file. */
public final class HandlerKeys {
  public static final Key HANDLERS =
      Key.list("handlers", "", "The commands and HTTP calls that it can run.");

  private static final Key NAME = Key.text("name", "", "");
  private static final List<Key> ALL =
      Stream.of(List.of(NAME), ProgramKeys.ALL, EndpointKeys.ALL).flatMap(List::stream).toList();

  private final Map<String, String> environment;
  private final DeclaredHandlers handlers = new DeclaredHandlers();
  private final Map<String, Place.Line> lines = new HashMap<>();

  private HandlerKeys(Map<String, String> environment) {
    this.environment = environment;
  }

  /** Throws {@link BadInput} with the first problem of each handler that has one. */
  public static DeclaredHandlers read(Values settings, Map<String, String> environment) {
    var reader = new HandlerKeys(environment);
    var problems = new ArrayList<String>();
    for (Value item : settings.items(HANDLERS)) {
      try {
        reader.add(item);
      } catch (BadInput e) {
        problems.addAll(e.problems());
      }
    }
    if (!problems.isEmpty()) {
      throw new BadInput(problems);
    }
    return reader.handlers;
  }

  private void add(Value item) {
    if (!(item instanceof Value.Mapping mapping
        && ALL.stream().map(Key::name).anyMatch(mapping.entries()::containsKey))) {
      throw new BadInput(
          item.place().of(HANDLERS)
              + ": expected a list in the settings file, each item starting with \"- name: ...\"");
    }
    Values values = Values.of(mapping, ALL);
    String name = declare(values, mapping.place());
    if (values.has(ProgramKeys.COMMAND) == values.has(EndpointKeys.URL)) {
      throw mapping.place().bad(quote(name) + " needs either a command or a url");
    }
    if (values.has(ProgramKeys.COMMAND)) {
      refuse(values, EndpointKeys.ALL, "is only for a handler with a url");
      Path folder = Path.of(mapping.place().file()).toAbsolutePath().resolveSibling("");
      handlers.add(name, ProgramKeys.declared(values, folder, environment));
    } else {
      refuse(values, ProgramKeys.ALL, "is only for a handler with a command");
      handlers.add(name, EndpointKeys.declared(values, environment));
    }
  }

  private String declare(Values values, Place.Line line) {
    String name = values.required(NAME);
    check(values, NAME, () -> Names.simple("", name));
    if (name.equals(BuiltInHandlers.ECHO)) {
      throw values.bad(NAME, quote(name) + " is built in; choose another name");
    }
    Place.Line first = lines.putIfAbsent(name, line);
    if (first != null) {
      throw line.bad(quote(name) + " is declared twice, first at " + first);
    }
    return name;
  }

  private static void refuse(Values values, List<Key> keys, String reason) {
    for (Key key : keys) {
      if (values.has(key)) {
        throw values.bad(key, reason);
      }
    }
  }

  /** Adds the key's place to an {@link InvalidFieldException}. */
  static void check(Values values, Key key, Runnable check) {
    try {
      check.run();
    } catch (InvalidFieldException e) {
      throw values.bad(key, e.reason());
    }
  }
}
