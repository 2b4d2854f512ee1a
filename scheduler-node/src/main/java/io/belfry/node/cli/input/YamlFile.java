package io.belfry.node.cli.input;

import static io.belfry.wire.InvalidFieldException.quote;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.events.AliasEvent;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.NodeEvent;
import org.yaml.snakeyaml.events.ScalarEvent;
import org.yaml.snakeyaml.parser.Parser;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Walks a YAML file from the top, so that a long list never has to be in memory as a whole. */
final class YamlFile {
  private static final int MAX_DEPTH = 64;
  private static final int MAX_ANCHORS = 100_000;
  private static final int MAX_ENTRIES = 1000;
  private static final Set<String> NULLS = Set.of("", "~", "null", "Null", "NULL");
  private static final String QUOTE_IT =
      "put text that starts with *, @, &, !, % or { or holds \": \" in quotes";

  private final String name;
  private final YamlLimits limits;
  private final StreamReader text;
  private final Parser parser;
  private final Map<String, Value> anchors = new HashMap<>();

  YamlFile(String name, InputStream in) {
    var options = new LoaderOptions();
    options.setCodePointLimit(Integer.MAX_VALUE);
    this.name = name;
    var decoded = new UnicodeReader(in);
    boolean isJson = Ascii.toLowerCase(name).endsWith(".json");
    this.limits = new YamlLimits(name, isJson ? new TabsAsSpaces(decoded) : decoded);
    this.text = new StreamReader(limits);
    this.parser = new ParserImpl(text, options);
  }

  /**
   * Runs the action at the start of each document that is not empty. It must read one value.
   * Returns whether there was such a document.
   */
  boolean forEachDocument(Runnable action) throws IOException {
    boolean any = false;
    try {
      parser.getEvent();
      while (!parser.getEvent().is(Event.ID.StreamEnd)) {
        if (!skipNull()) {
          action.run();
          any = true;
        }
        parser.getEvent();
      }
      return any;
    } catch (MarkedYAMLException e) {
      throw syntaxError(e);
    } catch (YAMLException e) {
      if (e.getCause() instanceof IOException cause) {
        throw cause;
      }
      throw new Place.Line(name, text.getLine() + 1).bad(String.valueOf(e.getMessage()));
    }
  }

  private BadInput syntaxError(MarkedYAMLException e) {
    String context = String.valueOf(e.getContext());
    // An open quote or a missing colon is noticed only later, but the context has its line.
    boolean began = e.getContextMark() != null && context.startsWith("while scanning");
    var mark = began ? e.getContextMark() : e.getProblemMark();
    String problem = String.valueOf(e.getProblem());
    String advice;
    if (problem.contains("TAB")) {
      problem = "found a tab";
      advice = "indent with spaces";
    } else if (problem.contains("`")) {
      problem = "found a backtick";
      advice = "remove any Markdown fence, and put text that starts with one in quotes";
    } else if (context.contains("quoted scalar")) {
      advice = "check the quotes";
    } else {
      advice = "check the indentation, and " + QUOTE_IT;
    }
    if (context.contains("an alias") || context.contains("an anchor")) {
      problem = "* and & start a reference";
      advice = QUOTE_IT;
    }
    return new Place.Line(name, mark.getLine() + 1)
        .bad("not valid YAML: " + problem + "; " + advice);
  }

  /** Reads a mapping key by key. The action must read each key's value. */
  void forEachKey(String expected, BiConsumer<String, Place.Line> action) {
    Event start = parser.getEvent();
    refuseNonBreakingSpace(start);
    if (!start.is(Event.ID.MappingStart)) {
      throw lineOf(start).bad("expected " + expected);
    }
    readEntries(
        (key, line) -> {
          limits.startItem(line);
          action.accept(key.getValue(), line);
        });
  }

  /** Reads a list of mappings item by item. Returns whether it was written as {@code []}. */
  boolean forEachMapping(String expected, Consumer<Value.Mapping> action) {
    if (skipNull()) {
      return false;
    }
    Event start = parser.getEvent();
    refuseNonBreakingSpace(start);
    if (!start.is(Event.ID.SequenceStart)) {
      throw lineOf(start).bad("expected a list of " + expected);
    }
    boolean empty = parser.checkEvent(Event.ID.SequenceEnd);
    while (!parser.checkEvent(Event.ID.SequenceEnd)) {
      if (!skipNull()) {
        action.accept(readMapping(expected));
      }
    }
    parser.getEvent();
    return empty;
  }

