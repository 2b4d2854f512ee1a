package io.belfry.node.cli;

import static io.belfry.node.testing.SecuredKafka.PASSWORD;
import static io.belfry.v1.RunState.RUN_STATE_SUCCEEDED;
import static io.belfry.v1.ScheduleState.SCHEDULE_STATE_ACTIVE;
import static io.belfry.v1.ScheduleState.SCHEDULE_STATE_HELD;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.Gson;
import io.belfry.client.Belfry;
import io.belfry.client.worker.Worker;
import io.belfry.node.log.Fault;
import io.belfry.node.security.TestCa;
import io.belfry.node.testing.ChildProcess;
import io.belfry.node.testing.Eventually;
import io.belfry.node.testing.FiringReader;
import io.belfry.node.testing.FreePorts;
import io.belfry.node.testing.PemFiles;
import io.belfry.node.testing.Processes;
import io.belfry.node.testing.Scratch;
import io.belfry.node.testing.SecuredKafka;
import io.belfry.node.testing.SecuredZooKeeper;
import io.belfry.node.testing.Series;
import io.belfry.node.testing.SharedServers;
import io.belfry.node.testing.TestCluster;
import io.belfry.node.testing.TestCluster.Member;
import io.belfry.v1.Reason;
import io.belfry.v1.ScheduleState;
import io.belfry.wire.InvalidFieldException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.FeatureUpdate;
import org.apache.kafka.clients.admin.FeatureUpdate.UpgradeType;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.UpdateFeaturesOptions;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** A cluster on servers that others run, with the plan applied and no other right. */
class SecuredServersIT {
  private static final String ZOOKEEPER_PASSWORD = "zk-s3cret";

  private static Path nodeConfig;
  private static Path workerProperties;
  @AutoClose private static SecuredZooKeeper zookeeper;
  @AutoClose private static SecuredKafka kafka;

  @AutoClose private final Processes processes = new Processes();
  private final String prefix = SharedServers.newPrefix();
  private final String invoices = prefix + "-invoices";
  private final String mail = prefix + "-mail.out";

  private record Report(List<Fault> problems, List<String> untested) {}

  @BeforeAll
  static void startServers() throws Exception {
    var ca = new TestCa("ours");
    zookeeper = new SecuredZooKeeper(ca);
    kafka = new SecuredKafka(ca);
    workerProperties = kafka.file(kafka.properties("worker", PASSWORD));
    Path folder = Scratch.folder("settings");
    Files.writeString(folder.resolve("password"), ZOOKEEPER_PASSWORD + "\r\n");
    var identity = PemFiles.issue(ca, "belfry");
    String settings =
        """
        kafka-properties-file: %s
        zookeeper-user: belfry
        zookeeper-password-file: password
        zookeeper-tls-ca: %s
        zookeeper-tls-certificate: %s
        zookeeper-tls-key: %s
        zookeeper: %s
        publishers: all
        shards: %d
        """
            .formatted(
                kafka.file(kafka.properties("node", PASSWORD)),
                identity.ca(),
                identity.certificate(),
                identity.key(),
                zookeeper.secure(),
                TestCluster.SHARDS);
    nodeConfig = Files.writeString(folder.resolve("belfry.yaml"), settings);
  }

  @Test
  void nodesAndWorkersRunOnThePlanAlone() throws Exception {
    applyPlan();
    List<Member> nodes = List.of(startNode("--verbose"), startNode("--verbose"));
    ChildProcess kafkaWorker = startWorker(workerProperties, "--verbose");
    nodes.forEach(node -> node.process().awaitReady());
    TestCluster.awaitSettled(nodes, 2);
    try (Belfry client = nodes.get(0).connect()) {
      Series toInvoices = everySecond(client, "invoices", invoices);
      Series toMail = everySecond(client, "mail", mail);
      runsOnBothKindsOfWorker(client, nodes.get(0));
      aCheckFencesNobody(client, nodes);
      aNewQueueWaitsForItsTopic(client, nodes.get(1));
      aForbiddenTargetHoldsOnlyItsOwn(client, toInvoices, toMail);
    }
    assertThat(nodes.get(0).process().output()).contains("session times out after 4000 ms");
    for (var process : List.of(nodes.get(0).process(), nodes.get(1).process(), kafkaWorker)) {
      assertThat(process.output())
          .contains("sasl.jaas.config = [hidden]")
          .doesNotContain(PASSWORD, ZOOKEEPER_PASSWORD);
    }
  }

