package io.belfry.node.reference;

import static io.belfry.node.reference.Generated.row;

import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.EnumDescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.DescriptorProtos.ServiceDescriptorProto;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.Descriptors.ServiceDescriptor;
import io.belfry.node.http.Route;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiConsumer;

/** Writes one proto file's services, messages and enums as Markdown, with their comments. */
final class ApiPage {
  static final String PACKAGE = "belfry.v1";

  private final Map<List<Integer>, String> comments = new HashMap<>();
  private final StringBuilder text = new StringBuilder();

  private ApiPage(FileDescriptorProto file) {
    for (var place : file.getSourceCodeInfo().getLocationList()) {
      if (place.hasLeadingComments()) {
        comments.put(
            place.getPathList(), place.getLeadingComments().replaceAll("(?m)^ ", "").strip());
      }
    }
  }

  static String services(FileDescriptor file) {
    var page = new ApiPage(file.toProto());
    each(file.getServices(), List.of(), FileDescriptorProto.SERVICE_FIELD_NUMBER, page::service);
    return page.text.toString();
  }

  static String types(FileDescriptorProto file) {
    var page = new ApiPage(file);
    each(
        file.getMessageTypeList(),
        List.of(),
        FileDescriptorProto.MESSAGE_TYPE_FIELD_NUMBER,
        (message, path) -> page.message("", message, path));
    each(
        file.getEnumTypeList(),
        List.of(),
        FileDescriptorProto.ENUM_TYPE_FIELD_NUMBER,
        (type, path) -> page.enumeration("", type, path));
    return page.text.toString();
  }

  private void service(ServiceDescriptor service, List<Integer> path) {
    heading(service.getName(), path);
    table("Method", "HTTP", "Request", "Response", "Does");
    each(
        service.getMethods(),
        path,
        ServiceDescriptorProto.METHOD_FIELD_NUMBER,
        (method, at) ->
            text.append(
                row(
                    "`" + method.getName() + "`",
                    Route.of(method)
                        .map(url -> "`" + url.verb() + " " + url.template() + "`")
                        .orElse(""),
                    (method.isClientStreaming() ? "stream " : "")
                        + link(method.toProto().getInputType()),
                    (method.isServerStreaming() ? "stream " : "")
                        + link(method.toProto().getOutputType()),
                    line(at))));
  }

  private void message(String outer, DescriptorProto message, List<Integer> path) {
    if (message.getOptions().getMapEntry()) {
      return;
    }
    String name = outer + message.getName();
    heading(name, path);
    if (message.getFieldCount() > 0) {
      table("Field", "Type", "Meaning");
    }
    each(
        message.getFieldList(),
        path,
        DescriptorProto.FIELD_FIELD_NUMBER,
        (field, at) ->
            text.append(row("`" + field.getName() + "`", type(message, field), line(at))));
    each(
        message.getOneofDeclList(),
        path,
        DescriptorProto.ONEOF_DECL_FIELD_NUMBER,
        (choice, at) -> {
          if (comments.containsKey(at)) {
            text.append("\n`%s`: %s\n".formatted(choice.getName(), line(at)));
          }
        });
    each(
        message.getNestedTypeList(),
        path,
        DescriptorProto.NESTED_TYPE_FIELD_NUMBER,
        (nested, at) -> message(name + ".", nested, at));
    each(
        message.getEnumTypeList(),
        path,
        DescriptorProto.ENUM_TYPE_FIELD_NUMBER,
        (nested, at) -> enumeration(name + ".", nested, at));
  }

  private void enumeration(String outer, EnumDescriptorProto type, List<Integer> path) {
    heading(outer + type.getName(), path);
    table("Value", "Meaning");
    each(
        type.getValueList(),
        path,
        EnumDescriptorProto.VALUE_FIELD_NUMBER,
        (value, at) -> text.append(row("`" + value.getName() + "`", line(at))));
  }

  private static String type(DescriptorProto message, FieldDescriptorProto field) {
    for (var entry : message.getNestedTypeList()) {
      if (entry.getOptions().getMapEntry() && field.getTypeName().endsWith("." + entry.getName())) {
        return "map of %s to %s"
            .formatted(type(entry, entry.getField(0)), type(entry, entry.getField(1)));
      }
    }
    String type =
        field.hasTypeName()
            ? link(field.getTypeName())
            : field.getType().name().replace("TYPE_", "").toLowerCase(Locale.ROOT);
    if (field.getLabel() == FieldDescriptorProto.Label.LABEL_REPEATED) {
      return "repeated " + type;
    }
    if (field.getProto3Optional()) {
      return "optional " + type;
    }
    return field.hasOneofIndex()
        ? "%s, one of `%s`".formatted(type, message.getOneofDecl(field.getOneofIndex()).getName())
        : type;
  }

  private static String link(String fullName) {
    String name = fullName.substring(1);
    if (!name.startsWith(PACKAGE + ".")) {
      return name;
    }
    name = name.substring(PACKAGE.length() + 1);
    return "[%s](#%s)".formatted(name, name.replace(".", "").toLowerCase(Locale.ROOT));
  }

  private void heading(String name, List<Integer> path) {
    text.append("\n### %s\n\n%s\n".formatted(name, comments.getOrDefault(path, "")));
  }

  private void table(String... columns) {
    text.append('\n').append(row(columns)).append("|---".repeat(columns.length)).append("|\n");
  }

  private String line(List<Integer> path) {
    return comments.getOrDefault(path, "").replaceAll("\\s+", " ");
  }

  /** Visits the items of a descriptor's field, each with the path that finds its comment. */
  private static <T> void each(
      List<T> items, List<Integer> parent, int field, BiConsumer<T, List<Integer>> visit) {
    for (int index = 0; index < items.size(); index++) {
      var path = new ArrayList<>(parent);
      path.addAll(List.of(field, index));
      visit.accept(items.get(index), path);
    }
  }
}
