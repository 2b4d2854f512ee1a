package io.belfry.core.calendar;

import com.google.common.base.Ascii;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import net.fortuna.ical4j.data.CalendarParserImpl;
import net.fortuna.ical4j.data.ContentHandler;
import net.fortuna.ical4j.data.ParserException;
import net.fortuna.ical4j.data.UnfoldingReader;
import org.jspecify.annotations.Nullable;

/**
 * The raw properties of one iCalendar component. The library's object model is left out because it
 * registers the file's time zones with the whole JVM.
 */
record IcsComponent(String kind, List<Property> properties) {
  record Property(String name, Map<String, String> parameters, String value) {}

  /** Every component of a file, nested ones included, in the order in which they end. */
  static List<IcsComponent> parse(String text) throws IOException, ParserException {
    var collector = new Collector();
    new CalendarParserImpl().parse(new UnfoldingReader(new StringReader(text), true), collector);
    return collector.done;
  }

  List<Property> all(String name) {
    return properties.stream().filter(property -> property.name.equals(name)).toList();
  }

  @Nullable Property first(String name) {
    List<Property> found = all(name);
    return found.isEmpty() ? null : found.get(0);
  }

  /** The value of a property, or "" if there is none. */
  String value(String name) {
    Property property = first(name);
    return property == null ? "" : property.value;
  }

  private static final class Collector implements ContentHandler {
    private final List<IcsComponent> done = new ArrayList<>();
    private final Deque<IcsComponent> open = new ArrayDeque<>();
    private Map<String, String> parameters = new HashMap<>();
    private String value = "";

    @Override
    public void startCalendar() {
      startComponent("VCALENDAR");
    }

    @Override
    public void endCalendar() {
      endComponent("VCALENDAR");
    }

    @Override
    public void startComponent(String name) {
      open.push(new IcsComponent(Ascii.toUpperCase(name.strip()), new ArrayList<>()));
    }

    @Override
    public void endComponent(String name) {
      done.add(open.pop());
    }

    @Override
    public void startProperty(String name) {
      parameters = new HashMap<>();
      value = "";
    }

    @Override
    public void parameter(String name, @Nullable String text) {
      parameters.put(Ascii.toUpperCase(name), text == null ? "" : text.replace("\"", ""));
    }

    @Override
    public void propertyValue(String text) {
      value = text.strip();
    }

    @Override
    public void endProperty(String name) {
      open.element().properties.add(new Property(Ascii.toUpperCase(name), parameters, value));
    }
  }
}