  @Test
  void theCheckNamesEachAclAndTopicThatIsTakenAwayAndMendsIt() throws Exception {
    assertThat(check("node").problems()).as("before the plan").hasSize(9);
    applyPlan();
    var acls = new ArrayList<>(kafka.admin().describeAcls(AclBindingFilter.ANY).values().get());
    acls.removeIf(acl -> !acl.pattern().name().matches(prefix + "[.-].*"));
    assertThat(acls).hasSize(23);
    for (AclBinding acl : acls) {
      String user = acl.entry().principal().replace("User:", "");
      kafka.admin().deleteAcls(List.of(acl.toFilter())).all().get();
      Fault fault = awaitOneProblem(user);
      assertThat(fault.problem().replace("DescribeConfigs", "DESCRIBE_CONFIGS"))
          .containsIgnoringCase("lack " + acl.entry().operation() + " on ")
          .contains(acl.pattern().name());
      kafka.run(fault.fix());
      Eventually.until(
          "the fix has made " + acl,
          () -> kafka.admin().describeAcls(acl.toFilter()).values().get().contains(acl));
    }
    for (String name :
        List.of(".inbox", ".history", ".control", ".queue.a.direct", ".state", "-invoices")) {
      kafka.admin().deleteTopics(List.of(prefix + name)).all().get();
      Eventually.until(
          "the topic has gone",
          () -> !kafka.admin().listTopics().names().get().contains(prefix + name));
      Fault fault = awaitOneProblem("node");
      assertThat(fault.problem()).isEqualTo("the topic " + prefix + name + " does not exist");
      kafka.run(fault.fix());
      awaitNoProblem("node");
    }
    awaitNoProblem("worker");

    var unnamed = new NewTopic(prefix + ".queue.a.unnamed", 1, (short) 1);
    kafka.admin().createTopics(List.of(unnamed.configs(Map.of("retention.ms", "1")))).all().get();
    Eventually.holds(
        "a queue that nobody named is checked too",
        () ->
            assertThat(check("node").problems().toString())
                .contains("has 1 partitions", "unsafe with retention.ms=1", "--add-config"));
  }

  @Test
  void withoutRightsOrTheRightCredentialsNothingWaits() throws Exception {
    Path wrongNode = kafka.file(kafka.properties("node", "bad-s3cret"));
    Path wrongWorker = kafka.file(kafka.properties("worker", "bad-s3cret"));
    var node = startNode("--kafka-properties-file", wrongNode).process();
    var worker = startWorker(wrongWorker);
    var unplanned = startNode().process();
    for (ChildProcess process : List.of(node, worker)) {
      assertThat(process.awaitRefusal()).contains(kafka.address(), "refused the credentials");
      assertThat(process.output()).doesNotContain("s3cret");
    }
    assertThat(unplanned.awaitRefusal()).contains(prefix + ".state", "belfry kafka check");

    var distrustful = kafka.properties("worker", PASSWORD);
    distrustful.put(
        "ssl.truststore.location", PemFiles.issue(new TestCa("other"), "x").ca().toString());
    Outcome.of("", "kafka", "check", "--kafka-properties-file=" + kafka.file(distrustful))
        .failedWith(1, "TLS with Kafka", "ssl.truststore");
    Outcome.of("", "kafka", "check", "--kafka=" + kafka.address()).failedWith(1, "speaks TLS");
    var sdk = Worker.builder().kafka(kafka.address()).handler("echo", run -> {});
    assertThatThrownBy(sdk::start).hasMessageContaining("speaks TLS");
    assertThatThrownBy(sdk.kafkaProperties(distrustful)::start)
        .isInstanceOf(InvalidFieldException.class)
        .hasMessageContaining("TLS with Kafka");
  }

