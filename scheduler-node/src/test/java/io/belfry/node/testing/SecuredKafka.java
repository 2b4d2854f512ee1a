package io.belfry.node.testing;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.node.dev.EmbeddedKafka;
import io.belfry.node.security.TestCa;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;
import org.apache.kafka.common.security.plain.PlainLoginModule;
import org.apache.kafka.common.security.scram.ScramLoginModule;
import org.apache.kafka.common.utils.Exit;
import org.apache.kafka.tools.AclCommand;
import org.apache.kafka.tools.TopicCommand;

/**
 * A broker as a platform team runs it: SASL_SSL, and all is forbidden that no ACL allows. The user
 * {@code node} logs in with SCRAM, and {@code worker} and {@code admin} with PLAIN.
 */
public final class SecuredKafka implements AutoCloseable {
  public static final String PASSWORD = "kafka-s3cret";

  private final Path folder = Scratch.folder("secured-kafka");
  private final Path authority;
  private final String address;
  private final EmbeddedKafka broker;
  private final Admin admin;

  public SecuredKafka(TestCa ca) throws Exception {
    var identity = PemFiles.issue(ca, "kafka");
    authority = identity.ca();
    int port = FreePorts.block(3);
    address = FreePorts.HOST + ":" + (port + 1);
    String listeners = "PLAINTEXT://%s:%d,SASL_SSL://%s".formatted(FreePorts.HOST, port, address);
    var config = new HashMap<>(SharedServers.TEST_BROKER);
    config.put("listeners", listeners + ",CONTROLLER://" + FreePorts.HOST + ":" + (port + 2));
    config.put(
        "listener.security.protocol.map",
        "PLAINTEXT:PLAINTEXT,SASL_SSL:SASL_SSL,CONTROLLER:PLAINTEXT");
    config.put("advertised.listeners", listeners);
    config.put("controller.quorum.voters", "1@" + FreePorts.HOST + ":" + (port + 2));
    config.put("authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer");
    config.put("super.users", "User:ANONYMOUS;User:admin");
    config.put("ssl.keystore.type", "PEM");
    config.put("ssl.keystore.certificate.chain", Files.readString(identity.certificate()));
    config.put("ssl.keystore.key", Files.readString(identity.key()));
    config.put("sasl.enabled.mechanisms", "PLAIN,SCRAM-SHA-512");
    config.put(
        "listener.name.sasl_ssl.plain.sasl.jaas.config",
        "%s required user_admin=\"%s\" user_worker=\"%2$s\";"
            .formatted(PlainLoginModule.class.getName(), PASSWORD));
    config.put(
        "listener.name.sasl_ssl.scram-sha-512.sasl.jaas.config",
        ScramLoginModule.class.getName() + " required;");
    broker = EmbeddedKafka.start(folder.resolve("kafka"), port, config);
    admin = Admin.create(Map.of("bootstrap.servers", backDoor()));
    var scram = new ScramCredentialInfo(ScramMechanism.SCRAM_SHA_512, 4096);
    admin
        .alterUserScramCredentials(
            List.of(new UserScramCredentialUpsertion("node", scram, PASSWORD)))
        .all()
        .get();
    Files.move(file(properties("admin", PASSWORD)), folder.resolve("admin.properties"));
    for (String tool : List.of("kafka-topics.sh", "kafka-acls.sh")) {
      String echo = "#!/bin/sh\nprintf '%s\\t' " + tool + " \"$@\"\necho\n";
      assertThat(Files.writeString(folder.resolve(tool), echo).toFile().setExecutable(true))
          .isTrue();
    }
  }

  public String address() {
    return address;
  }

  /** A listener on which a test may do anything. */
  public String backDoor() {
    return broker.address();
  }

  public Admin admin() {
    return admin;
  }

  public Map<String, String> properties(String user, String password) {
    boolean scram = user.equals("node");
    String module = (scram ? ScramLoginModule.class : PlainLoginModule.class).getName();
    return new HashMap<>(
        Map.of(
            "bootstrap.servers",
            address,
            "security.protocol",
            "SASL_SSL",
            "sasl.mechanism",
            scram ? "SCRAM-SHA-512" : "PLAIN",
            "sasl.jaas.config",
            "%s required username=\"%s\" password=\"%s\";".formatted(module, user, password),
            "ssl.truststore.type",
            "PEM",
            "ssl.truststore.location",
            authority.toString()));
  }

  /** A new {@code client.properties}. */
  public Path file(Map<String, String> properties) throws IOException {
    return Files.writeString(
        Files.createTempFile(folder, "client", ".properties"),
        properties.entrySet().stream().map(Object::toString).collect(joining("\n")));
  }

  /** Has a shell read the script, and gives each of its commands to Kafka's own tool. */
  public void run(String script, String... arguments) throws Exception {
    var command = new ArrayList<>(List.of("sh", "-c", script, "sh"));
    command.addAll(List.of(arguments));
    var builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().merge("PATH", folder.toString(), (path, ours) -> ours + ":" + path);
    Process shell = builder.start();
    List<String> calls = shell.inputReader().lines().toList();
    assertThat(shell.waitFor()).as("%s", calls).isZero();
    assertThat(calls).isNotEmpty();
    calls.forEach(this::call);
  }

  @Override
  public void close() {
    admin.close();
    broker.close();
  }

  private void call(String line) {
    String credentials = folder.resolve("admin.properties").toString();
    String[] call = line.strip().replace("admin.properties", credentials).split("\t", 2);
    String[] arguments = call[1].split("\t", -1);
    var codes = new ArrayList<Integer>();
    Exit.setExitProcedure((code, message) -> codes.add(code));
    try {
      if (call[0].equals("kafka-acls.sh")) {
        AclCommand.main(arguments);
      } else {
        TopicCommand.main(arguments);
      }
    } finally {
      Exit.resetExitProcedure();
    }
    assertThat(codes).as("the exit code of %s", line).allMatch(code -> code == 0);
  }
}
