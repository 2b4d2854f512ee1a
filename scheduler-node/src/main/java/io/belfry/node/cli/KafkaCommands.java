package io.belfry.node.cli;

import com.google.common.base.Stopwatch;
import com.google.common.collect.ImmutableMap;
import com.google.gson.Gson;
import io.belfry.client.worker.KafkaErrors;
import io.belfry.node.NodeSettings;
import io.belfry.node.StartupException;
import io.belfry.node.cli.input.Key;
import io.belfry.node.cli.input.Scalars;
import io.belfry.node.cli.input.Values;
import io.belfry.node.cli.output.Formats;
import io.belfry.node.cli.output.Json;
import io.belfry.node.cli.output.Terminal;
import io.belfry.node.log.Fault;
import io.belfry.node.log.KafkaAdmin;
import io.belfry.node.log.KafkaSettings;
import io.belfry.node.log.TopicSpec.Layout;
import io.belfry.node.plan.Check;
import io.belfry.node.plan.Plan;
import io.belfry.node.plan.PlanFormats;
import io.belfry.node.plan.Strimzi;
import io.belfry.wire.InvalidFieldException;
import io.belfry.wire.Names;
import io.belfry.wire.Topics;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.SaslConfigs;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.RetriableException;

/** {@code belfry kafka plan} and {@code belfry kafka check}. */
final class KafkaCommands {
  private static final List<String> FORMATS = List.of("text", "commands", "json", "strimzi");

  private static final Key QUEUE =
      Key.list("queue", "[NAMESPACE/]NAME", "A queue. May be repeated. Default: default/default.");
  private static final Key TOPIC =
      Key.list(
          "topic",
          "TOPIC",
          "A topic that schedules publish to, or a prefix such as 'billing.*'. May be repeated.");
  private static final Key PRINCIPAL =
      Key.text(
          "principal",
          "User:NAME",
          "Who the credentials are to Kafka. Default: their SASL username, or User:PREFIX.");
  private static final Key KAFKA_WORKER =
      Key.list(
          "kafka-worker",
          "QUEUE[=User:NAME]",
          "A queue whose workers read Kafka themselves, and who they are. May be repeated.");
  private static final Key AS_WORKER =
      Key.list("as-worker", "QUEUE", "Test the credentials of this queue's Kafka workers instead.");
  private static final Key SHARDS =
      Key.text(
          "shards",
          "N",
          "How many shards a new cluster gets. Default: " + NodeSettings.DEFAULT_SHARDS + ".");
  private static final Key REPLICAS =
      Key.text("replicas", "N", "The replication factor. Default: " + Layout.SAFE_REPLICAS + ".");
  private static final Key FORMAT =
      Key.text("format", "FORMAT", "text (the default), commands, json or strimzi.");
  private static final Key STRIMZI_CLUSTER =
      Key.text("strimzi-cluster", "NAME", "The name of Strimzi's Kafka. Default: my-cluster.");

  private static final Pattern USERNAME =
      Pattern.compile("\\srequired\\s+username=\"([^\"\\\\]+)\"");
  private static final Duration PATIENCE = Duration.ofSeconds(30);
  private static final Duration RETRY = Duration.ofMillis(200);

  private KafkaCommands() {}

  static Command group() {
    var plan =
        new Command(
                "plan",
                "Print the topics, settings and ACLs that a cluster needs.",
                "It needs no server.")
            .options(QUEUE, KAFKA_WORKER, TOPIC, PRINCIPAL, REPLICAS, FORMAT, STRIMZI_CLUSTER)
            .settings(KafkaKeys.ALL)
            .settings(SHARDS, Invocation.OUTPUT)
            .examples(
                "belfry kafka plan --queue billing/invoices --topic 'billing.*'",
                "belfry kafka plan --kafka-worker reports=User:reports --format commands")
            .does(KafkaCommands::plan);
    var check =
        new Command(
                "check",
                "Test a Kafka against the plan, and say how to mend what is missing or unsafe.",
                "It uses a node's credentials, and is harmless beside a running cluster.")
            .options(QUEUE, TOPIC, PRINCIPAL, AS_WORKER)
            .settings(KafkaKeys.ALL)
            .settings(SHARDS, Invocation.TIMEOUT, Invocation.OUTPUT)
            .examples(
                "belfry kafka check --config belfry.yaml --topic 'billing.*'",
                "belfry kafka check --kafka-properties-file worker.properties --as-worker reports")
            .does(KafkaCommands::check);
    return new Command("kafka", "Prepare a Kafka on which nodes may not create topics.")
        .subcommands(List.of(plan, check));
  }

  private static void plan(Invocation invocation) {
    Values values = invocation.values();
    Terminal terminal = invocation.terminal();
    String prefix = KafkaKeys.prefix(values, Topics.DEFAULT_PREFIX);
    Plan plan = read(values, values.each(KAFKA_WORKER, text -> workers(text, prefix)));
    String format =
        values
            .parsed(FORMAT, text -> FORMATS.get(Scalars.choice(text, FORMATS)))
            .orElse(invocation.wantsJson() ? "json" : "text");
    switch (format) {
      case "json" -> Json.print(terminal, PlanFormats.json(plan));
      case "commands" -> PlanFormats.script(plan, KafkaKeys.kafka(values)).forEach(terminal::line);
      case "strimzi" ->
          new Strimzi(values.text(STRIMZI_CLUSTER).orElse("my-cluster"))
              .resources(plan)
              .forEach(terminal::line);
      default -> PlanFormats.text(plan).forEach(terminal::line);
    }
  }

