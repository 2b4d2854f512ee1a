package io.belfry.deploy;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.belfry.deploy.Kubernetes.Namespace;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A pod's variables and files, from the Secrets and ConfigMaps that the API server holds. */
final class PodInputs {
  private static final Pattern REFERENCE = Pattern.compile("\\$\\((\\w+)\\)");

  private final Namespace namespace;
  private final JsonNode pod;
  private final Map<String, JsonNode> objects = new HashMap<>();

  PodInputs(Namespace namespace, JsonNode pod) {
    this.namespace = namespace;
    this.pod = pod;
  }

  Map<String, String> environment(JsonNode container) {
    var variables = new LinkedHashMap<String, String>();
    for (JsonNode variable : container.path("env")) {
      JsonNode field = variable.at("/valueFrom/fieldRef/fieldPath");
      JsonNode secret = variable.at("/valueFrom/secretKeyRef");
      String value;
      if (field.isTextual()) {
        value = pod.requiredAt("/" + field.asText().replace('.', '/')).asText();
      } else if (secret.isObject()) {
        value = Kubernetes.decode(data("secret", secret).required(secret.get("key").asText()));
      } else {
        value = expand(variable.required("value").asText(), variables);
      }
      variables.put(variable.get("name").asText(), value);
    }
    return variables;
  }

  /** Replaces {@code $(NAME)}, if that variable is set. */
  static String expand(String text, Map<String, String> variables) {
    return REFERENCE
        .matcher(text)
        .replaceAll(
            name -> Matcher.quoteReplacement(variables.getOrDefault(name.group(1), name.group())));
  }

  /** The contents by path. */
  Map<String, String> files(JsonNode volume) {
    var files = new HashMap<String, String>();
    if (volume.has("projected")) {
      volume.at("/projected/sources").forEach(source -> files.putAll(files(source)));
    } else if (volume.has("serviceAccountToken")) {
      String account = pod.at("/spec/serviceAccountName").asText();
      files.put(
          volume.at("/serviceAccountToken/path").asText(),
          namespace.kubectl("create", "token", account).awaitSuccess());
    } else {
      String kind = volume.has("secret") ? "secret" : "configMap";
      JsonNode source = requireNonNull(volume.get(kind), volume::toString);
      JsonNode data = data(kind, source);
      var paths = new HashMap<String, String>();
      source
          .path("items")
          .forEach(item -> paths.put(item.get("key").asText(), item.get("path").asText()));
      if (paths.isEmpty()) {
        data.fieldNames().forEachRemaining(key -> paths.put(key, key));
      }
      paths.keySet().removeIf(key -> source.path("optional").asBoolean() && !data.has(key));
      paths.forEach(
          (key, path) ->
              files.put(
                  path,
                  kind.equals("secret")
                      ? Kubernetes.decode(data.required(key))
                      : data.required(key).asText()));
    }
    return files;
  }

  private JsonNode data(String kind, JsonNode reference) {
    return objects
        .computeIfAbsent(kind + "/" + reference.get("name").asText(), namespace::get)
        .get("data");
  }
}