  @Test
  void oldTransactionsAreAcceptedOnlyByName() throws Exception {
    applyPlan();
    try {
      setTransactionVersion(1, UpgradeType.SAFE_DOWNGRADE);
      assertThat(awaitOneProblem("node").fix()).endsWith("--feature transaction.version=2");
      var check = new ArrayList<>(List.of("kafka", "check", "--skip-transaction-version-check"));
      check.addAll(nodeOptions());
      assertThat(belfry(check).text()).isEqualTo("Nothing is missing or unsafe.\n");
    } finally {
      setTransactionVersion(2, UpgradeType.UPGRADE);
      awaitNoProblem("node");
    }
  }

  private static void setTransactionVersion(int level, UpgradeType how) throws Exception {
    var update = Map.of("transaction.version", new FeatureUpdate((short) level, how));
    kafka.admin().updateFeatures(update, new UpdateFeaturesOptions()).all().get();
  }

  private void runsOnBothKindsOfWorker(Belfry client, Member node) {
    client.create(Belfry.schedule("a/direct").when("every 24h").handler("echo", "direct").build());
    client.create(Belfry.schedule("a/remote").when("every 24h").handler("echo", "remote").build());
    client.trigger("a/remote");
    Eventually.until(
        "why counts the group's members",
        () -> client.why("a/remote").getReason() == Reason.REASON_NO_WORKER);
    serve(node, "remote", () -> awaitSuccess(client, "a/remote"));
    assertThat(client.triggerAndWait("a/direct").getState()).isEqualTo(RUN_STATE_SUCCEEDED);
    awaitSuccess(client, "a/direct");
  }

  private void aCheckFencesNobody(Belfry client, List<Member> nodes) throws Exception {
    // A list commits on every shard, which an owner that was fenced must take over again to do.
    assertThat(client.list("a")).isNotEmpty();
    List<String> before = takeovers(nodes);
    assertThat(check("node").problems()).isEmpty();
    assertThat(check("worker").problems()).isEmpty();
    assertThat(client.list("a")).isNotEmpty();
    assertThat(takeovers(nodes)).hasSameSizeAs(nodes).isEqualTo(before);
  }

  private static List<String> takeovers(List<Member> nodes) throws Exception {
    var counts = new ArrayList<String>();
    for (Member node : nodes) {
      var metrics = node.http("/metrics").body().lines();
      metrics.filter(line -> line.startsWith("belfry_takeovers_total")).forEach(counts::add);
    }
    return counts;
  }

  private void aNewQueueWaitsForItsTopic(Belfry client, Member node) throws Exception {
    client.create(Belfry.schedule("a/late").when("every 1s").handler("echo", "late").build());
    String reason = awaitState(client, "a/late", SCHEDULE_STATE_HELD);
    assertThat(reason).contains(prefix + ".queue.a.late does not exist");
    kafka.run(reason.substring(reason.indexOf("kafka-topics.sh")));
    serve(node, "late", () -> awaitSuccess(client, "a/late"));
  }

  private void aForbiddenTargetHoldsOnlyItsOwn(Belfry client, Series forbidden, Series other)
      throws Exception {
    var acl =
        new AclBinding(
            new ResourcePattern(ResourceType.TOPIC, invoices, PatternType.LITERAL),
            new AccessControlEntry("User:node", "*", AclOperation.WRITE, AclPermissionType.ALLOW));
    kafka.admin().deleteAcls(List.of(acl.toFilter())).all().get();
    assertThat(awaitState(client, forbidden.schedule(), SCHEDULE_STATE_HELD))
        .contains(invoices, "does not allow");
    try (var held = new FiringReader(kafka.backDoor(), invoices);
        var flowing = new FiringReader(kafka.backDoor(), mail)) {
      flowing.verifyPast(Instant.now().plusSeconds(1), List.of(other));
      kafka.admin().createAcls(List.of(acl)).all().get();
      awaitState(client, forbidden.schedule(), SCHEDULE_STATE_ACTIVE);
      held.verifyPast(Instant.now(), List.of(forbidden));
    }
  }

