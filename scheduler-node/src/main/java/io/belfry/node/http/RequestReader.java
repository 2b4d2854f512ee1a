package io.belfry.node.http;

import static io.belfry.wire.InvalidFieldException.quote;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.gson.JsonPrimitive;
import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import io.belfry.wire.InvalidFieldException;
import io.belfry.wire.Names;
import io.grpc.netty.shaded.io.netty.handler.codec.http.QueryStringDecoder;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.function.LongPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Puts a request message together from a URL and a body.
 *
 * @param name the full name as the path has it, or empty
 */
record RequestReader(Route route, String name, String uri) {
  private static final Pattern MAP_ENTRY = Pattern.compile("(\\w+)\\[(.*)]");

  /** Throws InvalidFieldException. The predicate says whether so many fields can be afforded. */
  void read(Message.Builder request, ByteString body, LongPredicate affordable) {
    Map<String, List<String>> parameters;
    String fullName;
    try {
      parameters = new QueryStringDecoder(uri, UTF_8, true, Integer.MAX_VALUE, true).parameters();
      fullName = new QueryStringDecoder(name).path();
    } catch (IllegalArgumentException e) {
      throw new InvalidFieldException("url", "a % must be followed by two hex digits");
    }
    readParameters(request, parameters);
    if (!body.isEmpty()) {
      JsonBody.read(body, bodyOf(request), affordable);
    }
    if (!route.nameField().isEmpty()) {
      setName(request, fullName);
    }
  }

  /** Whether so many bytes of a body are already too many, as the method takes none. */
  boolean refuses(long bodyBytes) {
    return bodyBytes > 0 && route.body().isEmpty();
  }

  static InvalidFieldException unwantedBody() {
    return new InvalidFieldException("body", "this method takes none; use the URL");
  }

  private Message.Builder bodyOf(Message.Builder request) {
    return switch (route.body()) {
      case "" -> throw unwantedBody();
      case Route.WHOLE -> request;
      default -> request.getFieldBuilder(route.request().findFieldByName(route.body()));
    };
  }

  private void readParameters(Message.Builder request, Map<String, List<String>> parameters) {
    var seen = new HashSet<List<Object>>();
    parameters.forEach(
        (parameter, values) -> {
          if (route.body().equals(Route.WHOLE)) {
            throw new InvalidFieldException(
                "url", "this method takes " + quote(parameter) + " and all else in its body");
          }
          Matcher entry = MAP_ENTRY.matcher(parameter);
          String key = entry.matches() ? entry.group(2) : null;
          FieldDescriptor field =
              JsonFields.find(
                  route.parameters(), key == null ? parameter : entry.group(1), "url", "parameter");
          String path = field.getJsonName();
          if (field.isMapField() != (key != null)) {
            throw new InvalidFieldException(
                path, "is written " + path + (field.isMapField() ? "[KEY]=VALUE" : "=VALUE"));
          }
          for (String value : values) {
            boolean isList = field.isRepeated() && key == null;
            if (!isList && !seen.add(List.of(field, String.valueOf(key)))) {
              throw new InvalidFieldException(path, "is given twice");
            }
            if (key == null) {
              JsonFields.put(request, field, new JsonPrimitive(value), path);
            } else {
              JsonFields.putEntry(request, field, key, new JsonPrimitive(value), path);
            }
          }
        });
  }

  private void setName(Message.Builder request, String fullName) {
    Message.Builder holder = request;
    for (String step : Splitter.on('.').split(route.nameField())) {
      FieldDescriptor field = holder.getDescriptorForType().findFieldByName(step);
      if (field.getType() == FieldDescriptor.Type.MESSAGE) {
        holder = holder.getFieldBuilder(field);
        continue;
      }
      String given = (String) holder.getField(field);
      if (!given.isEmpty() && !List.of(given, Names.DEFAULT + "/" + given).contains(fullName)) {
        throw new InvalidFieldException(
            step, "is %s in the body and %s in the URL".formatted(quote(given), quote(fullName)));
      }
      holder.setField(field, fullName);
    }
  }
}
