package io.belfry.node.reference;

import com.google.gson.GsonBuilder;
import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.DescriptorProtos.ServiceDescriptorProto;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumDescriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.Descriptors.GenericDescriptor;
import com.google.protobuf.Descriptors.MethodDescriptor;
import com.google.protobuf.Descriptors.ServiceDescriptor;
import io.belfry.node.http.Route;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Describes the methods that have a {@link Route} in OpenAPI 3.1, with their comments. */
final class OpenApi {
  private static final String JSON = "application/json";
  private static final int ENUM_VALUE_FIELD_NUMBER = 2;
  private static final Map<String, Map<String, Object>> WELL_KNOWN =
      Map.of(
          "google.protobuf.Timestamp", object("type", "string", "format", "date-time"),
          "google.protobuf.Duration", object("type", "string", "pattern", "^-?\\d+(\\.\\d+)?s$"),
          "google.protobuf.FieldMask", object("type", "string"),
          "google.protobuf.Any", object("type", "object", "required", List.of("@type")));

  private final Map<String, Map<String, Object>> paths = new TreeMap<>();
  private final Map<String, Object> schemas = new TreeMap<>();
  private final List<Object> tags = new ArrayList<>();

  private OpenApi() {}

  static String of(List<FileDescriptor> files) {
    var api = new OpenApi();
    files.forEach(file -> file.getServices().forEach(api::add));
    return new GsonBuilder().setPrettyPrinting().disableHtmlEscaping().create().toJson(api.whole())
        + "\n";
  }

  private Map<String, Object> whole() {
    var text = object("type", "string");
    var details = object("type", "array", "items", WELL_KNOWN.get("google.protobuf.Any"));
    schemas.put(
        "Error",
        properties(
            object(
                "code",
                object("type", "integer"),
                "status",
                text,
                "message",
                text,
                "details",
                details)));
    var failure = response("An error.", JSON, properties(object("error", reference("Error"))));
    return object(
        "openapi", "3.1.0",
        "info",
            object(
                "title",
                "Belfry",
                "version",
                "v1",
                "description",
                "Made from the proto files by docs/regenerate."),
        "servers", List.of(object("url", "/")),
        "security", List.of(object("token", List.of()), object()),
        "tags", tags,
        "paths", paths,
        "components",
            object(
                "securitySchemes", object("token", object("type", "http", "scheme", "bearer")),
                "responses", object("Failure", failure),
                "schemas", schemas));
  }

  private void add(ServiceDescriptor service) {
    if (service.getMethods().stream().anyMatch(method -> Route.of(method).isPresent())) {
      tags.add(object("name", service.getName(), "description", comment(service)));
    }
    for (MethodDescriptor method : service.getMethods()) {
      Route.of(method)
          .ifPresent(
              route -> {
                var verbs = paths.computeIfAbsent(route.template(), unused -> new TreeMap<>());
                if (verbs.put(route.verb().toLowerCase(Locale.ROOT), operation(method, route))
                    != null) {
                  throw new IllegalStateException(method.getName() + " has another method's URL");
                }
              });
    }
  }

  private Map<String, Object> operation(MethodDescriptor method, Route route) {
    var operation =
        object(
            "operationId", method.getName(),
            "tags", List.of(method.getService().getName()),
            "description", comment(method),
            "parameters", parameters(route));
    if (!route.body().isEmpty()) {
      Descriptor body =
          route.body().equals(Route.WHOLE)
              ? route.request()
              : route.request().findFieldByName(route.body()).getMessageType();
      operation.put("requestBody", object("content", object(JSON, object("schema", schema(body)))));
    }
    var answer = schema(method.getOutputType());
    var success =
        method.isServerStreaming()
            ? response(
                "An object on each line that is not blank. Only the last can be an error.",
                "application/x-ndjson",
                properties(object("result", answer, "error", reference("Error"))))
            : response("Success.", JSON, answer);
    operation.put(
        "responses",
        object("200", success, "default", object("$ref", "#/components/responses/Failure")));
    return operation;
  }

  private List<Object> parameters(Route route) {
    var parameters = new ArrayList<Object>();
    for (String part :
        route.nameField().isEmpty() ? List.<String>of() : List.of("namespace", "name")) {
      parameters.add(
          object("name", part, "in", "path", "required", true, "schema", object("type", "string")));
    }
    for (FieldDescriptor field : route.parameters()) {
      var parameter =
          object(
              "name",
              field.getJsonName(),
              "in",
              "query",
              "description",
              comment(field),
              "schema",
              schema(field));
      if (field.isMapField()) {
        parameter.putAll(object("style", "deepObject", "explode", true));
      }
      parameters.add(parameter);
    }
    return parameters;
  }