  private void applyPlan() throws Exception {
    var plan = new ArrayList<>(List.of("kafka", "plan", "--format=commands", "--replicas=1"));
    plan.addAll(nodeOptions());
    plan.add("--kafka-worker=a/direct=User:worker");
    kafka.run(belfry(plan).text(), "--command-config", "admin.properties");
    kafka.admin().createTopics(List.of(new NewTopic(mail, 1, (short) 1))).all().get();
    Eventually.holds(
        "all is there",
        () -> assertThat(check("node")).isEqualTo(new Report(List.of(), List.of())));
    awaitNoProblem("worker");
  }

  private List<String> nodeOptions() {
    return List.of(
        "--config=" + nodeConfig,
        "--prefix=" + prefix,
        "--queue=a/direct",
        "--queue=a/remote",
        "--topic=" + invoices,
        "--topic=" + prefix + "-mail.*");
  }

  private Report check(String user) {
    var check = new ArrayList<>(List.of("kafka", "check", "--output=json"));
    check.addAll(
        user.equals("node")
            ? nodeOptions()
            : List.of(
                "--kafka-properties-file=" + workerProperties,
                "--prefix=" + prefix,
                "--as-worker=a/direct"));
    Outcome outcome = belfry(check);
    assertThat(outcome.err()).isEmpty();
    Report report = new Gson().fromJson(outcome.out(), Report.class);
    assertThat(outcome.exitCode()).isEqualTo(report.problems().isEmpty() ? 0 : 1);
    return report;
  }

  private Fault awaitOneProblem(String user) {
    return Eventually.await("one problem")
        .until(() -> check(user).problems(), problems -> problems.size() == 1)
        .get(0);
  }

  private void awaitNoProblem(String user) {
    Eventually.holds("no problem", () -> assertThat(check(user).problems()).isEmpty());
  }

  private Member startNode(Object... flags) {
    int port = FreePorts.block(2);
    var arguments = new ArrayList<Object>(List.of("node", "--config", nodeConfig, "--port", port));
    arguments.addAll(List.of("--prefix", prefix));
    arguments.addAll(List.of(flags));
    return new Member(processes.belfry(arguments.toArray()), port);
  }

  private ChildProcess startWorker(Path properties, Object... flags) {
    var arguments = new ArrayList<Object>(List.of("worker", "--namespace=a", "--queue=direct"));
    arguments.addAll(List.of("--prefix", prefix, "--kafka-properties-file", properties));
    arguments.addAll(List.of(flags));
    return processes.belfry(arguments.toArray());
  }

  private static void serve(Member node, String queue, Runnable meanwhile) {
    var builder = Worker.builder().server(node.address()).namespace("a").queue(queue);
    Worker worker = builder.handler("echo", run -> {}).start();
    try (worker) {
      meanwhile.run();
    }
  }

  private static Series everySecond(Belfry client, String name, String topic) {
    Instant requested = Instant.now();
    client.create(Belfry.schedule(name).when("* * * * * *").topic(topic).build());
    return new Series(
        "default/" + name, Instant.EPOCH, Duration.ofSeconds(1), requested, Instant.now());
  }

  private static void awaitSuccess(Belfry client, String schedule) {
    Eventually.holds(
        "the history has a success of " + schedule,
        () ->
            assertThat(client.history(schedule))
                .anyMatch(event -> event.getRun().getState() == RUN_STATE_SUCCEEDED));
  }

  /** Returns the reason for which it is held, if any. */
  private static String awaitState(Belfry client, String schedule, ScheduleState state) {
    return Eventually.await(schedule + " is " + state)
        .until(() -> client.get(schedule).getStatus(), status -> status.getState() == state)
        .getHoldReason();
  }

  private static Outcome belfry(List<String> arguments) {
    return Outcome.of("", arguments.toArray(String[]::new));
  }
}