  Value.Mapping readMapping(String expected) {
    var line = lineOf(parser.peekEvent());
    refuseNonBreakingSpace(parser.peekEvent());
    if (readValue() instanceof Value.Mapping mapping) {
      return mapping;
    }
    throw line.bad("expected " + expected);
  }

  /** Reads any value whole. */
  Value readValue() {
    limits.startItem(lineOf(parser.peekEvent()));
    return readValue(0);
  }

  private boolean skipNull() {
    boolean isNull = parser.peekEvent() instanceof ScalarEvent scalar && isNull(scalar);
    if (isNull) {
      parser.getEvent();
    }
    return isNull;
  }

  private static boolean isNull(ScalarEvent scalar) {
    return scalar.isPlain() && scalar.getTag() == null && NULLS.contains(scalar.getValue());
  }

  private Value readValue(int depth) {
    var event = (NodeEvent) parser.getEvent();
    var line = lineOf(event);
    if (event instanceof AliasEvent) {
      limits.countAlias(line);
      Value anchored = anchors.get(event.getAnchor());
      if (anchored == null) {
        throw line.bad("no anchor is called " + quote(event.getAnchor()) + "; " + QUOTE_IT);
      }
      return anchored;
    }
    if (depth > MAX_DEPTH) {
      throw line.bad("nested more than " + MAX_DEPTH + " deep");
    }
    Value value;
    if (event instanceof ScalarEvent scalar) {
      if (scalar.getTag() != null && !scalar.getTag().equals("tag:yaml.org,2002:str")) {
        throw line.bad("YAML tags are not supported; " + QUOTE_IT);
      }
      if (scalar.isDQuoted() && !UTF_8.newEncoder().canEncode(scalar.getValue())) {
        throw line.bad("an escape stands for half of a character");
      }
      value = new Value.Text(line, scalar.getValue(), isNull(scalar));
    } else if (event.is(Event.ID.SequenceStart)) {
      var items = new ArrayList<Value>();
      while (!parser.checkEvent(Event.ID.SequenceEnd)) {
        items.add(readValue(depth + 1));
      }
      parser.getEvent();
      value = new Value.Items(line, items);
    } else {
      value = readRestOfMapping(line, depth);
    }
    if (event.getAnchor() != null) {
      anchors.put(event.getAnchor(), value);
      if (anchors.size() > MAX_ANCHORS) {
        throw line.bad("a file has at most " + MAX_ANCHORS + " anchors");
      }
    }
    return value;
  }

  private Value readRestOfMapping(Place.Line line, int depth) {
    var entries = new LinkedHashMap<String, Value.Entry>();
    var merges = new ArrayList<Value.Entry>(0);
    readEntries(
        (key, keyLine) -> {
          var entry = new Value.Entry(keyLine, readValue(depth + 1));
          if (key.isPlain() && key.getValue().equals("<<")) {
            merges.add(entry);
          } else {
            entries.put(key.getValue(), entry);
          }
        });
    for (Value.Entry merge : merges) {
      for (Value base :
          merge.value() instanceof Value.Items list ? list.items() : List.of(merge.value())) {
        if (!(base instanceof Value.Mapping mapping)) {
          throw merge.line().bad("<< takes a mapping or a list of mappings");
        }
        mapping.entries().forEach(entries::putIfAbsent);
      }
    }
    if (entries.size() > MAX_ENTRIES) {
      throw line.bad("a mapping has at most " + MAX_ENTRIES + " keys");
    }
    return new Value.Mapping(line, entries);
  }

  private void readEntries(BiConsumer<ScalarEvent, Place.Line> action) {
    var seen = new HashMap<String, Place.Line>();
    for (Event event = parser.getEvent();
        !event.is(Event.ID.MappingEnd);
        event = parser.getEvent()) {
      var line = lineOf(event);
      if (!(event instanceof ScalarEvent key)) {
        throw line.bad("a key must be text; " + QUOTE_IT);
      }
      refuseNonBreakingSpace(key);
      Place.Line first = seen.put(key.getValue(), line);
      if (first != null) {
        throw line.bad(quote(key.getValue()) + " is given twice, first on line " + first.number());
      }
      action.accept(key, line);
    }
  }

  /** Pasted as indentation or after a colon, it looks right but turns structure into text. */
  private void refuseNonBreakingSpace(Event event) {
    if (event instanceof ScalarEvent scalar && scalar.getValue().indexOf('\u00A0') >= 0) {
      throw lineOf(event).bad("holds a non-breaking space; replace it with a plain one");
    }
  }

  private Place.Line lineOf(Event event) {
    return new Place.Line(name, event.getStartMark().getLine() + 1);
  }
}
