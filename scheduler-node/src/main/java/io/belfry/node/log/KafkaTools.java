package io.belfry.node.log;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Writes shell commands for the scripts that come with Kafka.
 *
 * @param connection the options that reach the brokers, as shell text
 */
public record KafkaTools(String connection) {
  /** For an administrator, who on secured brokers has credentials other than ours. */
  public static KafkaTools of(KafkaSettings kafka) {
    return new KafkaTools(
        "--bootstrap-server "
            + quote(kafka.bootstrap())
            + (kafka.isSecured() ? " --command-config admin.properties" : ""));
  }

  /** Creates a topic of ours, unless it exists. */
  public String create(TopicSpec topic) {
    var options = new ArrayList<String>();
    options.addAll(List.of("--partitions", Integer.toString(topic.partitions())));
    options.addAll(List.of("--replication-factor", Integer.toString(topic.replicas())));
    topic.settings().forEach(setting -> options.addAll(List.of("--config", setting.toString())));
    return create(topic.name()) + " " + words(options.stream());
  }

  /** Creates a topic with the brokers' defaults, unless it exists. */
  public String create(String topic) {
    return command("kafka-topics.sh", "--create", "--if-not-exists", "--topic", topic);
  }

  public String command(String script, String... arguments) {
    return script + " " + connection + " " + words(Stream.of(arguments));
  }

  /** The text as one word of a POSIX shell. */
  public static String quote(String text) {
    return text.matches("[\\w.,:=/@+-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
  }

  private static String words(Stream<String> texts) {
    return texts.map(KafkaTools::quote).collect(joining(" "));
  }
}
