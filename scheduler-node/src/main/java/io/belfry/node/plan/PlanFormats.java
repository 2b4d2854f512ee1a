package io.belfry.node.plan;

import com.google.common.base.CaseFormat;
import com.google.common.collect.ImmutableMap;
import com.google.gson.Gson;
import com.google.gson.JsonElement;
import io.belfry.node.log.KafkaTools;
import io.belfry.node.log.TopicSetting;
import io.belfry.node.log.TopicSpec;
import io.belfry.node.plan.Plan.Role;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A plan for people, for a shell and for programs. */
public final class PlanFormats {
  private PlanFormats() {}

  /** Lines to read, with the reason for each setting and ACL. */
  public static List<String> text(Plan plan) {
    var lines = new ArrayList<String>();
    for (TopicSpec topic : plan.topics()) {
      lines.add(
          "Topic %s: %s partitions, replication factor %s"
              .formatted(topic.name(), topic.partitions(), topic.replicas()));
      lines.add("  " + topic.purpose());
      for (TopicSetting setting : topic.settings()) {
        lines.add("  %-38s %-19s %s".formatted(setting, setting.accepted(), setting.reason()));
      }
      lines.add("");
    }
    for (String target : plan.targetTopics()) {
      lines.addAll(List.of("Topic " + target + ": a target, with any settings", ""));
    }
    for (Role role : plan.roles()) {
      lines.add("ACLs for the " + role.name() + ", as " + role.principal());
      for (Acl acl : role.acls()) {
        lines.add("  " + String.join(", ", acl.operationNames()) + " on " + acl.describe());
        lines.add("      to " + acl.reason());
      }
      lines.add("");
    }
    lines.add("Notes");
    notes("  - ", "    ").forEach(lines::add);
    return lines;
  }

  /** A shell script that may be run again. Its arguments go to each of Kafka's tools. */
  public static List<String> script(Plan plan, Optional<String> bootstrap) {
    String server =
        bootstrap.map(hosts -> "--bootstrap-server " + KafkaTools.quote(hosts) + " ").orElse("");
    var tools = new KafkaTools(server + "\"$@\"");
    var lines = new ArrayList<>(List.of("#!/bin/sh"));
    lines.add(
        "# With Kafka's bin folder on the PATH: sh FILE "
            + (server.isEmpty() ? "--bootstrap-server HOST:PORT " : "")
            + "--command-config admin.properties");
    notes("# ", "#   ").forEach(lines::add);
    lines.addAll(List.of("set -e", "", "# Topics"));
    plan.topics().forEach(topic -> lines.add(tools.create(topic)));
    plan.targetTopics().forEach(target -> lines.add(tools.create(target)));
    for (Role role : plan.roles()) {
      lines.addAll(List.of("", "# ACLs for the " + role.name()));
      role.acls().forEach(acl -> lines.add(acl.command(role.principal(), tools)));
    }
    return lines;
  }

  public static JsonElement json(Plan plan) {
    var acls =
        plan.roles().stream().flatMap(role -> role.acls().stream().map(acl -> fields(role, acl)));
    return new Gson()
        .toJsonTree(
            ImmutableMap.of(
                "topics", plan.topics().stream().map(PlanFormats::fields).toList(),
                "targetTopics", plan.targetTopics(),
                "acls", acls.toList(),
                "notes", Plan.NOTES));
  }

  /** The notes, broken into lines that start with the first text and then with the second. */
  static Stream<String> notes(String first, String further) {
    return Plan.NOTES.stream()
        .map(note -> first + note.replaceAll("(.{1,92})( |$)", "$1\n").strip())
        .flatMap(note -> note.replace("\n", "\n" + further).lines());
  }

  private static Map<String, Object> fields(TopicSpec topic) {
    var settings =
        topic.settings().stream()
            .map(
                setting ->
                    ImmutableMap.of(
                        "name", setting.name(),
                        "value", setting.value(),
                        "accepted", setting.accepted(),
                        "reason", setting.reason()));
    return ImmutableMap.of(
        "name", topic.name(),
        "purpose", topic.purpose(),
        "partitions", topic.partitions(),
        "replicationFactor", topic.replicas(),
        "settings", settings.toList());
  }

  private static Map<String, Object> fields(Role role, Acl acl) {
    return ImmutableMap.of(
        "role", role.name(),
        "principal", role.principal(),
        "resourceType", acl.kind(CaseFormat.UPPER_UNDERSCORE),
        "name", acl.resource().name(),
        "patternType", acl.resource().patternType(),
        "operations", acl.operations(),
        "reason", acl.reason());
  }
}
