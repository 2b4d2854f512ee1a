package io.belfry.node.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.belfry.node.testing.FreePorts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.yaml.snakeyaml.Yaml;

/** What {@code belfry kafka} does with no broker, and the settings that it shares with nodes. */
class KafkaCommandsTest {
  private static final String LOGIN =
      "security.protocol=SASL_PLAINTEXT\nsasl.mechanism=PLAIN\nsasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule ";

  @TempDir private Path folder;
  private final String nobody = FreePorts.HOST + ":" + FreePorts.one();

  @ParameterizedTest
  @ValueSource(strings = {"text", "commands", "json", "strimzi"})
  void everyFormatWarnsOfTheInboxAndKeepsThePassword(String format) throws IOException {
    String file = file(LOGIN + "required username=\"team-a\" password=\"hunter2\";");
    assertThat(kafka("plan", "--format", format, "--kafka-properties-file", file).text())
        .contains(
            "inbox or history topic is cluster-wide", "belfry.queue.default.default", "team-a")
        .doesNotContain("hunter2");
  }

  @Test
  void workersGetTheirOwnQueueAndNobodyMayCreate() {
    JsonObject plan =
        kafka("plan", "-o", "json", "--prefix", "p", "--kafka-worker", "a/b", "--topic", "bill.*")
            .json();
    assertThat(plan.getAsJsonArray("acls").asList())
        .map(KafkaCommandsTest::inBrief)
        .containsExactly(
            "User:p TOPIC LITERAL p.state [READ,WRITE,DESCRIBE_CONFIGS]",
            "User:p TOPIC LITERAL p.inbox [READ,WRITE,DESCRIBE_CONFIGS]",
            "User:p TOPIC LITERAL p.history [READ,WRITE,DESCRIBE_CONFIGS]",
            "User:p TOPIC LITERAL p.control [READ,WRITE,DESCRIBE_CONFIGS]",
            "User:p TOPIC PREFIXED p.queue. [READ,WRITE,DESCRIBE_CONFIGS]",
            "User:p GROUP PREFIXED p.queue. [READ]",
            "User:p TRANSACTIONAL_ID PREFIXED p.shard. [WRITE]",
            "User:p TOPIC PREFIXED bill. [WRITE]",
            "User:p.a.b TOPIC LITERAL p.queue.a.b [READ]",
            "User:p.a.b GROUP LITERAL p.queue.a.b [READ]",
            "User:p.a.b TOPIC LITERAL p.control [READ]",
            "User:p.a.b TOPIC LITERAL p.inbox [WRITE]");
  }

  @Test
  void theScriptQuotesWhatAShellWouldActOn() {
    assertThat(kafka("plan", "--format=commands", "--topic=*", "--principal=User:O'B $(x)").text())
        .contains("--allow-principal 'User:O'\\''B $(x)' --operation Write --topic '*'\n");
  }

  @Test
  void strimziGetsOneUserForEachPrincipalAndValidNames() {
    String yaml =
        kafka(
                "plan",
                "--format=strimzi",
                "--topic=invoices",
                "--kafka-worker=a=User:CN=w",
                "--kafka-worker=b-=User:CN=w")
            .text();
    var resources = new ArrayList<JsonObject>();
    new Yaml()
        .loadAll(yaml)
        .forEach(each -> resources.add((JsonObject) new Gson().toJsonTree(each)));
    assertThat(resources)
        .map(each -> each.getAsJsonObject("metadata").get("name").getAsString())
        .hasSize(8)
        .startsWith("belfry.state")
        .endsWith("belfry", "w")
        .noneMatch(name -> name.endsWith("-"));
    JsonObject worker = resources.get(7).getAsJsonObject("spec");
    assertThat(worker.get("authentication")).hasToString("{\"type\":\"tls\"}");
    assertThat(worker.getAsJsonObject("authorization").getAsJsonArray("acls")).hasSize(6);
    assertThat(resources.get(6).toString())
        .contains(
            "{\"type\":\"transactionalId\",\"name\":\"belfry.shard.\",\"patternType\":\"prefix\"}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --topic=belfry.state | the cluster's own
          --topic=a*b          | --topic
          --queue=A            | not a valid queue
          --principal=belfry   | such as User:belfry
          --kafka-worker=q=w   | such as User:belfry
          --format=yaml        | strimzi
          """)
  void badOptionsAreNamed(String option, String message) {
    kafka("plan", option).failedWith(2, message);
  }

  @Test
  void aPropertiesFileWorksAsWindowsSavesItAndFlagsWin() throws IOException {
    String file = file("\uFEFFbootstrap.servers=a:1, b:2\r\n# a comment\r\nacks=all\r\n");
    assertThat(kafka("plan", "--format=commands", "--kafka-properties-file", file).text())
        .contains("--bootstrap-server a:1,b:2 ");
    assertThat(
            kafka("plan", "--format=commands", "--kafka-properties-file", file, "--kafka=c:3")
                .text())
        .contains("--bootstrap-server c:3 ");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "required username=u password=top hunter2;",
        "hunter2 username=u;",
        "required username=\"u\" password=\"top\"hunter2\";"
      })
  void aMalformedLoginIsNotQuoted(String login) throws IOException {
    Outcome outcome =
        kafka("check", "--kafka", nobody, "--kafka-properties-file", file(LOGIN + login));
    outcome.failedWith(1, "sasl.jaas.config is missing or malformed");
    assertThat(outcome.err()).doesNotContainIgnoringCase("hunter2");
  }

  @Test
  void aStrayLineIsNotQuoted() throws IOException {
    Outcome outcome =
        kafka("plan", "--kafka-properties-file", file("ssl.keystore.key=a\nhunter2\n"));
    outcome.failedWith(2, "not a Kafka property", "end the line with \\");
    assertThat(outcome.err()).doesNotContain("hunter2");
  }

  @Test
  void aMissingLoginModuleSaysHowToAddIt() throws IOException {
    String file =
        file("security.protocol=SASL_SSL\nsasl.mechanism=X\nsasl.jaas.config=a.Module required;");
    kafka("check", "--kafka", nobody, "--kafka-properties-file", file)
        .failedWith(1, "a.Module", "BELFRY_CLASSPATH");
  }

  @Test
  void aCheckGivesUpOnSilentBrokers() {
    kafka("check", "--kafka", nobody, "--request-timeout", "1ms")
        .failedWith(5, nobody, "security.protocol");
  }

  private static String inBrief(JsonElement acl) {
    List<String> fields = List.of("principal", "resourceType", "patternType", "name", "operations");
    return String.join(" ", fields.stream().map(f -> "" + acl.getAsJsonObject().get(f)).toList())
        .replace("\"", "");
  }

  private String file(String content) throws IOException {
    return Files.writeString(folder.resolve("client.properties"), content).toString();
  }

  private static Outcome kafka(String... arguments) {
    return Outcome.of(
        "", Stream.concat(Stream.of("kafka"), Stream.of(arguments)).toArray(String[]::new));
  }
}
