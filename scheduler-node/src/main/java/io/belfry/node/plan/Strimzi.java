package io.belfry.node.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CaseFormat;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.hash.Hashing;
import io.belfry.node.log.TopicSpec;
import io.belfry.wire.InvalidFieldException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.Yaml;

/**
 * A plan as resources of the Strimzi operator. Target topics get none, as the operator would take
 * one that exists over and reset its settings.
 */
public final class Strimzi {
  private static final String LABEL = "[a-z0-9]([a-z0-9-]*[a-z0-9])?";
  private static final String RESOURCE_NAME = LABEL + "(\\." + LABEL + ")*";
  private static final Pattern USER = Pattern.compile("User:(CN=)?(" + RESOURCE_NAME + ")");

  private final String cluster;

  /** For the {@code Kafka} resource of this name. */
  public Strimzi(String cluster) {
    this.cluster = cluster;
  }

  /**
   * Lines of YAML. Throws {@link InvalidFieldException} for a principal that Strimzi cannot make.
   */
  public List<String> resources(Plan plan) {
    var resources = new ArrayList<Map<String, Object>>();
    plan.topics().forEach(topic -> resources.add(topic(topic)));
    var byPrincipal = LinkedHashMultimap.<String, Acl>create();
    plan.roles().forEach(role -> byPrincipal.putAll(role.principal(), role.acls()));
    byPrincipal.asMap().forEach((principal, acls) -> resources.add(user(principal, acls)));

    var options = new DumperOptions();
    options.setDefaultFlowStyle(DumperOptions.FlowStyle.BLOCK);
    options.setExplicitStart(true);
    String yaml = new Yaml(options).dumpAll(resources.iterator());
    return Stream.concat(PlanFormats.notes("# ", "#   "), yaml.lines()).toList();
  }

  private Map<String, Object> topic(TopicSpec topic) {
    var config = new LinkedHashMap<String, String>();
    topic.settings().forEach(setting -> config.put(setting.name(), setting.value()));
    // A queue's name may start or end with a hyphen, which a resource's may not.
    String name =
        topic.name().matches(RESOURCE_NAME)
            ? topic.name()
            : "belfry-" + Hashing.farmHashFingerprint64().hashString(topic.name(), UTF_8);
    return resource(
        "KafkaTopic",
        name,
        ImmutableMap.of(
            "topicName", topic.name(),
            "partitions", topic.partitions(),
            "replicas", topic.replicas(),
            "config", config));
  }

  private Map<String, Object> user(String principal, Collection<Acl> acls) {
    var user = USER.matcher(principal);
    if (!user.matches()) {
      throw new InvalidFieldException(
          "principal",
          "Strimzi cannot make %s: its users are User:NAME (SCRAM) or User:CN=NAME (TLS), with a lower-case NAME"
              .formatted(InvalidFieldException.quote(principal)));
    }
    return resource(
        "KafkaUser",
        user.group(2),
        ImmutableMap.of(
            "authentication", Map.of("type", user.group(1) == null ? "scram-sha-512" : "tls"),
            "authorization",
                ImmutableMap.of(
                    "type", "simple", "acls", acls.stream().map(Strimzi::rule).toList())));
  }

  private static Map<String, Object> rule(Acl acl) {
    return ImmutableMap.of(
        "resource",
            ImmutableMap.of(
                "type", acl.kind(CaseFormat.LOWER_CAMEL),
                "name", acl.resource().name(),
                "patternType", acl.isPrefixed() ? "prefix" : "literal"),
        "operations", acl.operationNames());
  }

  private Map<String, Object> resource(String kind, String name, Map<String, Object> spec) {
    var metadata = ImmutableMap.of("name", name, "labels", Map.of("strimzi.io/cluster", cluster));
    return ImmutableMap.of(
        "apiVersion", "kafka.strimzi.io/v1", "kind", kind, "metadata", metadata, "spec", spec);
  }
}