  private Map<String, Object> schema(FieldDescriptor field) {
    if (field.isMapField()) {
      var value = field.getMessageType().findFieldByName("value");
      return object("type", "object", "additionalProperties", schema(value));
    }
    Map<String, Object> one =
        switch (field.getJavaType()) {
          case STRING -> object("type", "string");
          case BYTE_STRING -> object("type", "string", "contentEncoding", "base64");
          case BOOLEAN -> object("type", "boolean");
          case INT -> object("type", "integer", "format", "int32");
          case LONG -> object("type", "string", "format", "int64");
          case FLOAT, DOUBLE -> object("type", "number");
          case ENUM -> schema(field.getEnumType());
          case MESSAGE -> schema(field.getMessageType());
        };
    return field.isRepeated() ? object("type", "array", "items", one) : one;
  }

  private Map<String, Object> schema(EnumDescriptor type) {
    String meanings =
        type.getValues().stream()
            .map(value -> "\n- `%s`: %s".formatted(value.getName(), comment(value)))
            .collect(Collectors.joining());
    var names = type.getValues().stream().map(EnumValueDescriptor::getName).toList();
    schemas.put(
        nameOf(type),
        object("type", "string", "enum", names, "description", comment(type) + "\n" + meanings));
    return reference(nameOf(type));
  }

  private Map<String, Object> schema(Descriptor type) {
    if (WELL_KNOWN.containsKey(type.getFullName())) {
      return new LinkedHashMap<>(WELL_KNOWN.get(type.getFullName()));
    }
    var fields = object();
    var schema = properties(fields);
    schema.put("description", comment(type));
    if (schemas.putIfAbsent(nameOf(type), schema) == null) {
      for (FieldDescriptor field : type.getFields()) {
        var property = schema(field);
        property.put("description", comment(field));
        if (comment(field).startsWith("Output only.")) {
          property.put("readOnly", true);
        }
        fields.put(field.getJsonName(), property);
      }
    }
    return reference(nameOf(type));
  }

  private static String nameOf(GenericDescriptor type) {
    return type.getFullName().replace(ApiPage.PACKAGE + ".", "");
  }

  private static String comment(GenericDescriptor subject) {
    List<Integer> path = pathOf(subject);
    return subject.getFile().toProto().getSourceCodeInfo().getLocationList().stream()
        .filter(place -> place.getPathList().equals(path))
        .map(place -> place.getLeadingComments().replaceAll("\\s+", " ").strip())
        .findFirst()
        .orElse("");
  }

  /** Where it is in its file's descriptor, which is how its comment is found. */
  private static List<Integer> pathOf(GenericDescriptor subject) {
    if (subject instanceof ServiceDescriptor service) {
      return List.of(FileDescriptorProto.SERVICE_FIELD_NUMBER, service.getIndex());
    } else if (subject instanceof MethodDescriptor method) {
      return below(
          method.getService(), ServiceDescriptorProto.METHOD_FIELD_NUMBER, method.getIndex());
    } else if (subject instanceof FieldDescriptor field) {
      return below(field.getContainingType(), DescriptorProto.FIELD_FIELD_NUMBER, field.getIndex());
    } else if (subject instanceof EnumValueDescriptor value) {
      return below(value.getType(), ENUM_VALUE_FIELD_NUMBER, value.getIndex());
    } else if (subject instanceof EnumDescriptor type) {
      return type.getContainingType() == null
          ? List.of(FileDescriptorProto.ENUM_TYPE_FIELD_NUMBER, type.getIndex())
          : below(
              type.getContainingType(), DescriptorProto.ENUM_TYPE_FIELD_NUMBER, type.getIndex());
    }
    var type = (Descriptor) subject;
    return type.getContainingType() == null
        ? List.of(FileDescriptorProto.MESSAGE_TYPE_FIELD_NUMBER, type.getIndex())
        : below(
            type.getContainingType(), DescriptorProto.NESTED_TYPE_FIELD_NUMBER, type.getIndex());
  }

  private static List<Integer> below(GenericDescriptor parent, int field, int index) {
    var path = new ArrayList<>(pathOf(parent));
    path.addAll(List.of(field, index));
    return path;
  }

  private static Map<String, Object> response(String description, String type, Object schema) {
    return object("description", description, "content", object(type, object("schema", schema)));
  }

  private static Map<String, Object> properties(Map<String, Object> properties) {
    return object("type", "object", "properties", properties);
  }

  private static Map<String, Object> reference(String name) {
    return object("$ref", "#/components/schemas/" + name);
  }

  /** Keeps the order of its keys. */
  private static Map<String, Object> object(Object... keysAndValues) {
    var object = new LinkedHashMap<String, Object>();
    for (int i = 0; i < keysAndValues.length; i += 2) {
      object.put((String) keysAndValues[i], keysAndValues[i + 1]);
    }
    return object;
  }
}
