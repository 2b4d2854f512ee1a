package io.belfry.node.plan;

import com.google.common.base.CaseFormat;
import io.belfry.node.log.KafkaTools;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;

/** Operations that must be allowed on a resource. Kafka adds Describe to Read and Write. */
public record Acl(ResourcePattern resource, List<AclOperation> operations, String reason) {
  /** As in all that we print, a name that ends with {@code *} stands for all that start so. */
  static Acl on(ResourceType type, String name, String reason, AclOperation... operations) {
    var resource =
        name.length() > 1 && name.endsWith("*")
            ? new ResourcePattern(type, name.substring(0, name.length() - 1), PatternType.PREFIXED)
            : new ResourcePattern(type, name, PatternType.LITERAL);
    return new Acl(resource, List.of(operations), reason);
  }

  boolean isPrefixed() {
    return resource.patternType() == PatternType.PREFIXED;
  }

  /** The resource's name, with {@code *} after a prefix. */
  String pattern() {
    return resource.name() + (isPrefixed() ? "*" : "");
  }

  /** The kind of resource, such as {@code transactional-id} or {@code transactionalId}. */
  String kind(CaseFormat format) {
    return CaseFormat.UPPER_UNDERSCORE.to(format, resource.resourceType().name());
  }

  /** Such as {@code topic belfry.queue.*}. */
  String describe() {
    return kind(CaseFormat.LOWER_HYPHEN).replace('-', ' ') + " " + pattern();
  }

  /** As Kafka's tools spell them. */
  List<String> operationNames() {
    return operations.stream()
        .map(each -> CaseFormat.UPPER_UNDERSCORE.to(CaseFormat.UPPER_CAMEL, each.name()))
        .toList();
  }

  String command(String principal, KafkaTools tools) {
    var arguments = new ArrayList<>(List.of("--add", "--allow-principal", principal));
    operationNames().forEach(name -> arguments.addAll(List.of("--operation", name)));
    arguments.addAll(List.of("--" + kind(CaseFormat.LOWER_HYPHEN), resource.name()));
    if (isPrefixed()) {
      arguments.addAll(List.of("--resource-pattern-type", "prefixed"));
    }
    return tools.command("kafka-acls.sh", arguments.toArray(String[]::new));
  }
}
