package io.belfry.node.http;

import static java.util.Objects.requireNonNull;

import com.google.api.AnnotationsProto;
import com.google.api.HttpRule;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.MethodDescriptor;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where a method is, and where its request's fields are, by its {@code google.api.http} option.
 *
 * @param template the path, with {@link #NAME} in place of a full name
 * @param nameField the path of the field that holds that name; empty if there is none
 * @param body the field that the body is, {@link #WHOLE}, or empty if it takes none
 */
public record Route(
    Descriptor request, String verb, String template, String nameField, String body) {
  public static final String NAME = "{namespace}/{name}";
  public static final String WHOLE = "*";

  private static final Pattern VARIABLE = Pattern.compile("\\{([\\w.]+)=\\*/\\*}");

  public static Optional<Route> of(MethodDescriptor method) {
    if (!method.getOptions().hasExtension(AnnotationsProto.http)) {
      return Optional.empty();
    }
    HttpRule rule = method.getOptions().getExtension(AnnotationsProto.http);
    var pattern = HttpRule.getDescriptor().findFieldByNumber(rule.getPatternCase().getNumber());
    Matcher variable = VARIABLE.matcher((String) rule.getField(requireNonNull(pattern)));
    String nameField = variable.find() ? variable.group(1) : "";
    return Optional.of(
        new Route(
            method.getInputType(),
            rule.getPatternCase().name(),
            variable.replaceFirst(NAME),
            nameField,
            rule.getBody()));
  }

  /** Matches this route's paths. Its one group, if it has a name, is the name. */
  Pattern pattern() {
    return Pattern.compile(Pattern.quote(template).replace(NAME, "\\E([^/]+/[^/]+)\\Q"));
  }

  /** The fields that are neither in the path nor in the body. */
  public List<FieldDescriptor> parameters() {
    return request.getFields().stream()
        .filter(field -> !body.equals(WHOLE))
        .filter(field -> !field.getName().equals(body) && !field.getName().equals(nameField))
        .toList();
  }
}
