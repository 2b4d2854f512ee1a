package io.belfry.node.security;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.belfry.client.security.TlsFiles;
import io.belfry.internal.v1.ShardServiceGrpc;
import io.belfry.node.cli.input.AccessFile;
import io.belfry.node.testing.Eventually;
import io.belfry.wire.RequestHeaders;
import io.grpc.MethodDescriptor;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SecurityTest {
  private final TestCa ca = new TestCa("test");
  @TempDir Path folder;

  @Test
  void everyMethodHasARuleAndEveryRuleAMethod() {
    Set<String> methods =
        AnyCall.publicMethods().stream().map(MethodDescriptor::getFullMethodName).collect(toSet());
    methods.add(ShardServiceGrpc.getExecuteMethod().getFullMethodName());
    assertThat(Rules.BY_METHOD.keySet())
        .filteredOn(name -> name.startsWith("belfry."))
        .containsExactlyInAnyOrderElementsOf(methods);
  }

  /** 192.0.2.1 is reserved for examples; it is only looked at, never bound or called. */
  @ParameterizedTest
  @ValueSource(strings = {"0.0.0.0", "::", "192.0.2.1"})
  void beyondLoopbackANodeNeedsTlsAndAuthentication(String listen) {
    var tls = TestSettings.tls(folder, ca, ca.server("EC"), false);
    assertThatThrownBy(() -> SecuritySettings.NONE.checkFor(listen))
        .hasMessageContainingAll(
            "--tls-certificate",
            "--tls-key",
            "--access-file",
            "--cluster-secret-file",
            "--insecure");
    assertThatThrownBy(() -> new SecuritySettings(tls, null, null, false).checkFor(listen))
        .hasMessageContaining("--access-file")
        .hasMessageNotContaining("--tls-key");
    assertThatThrownBy(() -> TestSettings.withAccess(folder, "{}", null).checkFor(listen))
        .hasMessageContaining("--tls-key")
        .hasMessageNotContaining("--access-file");
    TestSettings.withAccess(folder, "{}", tls).checkFor(listen);
    SecuritySettings.INSECURE.checkFor(listen);
    SecuritySettings.NONE.checkFor("127.0.0.2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"RSA", "EC"})
  void keysLoadAsToolsWriteThem(String algorithm) {
    var node = ca.server(algorithm);
    Path certificate =
        TestCa.write(
            folder.resolve("tls.crt"),
            "\uFEFFsubject=node\n" + node.certificatePem() + ca.certificatePem());
    assertThat(node.traditionalKeyPem()).contains("BEGIN " + algorithm + " PRIVATE KEY");
    for (String pem : Set.of(node.keyPem(), node.traditionalKeyPem())) {
      Path key = TestCa.write(folder.resolve("tls.key"), pem.replace("\n", "\r\n"));
      assertThat(new TlsFiles(null, certificate, key).chain())
          .hasSize(2)
          .startsWith(node.certificate());
    }
  }

  @Test
  void aWrongKeyIsNamedAndNotShown() {
    var node = ca.server("EC");
    assertBadKey(node, ca.server("EC").keyPem(), "is not the key of");
    assertBadKey(node, ca.server("RSA").traditionalKeyPem(), "is not the key of");
    assertBadKey(node, node.keyPem().substring(0, 60), "is cut short");
    assertBadKey(node, node.keyPem().replace("PRIVATE", "ENCRYPTED PRIVATE"), "is encrypted");
    assertBadKey(node, node.certificatePem(), "expected PEM");
    assertThatThrownBy(
            () -> new TlsFiles(TestCa.write(folder.resolve("ca.crt"), node.keyPem()), null, null))
        .hasMessageContaining("tls-ca: ")
        .hasMessageContaining("expected PEM");
  }

  private void assertBadKey(TestCa.Issued node, String pem, String reason) {
    Path certificate = TestCa.write(folder.resolve("tls.crt"), node.certificatePem());
    Path key = TestCa.write(folder.resolve("tls.key"), pem);
    assertThatThrownBy(() -> new TlsFiles(null, certificate, key))
        .hasMessageStartingWith("tls-key: " + key + ": " + reason)
        .hasMessageNotContaining(pem.substring(35, 55))
        .hasNoCause();
  }

  @Test
  void mutualTlsNeedsACertificateThatOtherNodesAccept() {
    var serverOnly = TestSettings.tls(folder, ca, ca.server("EC"), true);
    assertThatThrownBy(() -> Security.start(new SecuritySettings(serverOnly, null, null, false)))
        .hasMessageContaining("clientAuth");
  }

  @Test
  void aRenewalThatOtherNodesWouldRefuseIsNotTaken() {
    var good = ca.client("node");
    var tls = new NodeTls(TestSettings.tls(folder, ca, good, true));
    TestSettings.tls(folder, ca, ca.server("EC"), true);
    assertThat(tls.files.refresh()).isFalse();
    assertThat(tls.files.chain()).startsWith(good.certificate());
    TestSettings.tls(folder, ca, ca.client("node"), true);
    assertThat(tls.files.refresh()).isTrue();
  }

  @Test
  void theClusterSecretIsRequiredAndCanBeReplacedWithoutAGap() {
    SecuritySettings settings = TestSettings.withAccess(folder, "{}", null);
    assertThatThrownBy(
            () -> Security.start(new SecuritySettings(null, settings.access(), null, false)))
        .hasMessageStartingWith("cluster-secret-file: is required");
    try (var security = Security.start(settings)) {
      String old = nodeHeader(security);
      var seal = security.sealOf("belfry.queue.a.b");
      String sealed = seal.of("task");
      assertThat(old).doesNotContain("a secret");
      assertThat(security.sealOf("belfry.queue.a.c").isGood("task", sealed)).isFalse();
      assertThat(seal.isGood("other task", sealed)).isFalse();

      TestCa.write(settings.secretFile(), "the next secret of the nodes\na secret of the nodes\n");
      Eventually.until("the new one signs", () -> !nodeHeader(security).equals(old));
      assertThat(security.isNode(old)).isTrue();
      assertThat(seal.isGood("task", sealed)).isTrue();

      TestCa.write(settings.secretFile(), "the next secret of the nodes\n");
      Eventually.until("the old one is refused", () -> !security.isNode(old));
      assertThat(security.isNode(nodeHeader(security))).isTrue();
    }
    TestCa.write(settings.secretFile(), "short");
    assertThatThrownBy(() -> Security.start(settings)).hasMessageContaining("at least 16");
  }

  private static String nodeHeader(Security security) {
    return security.peerHeaders().get(RequestHeaders.AUTHORIZATION);
  }

  @ParameterizedTest
  @CsvSource({
    "billing.*, billing.paid, true",
    "billing.*, billingXpaid, false",
    "billing.*, my.billing.paid, false",
    "billing, billing.paid, false",
    "*.paid, billing.paid, true",
    "a*b*b, ab, false",
    "a*b*b, abb, true",
    "{namespace}.*, team.done, true",
    "{namespace}.*, team-b.done, false",
  })
  void topicPatterns(String pattern, String topic, boolean allowed) {
    Access access = parse("namespaces: {team: {topics: ['" + pattern + "']}, idle: }");
    assertThat(access.topicRefusal("team", topic) == null).isEqualTo(allowed);
    assertThat(access.topicRefusal("other", topic)).contains("may not target");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          `# nothing` | a.yaml: is empty
          grant: [] | a.yaml:1: unknown key "grant"
          tokens: [hush] | a.yaml:1: tokens: expected entries such as
          tokens: [{name: a, sha256: hush}] | a.yaml:1: sha256: expected the 64 hexadecimal digits
          tokens: [{name: a, token: hush}] | a.yaml:1: unknown key "token"
          grants: [{who: hush, role: admin, namespaces: a}] | a.yaml:1: who: expected token:NAME
          grants: [{who: "group:ops", role: admin, namespaces: a}] | a.yaml:1: who: expected token:NAME
          grants: [{who: "token:a", role: root, namespaces: a}] | a.yaml:1: role: expected one of viewer, editor
          grants: [{who: "token:a", role: admin}] | a.yaml:1: namespaces: name at least one
          grants: [{who: "token:a", role: admin, namespaces: [team-*]}] | a.yaml:1: namespaces: "team-*" is not a valid
          issuers: [{name: token, url: "https://a", audience: b}] | a.yaml:1: name: use letters
          issuers: [{name: a, url: "http://a", audience: b}] | a.yaml:1: url: expected an https URL
          issuers: [{name: a, url: "https://me:hush@a", audience: b}] | a.yaml:1: url: expected an https URL
          issuers: [{name: a, url: "https://a"}] | a.yaml:1: audience: a value is required
          namespaces: {a: {topics: ["^a.+$"]}} | a.yaml:1: topics: expected a topic
          namespaces: {a: {topics: ["{namespace}-*"]}} | a.yaml:1: topics: beside a *, put . or _
          namespaces: {A: {topics: [a]}} | a.yaml:1: "A" is not a valid namespace
          """)
  void aMistakeInTheAccessFileHasItsLine(String yaml, String message) {
    assertThatThrownBy(() -> parse(yaml))
        .hasMessageStartingWith(message)
        .hasMessageNotContaining("hush");
  }

  private static Access parse(String yaml) {
    return AccessFile.parse(Path.of("a.yaml"), ByteString.copyFromUtf8("\uFEFF" + yaml + "\r\n"));
  }
}