  private static void check(Invocation invocation) throws InterruptedException {
    Values values = invocation.values();
    KafkaSettings kafka = KafkaKeys.read(values);
    String principal = principal(values);
    Plan plan =
        read(
            values,
            values.each(
                AS_WORKER, queue -> new Plan.Workers(Names.fullQueue("", queue), principal)));
    Duration patience = values.duration(Invocation.TIMEOUT).orElse(PATIENCE);
    try (var admin = KafkaAdmin.open(kafka)) {
      show(invocation, patiently(kafka, admin, plan, patience));
    } catch (AuthenticationException e) {
      throw new StartupException(KafkaErrors.notAdmitted(kafka.bootstrap(), e), e);
    } catch (RetriableException e) {
      invocation.terminal().error("cannot check Kafka at " + kafka + ": " + kafka.silence());
      invocation.endWith(ExitCode.UNAVAILABLE);
    } catch (KafkaException e) {
      throw new StartupException("cannot check Kafka at " + kafka + ": " + e.getMessage(), e);
    }
  }

  private static Check.Report patiently(
      KafkaSettings kafka, KafkaAdmin admin, Plan plan, Duration patience)
      throws InterruptedException {
    var waited = Stopwatch.createStarted();
    while (true) {
      try {
        var check = new Check(kafka, admin, plan);
        return plan.workers().isEmpty() ? check.asNode() : check.asWorkers();
      } catch (RetriableException e) {
        if (waited.elapsed().compareTo(patience) > 0) {
          throw e;
        }
        Thread.sleep(RETRY.toMillis());
      }
    }
  }

  private static void show(Invocation invocation, Check.Report report) {
    Terminal terminal = invocation.terminal();
    List<Fault> faults = report.faults();
    if (!faults.isEmpty()) {
      invocation.endWith(ExitCode.FAILED);
    }
    invocation.print(
        () ->
            new Gson()
                .toJsonTree(
                    ImmutableMap.of(
                        "ok", faults.isEmpty(), "problems", faults, "untested", report.untested())),
        () -> {
          for (Fault fault : faults) {
            terminal.line("problem: " + fault.problem());
            terminal.line("  " + fault.fix());
          }
          report.untested().forEach(what -> terminal.line("not tested: " + what));
          terminal.line(
              faults.isEmpty()
                  ? "Nothing is missing or unsafe."
                  : Formats.count(faults.size(), "problem") + ".");
        });
  }

  private static Plan read(Values values, List<Plan.Workers> workers) {
    var names = new Topics(KafkaKeys.prefix(values, Topics.DEFAULT_PREFIX));
    var layout =
        new Layout(
            names,
            values.number(SHARDS, 1, NodeSettings.MAX_SHARDS).orElse(NodeSettings.DEFAULT_SHARDS),
            values.number(REPLICAS, 1, Short.MAX_VALUE).orElse(Layout.SAFE_REPLICAS));
    List<String> queues = values.each(QUEUE, text -> Names.fullQueue("", text));
    return new Plan(
        layout,
        principal(values),
        queues.isEmpty() && workers.isEmpty()
            ? List.of(Names.fullQueue("", Names.DEFAULT))
            : queues,
        workers.stream().distinct().toList(),
        values.each(TOPIC, text -> target(text, names)).stream().distinct().toList());
  }

  private static String principal(Values values) {
    var username =
        USERNAME.matcher(
            KafkaKeys.properties(values).getOrDefault(SaslConfigs.SASL_JAAS_CONFIG, ""));
    String name =
        username.find() ? username.group(1) : KafkaKeys.prefix(values, Topics.DEFAULT_PREFIX);
    return values.parsed(PRINCIPAL, KafkaCommands::principal).orElse("User:" + name);
  }

  private static String principal(String text) {
    if (!text.matches("\\w+:\\P{Cc}+")) {
      throw Scalars.wrong(text, "a principal, such as User:belfry or User:CN=belfry,");
    }
    return text;
  }

  private static Plan.Workers workers(String text, String prefix) {
    String[] parts = text.split("=", 2);
    String queue = Names.fullQueue("", parts[0]);
    return new Plan.Workers(
        queue,
        parts.length == 2 ? principal(parts[1]) : "User:" + prefix + "." + queue.replace('/', '.'));
  }

  private static String target(String text, Topics names) {
    if (!text.matches("[\\w.-]{1,249}\\*?|\\*")) {
      throw Scalars.wrong(text, "a topic, or the start of one and *,");
    }
    if (names.isOwn(text)) {
      throw new InvalidFieldException(
          "", text + " is the cluster's own, as is all that starts with " + names.prefix() + ".");
    }
    return text;
  }
}
